// A ban on package.json does not cover the copy that a build puts in an ignored dist/.
import { join } from 'node:path';
import { isFolder } from '../shell/paths';
import { matchesPath } from './match';
import type { Bans } from './record';
import type { AskGit } from './repository';

/** `files` are forbidden ones, relative to `checkout`. */
export function withoutBuildCopies(
  files: string[],
  checkout: string,
  { forbids, isReadOnly }: Bans,
  git: AskGit,
): string[] {
  const foldersOf = (file: string): string[] => {
    const names = file.split('/').slice(0, isFolder(join(checkout, file)) ? undefined : -1);
    return names.map((_, at) => `${names.slice(0, at + 1).join('/')}/`);
  };
  const folders = isReadOnly ? [] : [...new Set(files.flatMap(foldersOf))];
  if (folders.length === 0) return files;
  const ignored = new Set(git(checkout, ['check-ignore', '--stdin', '-z'], folders.join('\0')));
  if (ignored.size === 0) return files;
  const originals =
    forbids.paths.length > 0 ? git(checkout, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']) : [];
  const withOriginal = forbids.paths.filter((pattern) => originals.some((file) => matchesPath(pattern, file)));
  return files.filter((file) => {
    const folder = foldersOf(file).find((each) => ignored.has(each));
    if (folder === undefined) return true;
    // A rule means the ignored file if it names its folder, or if there is no other file that it could mean.
    const isMeant = (pattern: string): boolean =>
      matchesPath(pattern, folder) || `/${pattern}`.includes(`/${folder}`) || !withOriginal.includes(pattern);
    return forbids.paths.some((pattern) => matchesPath(pattern, file) && isMeant(pattern));
  });
}
