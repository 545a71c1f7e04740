// After a turn's last change to code, did a check run, and how did it end? Only steps say so, never the agent's prose.
import { resolve } from 'node:path';
import { commandLabel, type Step, type StepOf } from '../agents/steps';
import { programOf } from '../compress/command/programs';
import { type Effects, effectsOf } from '../shell/effects';
import { pipelinesOf } from '../shell/pipelines';
import { sliceWhole } from '../text/clip';
import { remembered } from '../text/remembered';
import { throughLinks } from '../workspace/checkouts';
import { pathInside } from '../workspace/paths';
import { foldersAbove } from '../workspace/snapshots/manifest';
import { judge, mayHaveFailed, otherPrograms } from './judge';
import { belongsTo, type Check, checksAmong, checksIn } from './recognise';
import { type CheckRun, type Checks, failsAlike } from './record';
import { failureDigest } from './summary';

export interface Work {
  /** The checkout that the turn ran in. */
  root: string;
  steps: Step[];
  /** The turn's changed files, each with the command that probably changed it. Null if they are not known. */
  files: { path: string; during?: string; changedAt?: number | null }[] | null;
  /** Our own runs of the checks. */
  ownRuns: CheckRun[];
  projectChecks: string[];
}

interface Command {
  step: StepOf<'command'>;
  effects: Effects;
  checks: Check[];
}

interface ChangedCode {
  /** The files, and the folders that hold one. */
  places: Set<string>;
  /** The labels of the commands and tools that probably changed one. */
  during: Set<string | undefined>;
}

/** A run of checks, by the agent or by us. */
interface Evidence {
  checks: Check[];
  run: CheckRun;
}

const PROSE =
  /\.(?:md|markdown|rst|adoc)$|(?:^|\/)(?:README|LICEN[CS]E|CHANGELOG|NOTICE|AUTHORS|NOTES)(?:\.txt)?$|(?:^|\/)docs?\/.*\.txt$/i;
const FIXES = /(?:^| )--(?:fix|write|apply)\b/;
const KEPT_OUTPUT = 2000;

export const isCode = (path: string): boolean => !PROSE.test(path);
export const endOf = (output: string): string => sliceWhole(output, output.length - KEPT_OUTPUT);

export function verdictOf(work: Work): Checks {
  const { root, steps, ownRuns, projectChecks } = work;
  const code = work.files?.filter(({ path }) => isCode(path)) ?? null;
  if (code?.length === 0 && ownRuns.length === 0) return { state: 'none', runs: [] };

  const lineIn = remembered((cwd) => remembered((command) => lineOf(command, cwd, work)));
  const commands = steps.map((step): Command | null =>
    step.kind === 'command' ? { step, ...lineIn(step.cwd ?? '.')(step.command) } : null,
  );
  const changed = code && {
    places: new Set(code.flatMap(({ path }) => ['', ...foldersAbove(path), path])),
    during: new Set(code.map(({ during }) => during)),
  };
  const changes = steps.map((step, index) => {
    const command = commands[index];
    if (command) return changesCode(command, changed, root);
    if (step.kind === 'tool') return changed?.during.has(step.name) ?? false;
    return step.kind === 'edit' && !step.hasFailed && step.checkout !== undefined && isCode(step.path);
  });
  const [first, last] = [changes.indexOf(true), changes.lastIndexOf(true)];
  const labels = new Set(commands.flatMap((each) => (each ? commandLabel(each.step.command) : [])));
  // What no command explains, such as a subagent's work, is placed by the file's own time.
  const changedAt = [
    ...steps.map((step, index) => (changes[index] ? (step.endedAt ?? step.at) : 0)),
    ...(code ?? []).map(({ during, changedAt }) => (during === undefined || labels.has(during) ? 0 : (changedAt ?? 0))),
  ].reduce((one, other) => Math.max(one, other), 0);

  const onOldCode = whileStashed(steps, commands);
  const evidence = (isWanted: (command: Command, index: number) => boolean): Evidence[] =>
    commands.flatMap((each, index) =>
      each?.checks.length && !onOldCode[index] && isWanted(each, index) ? evidenceOf(each, root) : [],
    );
  const failing = standing(evidence((_, index) => index < first)).filter(({ run }) => run.status === 'failed');
  const since = evidence((command, index) =>
    index === last ? endsInCheck(command) : index > last && (command.step.endedAt ?? changedAt) >= changedAt,
  );
  const own = ownRuns
    .filter(({ at }) => at >= changedAt)
    .map((run) => ({ run, checks: checksIn(run.command, root, projectChecks) }));
  const runs = standing([...since, ...own].sort((one, other) => one.run.endedAt - other.run.endedAt)).map((each) =>
    failing.some((old) => keyOf(old) === keyOf(each) && failsAlike(old.run, each.run))
      ? { ...each.run, failedBefore: true }
      : each.run,
  );

  // What a check leaves behind, such as a coverage report, is no change to code.
  const onlyChecking = new Set(
    commands.flatMap((each, index) => (each && !changes[index] ? commandLabel(each.step.command) : [])),
  );
  const hasChanged = code ? code.some(({ during }) => during === undefined || !onlyChecking.has(during)) : last >= 0;
  if (!hasChanged && own.length === 0) return { state: 'none', runs: [] };
  if (runs.some(({ status }) => status === 'failed')) return { state: 'failed', runs };
  const hasPassed = runs.some(({ status }) => status === 'passed') && !runs.some(mayHaveFailed);
  return { state: hasPassed ? 'passed' : 'unchecked', runs };
}

