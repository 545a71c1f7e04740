// The forbidden files that `git add` or `git commit` would take in.
import { resolve } from 'node:path';
import { readArguments } from '../shell/arguments';
import type { Effects } from '../shell/effects';
import { isLookingForm } from '../shell/git';
import { checkoutAt } from '../workspace/checkouts';
import { pathInside } from '../workspace/paths';
import { forbidsPath, onFiles } from './match';
import type { Bans } from './record';
import { type GitRun, gitRunOf, type Site } from './repository';

const COMMIT_OPTIONS = 'm:F:C:c:t:S::u:: message: file: author: date: fixup: squash: trailer:';
const UNSTAGES = /^(?:reset|restore|rm|stash)$/;

/** Relative to their checkout. */
export function forbiddenCommits({ forbids, allows }: Bans, { runs, writes }: Effects, site: Site): string[] {
  if (!forbids.commits?.length) return [];
  const bans = onFiles(forbids.commits, allows.commits);
  const commands = runs.flatMap((run) => gitRunOf(run, site) ?? []).filter((git) => !isLookingForm(git));
  return commands.flatMap((git, at) => {
    const top = /^(?:add|stage|commit)$/.test(git.subcommand) ? checkoutAt(site.root, git.folder)?.folder : undefined;
    if (top === undefined) return [];
    const isUnstaged = commands.slice(0, at).some(({ subcommand }) => UNSTAGES.test(subcommand));
    const written = writes.filter(({ removes }) => !removes).map(({ path }) => path);
    const files = takenInBy(git, isUnstaged, written, top, site).flatMap((path) => pathInside(top, path) || []);
    return files.filter((file) => forbidsPath(bans, [file]));
  });
}

/** Absolute paths. `written` are those that the same line writes, which git cannot list yet. */
function takenInBy(
  { subcommand, args, folder }: GitRun,
  isUnstaged: boolean,
  written: string[],
  top: string,
  { git }: Site,
): string[] {
  const isCommit = subcommand === 'commit';
  const given = readArguments(args, isCommit ? COMMIT_OPTIONS : '');
  const named = given.operands.map(({ text }) => text);
  const isAll = named.length === 0 && given.has('-a', '-A', '--all', ...(isCommit ? [] : ['-u', '--update']));
  const pathspecs = isAll ? [top] : named;
  const takesNew = !isCommit && !given.has('-u', '--update');
  const others = takesNew ? ['--others', ...(given.has('-f', '--force') ? [] : ['--exclude-standard'])] : [];
  const changed =
    pathspecs.length > 0 ? git(folder, ['ls-files', '-z', '--modified', ...others, '--', ...pathspecs]) : [];
  const takesStaged = isCommit && !isUnstaged && (named.length === 0 || given.has('-i', '--include'));
  const staged = takesStaged ? git(top, ['diff', '--cached', '--name-only', '-z', '--diff-filter=d']) : [];
  const isCovered = (path: string): boolean =>
    pathspecs.some((spec) => pathInside(resolve(folder, spec), path) !== null);
  return [
    ...[...named.filter((spec) => !isCommit && !spec.startsWith(':')), ...changed].map((path) => resolve(folder, path)),
    ...staged.map((path) => resolve(top, path)),
    ...written.filter(isCovered),
  ];
}
