// After a turn's last change to code, did a check run, and how did it end? Only steps say so, never the agent's prose.
import { resolve } from 'node:path';
import type { Step, StepOf } from '../agents/steps';
import { programOf } from '../compress/command/programs';
import { type Effects, effectsOf } from '../shell/effects';
import { pipelinesOf } from '../shell/pipelines';
import { sliceWhole } from '../text/clip';
import { pathInside } from '../workspace/paths';
import { judge, otherPrograms } from './judge';
import { belongsTo, type Check, checksAmong, checksIn } from './recognise';
import type { CheckRun, Checks } from './record';

export interface Work {
  /** The checkout that the turn ran in. */
  root: string;
  steps: Step[];
  /** The turn's changed files, each with the command that probably changed it. Null if they are not known. */
  files: { path: string; during?: string }[] | null;
  /** Our own runs of the checks. */
  ownRuns: CheckRun[];
  projectChecks: string[];
}

interface Command {
  step: StepOf<'command'>;
  effects: Effects;
  checks: Check[];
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

  const commands = steps.map((step) => (step.kind === 'command' ? commandOf(step, work) : null));
  const changes = steps.map((step, index) => {
    const command = commands[index];
    if (command) return changesCode(command, code, root);
    return step.kind === 'edit' && !step.hasFailed && step.checkout !== undefined && isCode(step.path);
  });
  const [first, last] = [changes.indexOf(true), changes.lastIndexOf(true)];
  const changedAt = steps.reduce((at, step, index) => (changes[index] ? Math.max(at, step.endedAt ?? step.at) : at), 0);

  const evidence = (isWanted: (command: Command, index: number) => boolean): Evidence[] =>
    commands.flatMap((each, index) => (each?.checks.length && isWanted(each, index) ? evidenceOf(each) : []));
  const failing = standing(evidence((_, index) => index < first)).filter(({ run }) => run.status === 'failed');
  const since = evidence((command, index) =>
    index === last ? endsInCheck(command) : index > last && (command.step.endedAt ?? changedAt) >= changedAt,
  );
  const own = ownRuns
    .filter(({ at }) => at >= changedAt)
    .map((run) => ({ run, checks: checksIn(run.command, root, projectChecks) }));
  const runs = standing([...since, ...own].sort((one, other) => one.run.endedAt - other.run.endedAt)).map((each) =>
    each.run.status === 'failed' && failing.some((old) => keyOf(old) === keyOf(each))
      ? { ...each.run, failedBefore: true }
      : each.run,
  );

  // What a check leaves behind, such as a coverage report, is no change to code.
  const onlyChecking = new Set(commands.flatMap((each, index) => (each && !changes[index] ? each.step.command : [])));
  const hasChanged = code ? code.some(({ during }) => during === undefined || !onlyChecking.has(during)) : last >= 0;
  if (!hasChanged && own.length === 0) return { state: 'none', runs: [] };
  const state = (['failed', 'passed'] as const).find((wanted) => runs.some(({ status }) => status === wanted));
  return { state: state ?? 'unchecked', runs };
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

function commandOf(step: StepOf<'command'>, { root, projectChecks }: Work): Command {
  const cwd = resolve(root, step.cwd ?? '.');
  const effects = effectsOf(step.command, cwd);
  return { step, effects, checks: checksAmong(effects, cwd, projectChecks) };
}

function changesCode({ step, effects, checks }: Command, code: Work['files'], root: string): boolean {
  const { reach, writes, runs } = effects;
  const holdsCode = (place: string | null): boolean =>
    place !== null && (code?.some(({ path }) => `${path}/`.startsWith(place && `${place}/`)) ?? isCode(place));
  if (writes.some(({ path }) => holdsCode(pathInside(root, path)))) return true;
  const unknown = runs.filter((run) => run.reach === 'anything' && !run.isGuess && !belongsTo(checks, run));
  const onlyChecks = checks.length > 0 && unknown.length === 0 && !FIXES.test(step.command);
  if (reach !== 'anything' || onlyChecks) return false;
  if (code) return code.some(({ during }) => during === step.command);
  return unknown.length === 0 || unknown.some(({ words }) => programOf(words[0]) !== 'git');
}

/** A line that changes code checks that change only if nothing comes after its check. */
function endsInCheck({ step, checks }: Command): boolean {
  const stages = pipelinesOf(step.command).at(-1) ?? [];
  return checks.some(({ run }) => stages.some(({ words }) => words.join(' ').includes(run.words.join(' '))));
}

function evidenceOf({ step, effects, checks }: Command): Evidence {
  const { command, cwd, output, at, endedAt } = step;
  const others = otherPrograms(effects, checks);
  const judged = judge(step, checks, others);
  // The rest of a line did not pass or fail, and may hold a whole file's text.
  const isPlain = others.length === 0 && effects.writes.length === 0;
  const name = isPlain ? command : checks.map(({ run }) => run.words.join(' ')).join(' && ');
  const run: CheckRun = {
    command: cwd && cwd !== '.' ? `cd ${cwd} && ${name}` : name,
    ...judged,
    by: 'agent',
    isPartial: checks.some((check) => check.isPartial),
    output: judged.status === 'failed' ? endOf(output) : '',
    at,
    endedAt: endedAt ?? at,
  };
  return { checks, run };
}

const keyOf = ({ checks, run }: Evidence): string => checks.map(({ key }) => key).join() || run.command;

/** A later run replaces an earlier one of the same check, and a whole run replaces one of selected tests. */
function standing(all: Evidence[]): Evidence[] {
  const replaces = (later: Evidence, earlier: Evidence): boolean => {
    if (later.run.status === 'unknown' && earlier.run.status !== 'unknown') return false;
    const isWholeOfTests = !later.run.isPartial && later.checks.some(({ kind }) => kind === 'tests');
    const isCovered = ({ key, isPartial }: Check): boolean =>
      later.checks.some((check) => check.key === key) || (isPartial && isWholeOfTests);
    return earlier.checks.length > 0 ? earlier.checks.every(isCovered) : keyOf(later) === keyOf(earlier);
  };
  return all.reduce<Evidence[]>((kept, each) => [...kept.filter((earlier) => !replaces(each, earlier)), each], []);
}
