// Which paths a snapshot looks at. Git is asked only for names, so no filter of any repository has a reason to run.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { count } from '../../text/numbers';
import { git, splitAtNul } from '../git';
import type { Environment } from '../state-folder';
import { DEPENDENCIES_AND_CACHES, walk } from '../walk';
import { ownGit } from './reflog';
import { composed } from './spelling';

export interface Listing {
  /** Some may be missing, and some may be folders: those are repositories of their own. */
  paths: string[];
  /** Folders end in a slash. */
  ignored: string[];
  repositories: string[];
}

const MAX_FILES_WITHOUT_GIT = 20_000;
const MAX_SEARCHED_ENTRIES = 10_000;
const MAX_NAMED_FILES = 2000;

export async function listFolder(folder: string, isInRepository: boolean, env: Environment): Promise<Listing> {
  // Git may be missing, or may refuse a repository of another owner. The walk serves then too.
  const listing = isInRepository ? await listWithGit(folder, env).catch(() => null) : null;
  if (listing && !listing.ignored.includes('./')) return listing;
  const walked = await walk(folder, MAX_FILES_WITHOUT_GIT);
  if (walked.isWhole) return walked;
  const advice = isInRepository ? 'See why "git status" does not list them' : 'Run "git init" there';
  throw new Error(`${folder} holds more than ${count(MAX_FILES_WITHOUT_GIT)} files outside git. ${advice}`);
}

async function listWithGit(folder: string, env: Environment): Promise<Listing> {
  const list = async (...options: string[]): Promise<string[]> =>
    splitAtNul(await git(folder, ['ls-files', '-z', '--others', '--exclude-standard', ...options], ownGit(env)));
  const [paths, ignored] = await Promise.all([list('--cached'), list('--ignored', '--directory')]);
  return {
    paths: paths.map((path) => (path.endsWith('/') ? path.slice(0, -1) : path)),
    // Git also names a folder that is not ignored itself when all its files are, and then lists those after it.
    ignored: ignored.filter((path, at) => !(path.endsWith('/') && ignored[at + 1]?.startsWith(path))),
    repositories: [''],
  };
}

export const holdsRepository = (folder: string): boolean => existsSync(join(folder, '.git'));

/** The ignored files that `include` picks, and the ignored folders that were searched to the end. */
export function searchIgnored(
  root: string,
  ignored: string[],
  include: (path: string) => boolean,
): { paths: string[]; searched: string[] } {
  const paths = ignored.filter((path) => !path.endsWith('/') && include(path));
  let entriesLeft = MAX_SEARCHED_ENTRIES;

  function search(folder: string): boolean {
    const name = folder.split('/').at(-2) ?? '';
    if (name === '.git' || (DEPENDENCIES_AND_CACHES.test(name) && !include(folder))) return false;
    let isWhole = true;
    try {
      for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
        if (--entriesLeft < 0 || paths.length >= MAX_NAMED_FILES) return false;
        const path = folder + composed(entry.name);
        if (entry.isDirectory()) isWhole = search(`${path}/`) && isWhole;
        else if (include(path)) paths.push(path);
      }
    } catch {
      return false;
    }
    return isWhole;
  }

  return { paths, searched: ignored.filter((path) => path.endsWith('/') && search(path)) };
}
