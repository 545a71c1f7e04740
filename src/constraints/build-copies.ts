// A ban on package.json does not cover the copy that a build puts in an ignored dist/.
import { join } from 'node:path';
import { isFolder } from '../shell/paths';
import type { Environment } from '../workspace/state-folder';
import { matchesPath } from './match';
import type { Bans } from './record';
import { gitEntries } from './repository';

/** How deep an ignored folder is looked for. Each level asks git. */
const MAX_DEPTH = 6;

/** Tells such copies among forbidden files, which are relative to `checkout`. It remembers what git answered. */
export function buildCopiesIn(
  checkout: string,
  { forbids, isReadOnly }: Bans,
  env: Environment,
): (file: string) => boolean {
  const isIgnored = remembering(
    (folder) => gitEntries(checkout, ['check-ignore', '--', `./${folder}/`], env).length > 0,
  );
  const hasOriginal = remembering((pattern) =>
    gitEntries(checkout, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], env).some((file) =>
      matchesPath(pattern, file),
    ),
  );
  return (file) => {
    if (isReadOnly) return false;
    const patterns = forbids.paths.filter((pattern) => matchesPath(pattern, file));
    const names = file.split('/').slice(0, MAX_DEPTH);
    const folders = names.map((_, at) => names.slice(0, at + 1).join('/'));
    // A rule that names the ignored folder, or a path in it, means it.
    const isMeant = (folder: string): boolean =>
      patterns.some((pattern) => matchesPath(pattern, folder) || `/${pattern}`.includes(`/${folder}/`));
    const folder = folders.find((each) => (each !== file || isFolder(join(checkout, each))) && isIgnored(each));
    return folder !== undefined && !isMeant(folder) && patterns.every(hasOriginal);
  };
}

function remembering(ask: (key: string) => boolean): (key: string) => boolean {
  const answers = new Map<string, boolean>();
  return (key) => {
    const answer = answers.get(key) ?? ask(key);
    answers.set(key, answer);
    return answer;
  };
}
