// Where a push lands, and whether it is forced.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readArguments } from '../shell/arguments';
import { matchesName } from '../shell/paths';
import type { AskGit, GitRun } from './repository';

export interface Push {
  remote: string;
  /** The remote's branches or tags. `*` stands for any, also where a variable hides the name. */
  destinations: string[];
  /** By a `+` or by `--mirror`. The options that say so are read as any others. */
  isForced: boolean;
  deletes: boolean;
}

const CURRENT_BRANCH =
  /(?:\$\(|`)git (?:branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref --short HEAD)[)`]/g;

/** `earlier` are the git commands that the same line runs first. */
export function pushOf({ args, folder }: GitRun, earlier: GitRun[], git: AskGit): Push {
  const given = readArguments(args, 'o: push-option: repo: receive-pack: exec:');
  const [named, ...typed] = given.operands.map(({ text }) => text.replace(CURRENT_BRANCH, 'HEAD'));
  const entries = git(folder, ['config', '--list', '-z']);
  const settings = (key: string): string[] =>
    entries.filter((entry) => entry.startsWith(`${key}\n`)).map((entry) => entry.slice(key.length + 1));
  const setting = (key: string): string | undefined => settings(key).at(-1);
  const branch = branchAfter(
    earlier.filter((each) => each.folder === folder),
    folder,
    git,
  );
  const remote =
    named ??
    setting(`branch.${branch}.pushremote`) ??
    setting('remote.pushdefault') ??
    setting(`branch.${branch}.remote`) ??
    'origin';

  const mode = setting('push.default');
  const configured = settings(`remote.${remote}.push`);
  const usual = configured.length > 0 ? configured : [mode === 'matching' ? ':' : branch];
  const implied = given.has('--tags') ? [] : usual;
  const refspecs = given.has('--all', '--branches', '--mirror') ? [':'] : typed.length > 0 ? typed : implied;
  const destinations = refspecs.map((refspec) => {
    const [source = '', destination] = refspec.replace(/^\+/, '').split(':');
    const upstream = mode === 'upstream' || mode === 'tracking' ? setting(`branch.${source}.merge`) : undefined;
    const name = destination ?? upstream ?? source;
    if (name === 'HEAD' || name === '@') return branch;
    return name.replace(/^(?:refs\/)?heads\/|^refs\/tags\//, '').replace(/[$`].*|^$/s, '*');
  });
  return {
    remote,
    destinations,
    isForced: given.has('--mirror') || refspecs.some((refspec) => refspec.startsWith('+')),
    deletes: refspecs.some((refspec) => /^:./.test(refspec)),
  };
}

/** The branch that is checked out once these commands have run. */
function branchAfter(earlier: GitRun[], folder: string, git: AskGit): string {
  const nameOf = (revision: string): string =>
    git(
      folder,
      revision === 'HEAD' ? ['branch', '--show-current'] : ['rev-parse', '--abbrev-ref', revision],
    )[0]?.trim() ?? '*';
  let [branch, previous] = [nameOf('HEAD'), ''];
  for (const { subcommand, args } of earlier) {
    const given = readArguments(args, 'b:B:c:C: create: orphan:');
    const operands = given.operands.map(({ text }) => text);
    const created = given.valuesOf('-b', '-B', '-c', '-C', '--create', '--orphan')[0]?.text;
    const namesFiles =
      args.some(({ text }) => text === '--') ||
      operands.length > 1 ||
      (existsSync(join(folder, operands[0] ?? '')) && !isBranch(operands[0] ?? '', folder, git));
    let next: string | undefined;
    if (subcommand === 'switch') next = created ?? operands[0];
    else if (subcommand === 'checkout') next = created ?? (namesFiles ? undefined : operands[0]);
    else if (subcommand === 'branch' && given.has('-m', '-M') && operands.length === 1) next = operands[0];
    if (next !== undefined) [branch, previous] = [next === '-' ? previous || nameOf('@{-1}') : next, branch];
  }
  return branch;
}

function isBranch(name: string, folder: string, git: AskGit): boolean {
  return git(folder, ['show-ref', '--verify', `refs/heads/${name}`]).length > 0;
}

/** `names` are a remote, branches or both. With `isAll`, it must land on no other branch than those. */
export function landsOn({ remote, destinations }: Push, names: string[], isAll: boolean): boolean {
  const branches = names.filter((name) => name !== remote).map((name) => name.slice(name.indexOf(':') + 1));
  if (isAll) return branches.length === 0 || destinations.every((each) => branches.includes(each));
  return branches.every((name) => destinations.some((each) => matchesName(each, name) || matchesName(name, each)));
}