/** Whether this run stands for all of that command, so that running it would add nothing. */
export function covers(run: CheckRun, command: string, root: string): boolean {
  if (run.command === command) return true;
  const has = checksIn(run.command, root).map(({ key }) => key);
  const effects = effectsOf(command, root);
  const wanted = checksAmong(effects, root, []);
  return (
    wanted.length > 0 && wanted.every(({ key }) => has.includes(key)) && otherPrograms(effects, wanted).length === 0
  );
}

function lineOf(command: string, folder: string, { root, projectChecks }: Work): Omit<Command, 'step'> {
  const cwd = resolve(root, folder);
  const effects = effectsOf(command, cwd);
  const checks = checksAmong(effects, cwd, projectChecks).filter((check) => folderOf(check, root) !== null);
  return { effects, checks };
}

/** Where a check ran, from the root. Null outside it, where it checked some other code. */
function folderOf({ run: { cwd } }: Check, root: string): string | null {
  return cwd === null ? '' : (pathInside(root, cwd) ?? pathInside(throughLinks(root), throughLinks(cwd)));
}

/** For each step, whether the work was put away: agents do that to see if a failure was there before. */
function whileStashed(steps: Step[], commands: (Command | null)[]): boolean[] {
  let isStashed = false;
  return steps.map((step, index) => {
    if (step.kind === 'edit') isStashed = false;
    const { effects, checks = [] } = commands[index] ?? {};
    let wasStashed = false;
    for (const run of effects?.runs ?? []) {
      const [program, subcommand, verb = ''] = run.words;
      if (program === 'git' && subcommand === 'stash' && !/^(?:list|show|drop|clear)$/.test(verb))
        isStashed = !/^(?:pop|apply)$/.test(verb);
      wasStashed ||= isStashed && checks.some((check) => check.run.words === run.words);
    }
    return wasStashed;
  });
}

function changesCode({ step, effects, checks }: Command, code: ChangedCode | null, root: string): boolean {
  const { reach, writes, runs } = effects;
  const holdsCode = (place: string | null): boolean => place !== null && (code?.places.has(place) ?? isCode(place));
  if (writes.some(({ path }) => holdsCode(pathInside(root, path)))) return true;
  const unknown = runs.filter((run) => run.reach === 'anything' && !run.isGuess && !belongsTo(checks, run));
  const onlyChecks = checks.length > 0 && unknown.length === 0 && !FIXES.test(step.command);
  if (reach !== 'anything' || onlyChecks) return false;
  if (code) return code.during.has(commandLabel(step.command));
  return unknown.length === 0 || unknown.some(({ words }) => programOf(words[0]) !== 'git');
}

/** A line that changes code checks that change only if nothing comes after its check. */
function endsInCheck({ step, checks }: Command): boolean {
  const stages = pipelinesOf(step.command).at(-1) ?? [];
  return checks.some(({ run }) => stages.some(({ words }) => words.join(' ').includes(run.words.join(' '))));
}

function evidenceOf({ step, effects, checks }: Command, root: string): Evidence {
  const { command, cwd, output, at, endedAt } = step;
  const others = otherPrograms(effects, checks);
  const judged = judge(step, checks, others);
  // The rest of a line did not pass or fail, and may hold a whole file's text.
  const isPlain = others.length === 0 && effects.writes.length === 0;
  const within = (folder: string | null | undefined, line: string): string =>
    folder && folder !== '.' ? `cd ${folder} && ${line}` : line;
  const parts = checks.map((check) =>
    within(folderOf(check, root), [...check.run.variables, ...check.run.words].join(' ')),
  );
  const bare = parts.map((part) => (parts.length > 1 && part.startsWith('cd ') ? `(${part})` : part)).join(' && ');
  const run: CheckRun = {
    command: isPlain ? within(cwd, command) : bare,
    ...judged,
    by: 'agent',
    isPartial: checks.some((check) => check.isPartial),
    output: judged.status === 'failed' ? endOf(output) : '',
    ...(judged.status === 'failed' && { failureDigest: failureDigest(output) }),
    at,
    endedAt: endedAt ?? at,
  };
  return { checks, run };
}

const keyOf = ({ checks, run }: Evidence): string => checks.map(({ key }) => key).join() || run.command;

/** A later run replaces an earlier one of the same check, and a whole run replaces one of selected tests in the same suite. */
function standing(all: Evidence[]): Evidence[] {
  const replaces = (later: Evidence, earlier: Evidence): boolean => {
    const outranks = mayHaveFailed(later.run) ? earlier.run.status !== 'failed' : later.run.status !== 'unknown';
    if (!outranks && (earlier.run.status !== 'unknown' || mayHaveFailed(earlier.run))) return false;
    const isCovered = ({ key, isPartial, suites: [suite = ''] }: Check): boolean =>
      later.checks.some(
        (check) => check.key === key || (isPartial && !check.isPartial && check.suites.includes(suite)),
      );
    return earlier.checks.length > 0 ? earlier.checks.every(isCovered) : keyOf(later) === keyOf(earlier);
  };
  return all.reduce<Evidence[]>((kept, each) => [...kept.filter((earlier) => !replaces(each, earlier)), each], []);
}
