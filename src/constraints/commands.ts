// The forbidden commands among those that a line runs.

import { setOf } from '../shell/arguments';
import type { Run } from '../shell/effects';
import { onlyLooks as gitOnlyLooks } from '../shell/git';
import { checkoutAt } from '../workspace/checkouts';
import { isCommand, onlyLooks, spellingOf, spellingOfRule, subcommandPlaces } from './command-match';
import { landsOn, pushOf } from './push';
import type { Bans } from './record';
import { gitRunOf, type Site } from './repository';

const INSTALLERS = setOf('npm pnpm yarn bun pip pip3 uv poetry cargo go bundle composer');
const INSTALLS = setOf('install uninstall update ci add remove sync get require fmt format fix');
const CHANGES_FILES = setOf('rm mv cp tee truncate patch');

/** Each as the rule has it. */
export function forbiddenCommands({ forbids, allows, isReadOnly }: Bans, runs: Run[], site: Site): string[] {
  const isAllowed = (run: Run): boolean =>
    allows.commands.some((command) => runsCommand(command, run, runs, site, true));
  const named = forbids.commands.filter((command) =>
    runs.some((run) => runsCommand(command, run, runs, site, false) && !isAllowed(run)),
  );
  if (!isReadOnly) return named;
  const mayCommit = allows.commands.some((command) => command.startsWith('git commit'));
  const changes = runs.flatMap((run) => {
    const change = changeBy(run, site);
    const folder = gitRunOf(run, site)?.folder ?? run.cwd ?? site.cwd;
    return change === null || isAllowed(run) || !checkoutAt(site.root, folder) ? [] : change;
  });
  return [...named, ...changes.filter((change) => !(mayCommit && change === 'git add'))];
}

/** A push that may land on a branch is forbidden by a rule about it, but allowed only if it lands nowhere else. */
function runsCommand(command: string, run: Run, runs: Run[], site: Site, isAllowance: boolean): boolean {
  const wanted = spellingOfRule(command);
  if (wanted.program !== 'git' || wanted.args[0] !== 'push' || wanted.args.length === 1) return isCommand(wanted, run);
  const git = isCommand({ ...wanted, args: ['push'] }, run) && gitRunOf(run, site);
  if (!git) return false;
  const earlier = runs.slice(0, runs.indexOf(run)).flatMap((each) => gitRunOf(each, site) ?? []);
  const push = pushOf(git, earlier, site.git);
  const words = [...run.words, ...(push.isForced ? ['--force'] : []), ...(push.deletes ? ['--delete'] : [])];
  const options = wanted.args.filter((word) => word.startsWith('-'));
  const names = wanted.args.slice(1).filter((word) => !word.startsWith('-'));
  return isCommand({ ...wanted, args: ['push', ...options] }, { ...run, words }) && landsOn(push, names, isAllowance);
}

/** A command whose purpose is to change the project, though it names no file. What a script changes is found afterwards. */
function changeBy(run: Run, site: Site): string | null {
  const git = gitRunOf(run, site);
  const command = spellingOf(run.words);
  const { program, args } = command;
  if (run.mayBeOperand || onlyLooks(command)) return null;
  // `git rm` and `git restore` are judged by the files that they name.
  if (run.reach === 'named') return null;
  if (git) return gitOnlyLooks(git) || /^(?:fetch|clone)$/.test(git.subcommand) ? null : `git ${git.subcommand}`;
  if (run.reach !== 'anything' || args.includes('--check')) return null;
  const subcommand = subcommandPlaces(args)
    .map((at) => args[at] ?? '')
    .find((word) => INSTALLS.has(word));
  if (subcommand && INSTALLERS.has(program)) return `${program} ${subcommand}`;
  const option = args.find(
    (arg) => /^--(?:write|fix|in-place)$/.test(arg) || (program === 'sed' && arg.startsWith('-i')),
  );
  if (option) return `${program} ${option}`;
  return CHANGES_FILES.has(program) && !run.isGuess ? program : null;
}
