// What git did between two snapshots. The reflog also has the commits on a branch that was left again.
import { join } from 'node:path';
import { git } from '../git';
import type { Environment } from '../state-folder';
import type { Manifest } from './manifest';
import type { CheckoutFolders } from './reference';
import type { Commit } from './schema';

export interface ReflogEntry {
  line: string;
  /** The commit that HEAD came to. */
  id: string;
  seconds: number;
  action: string;
}

const MAX_ENTRIES = 1000;
const MADE_A_COMMIT =
  /^(?:(?:commit|cherry-pick|revert|am)(?: \([\w-]+\))?: |(?:merge|pull)[^:]*: (?=Merge made))(.*)$/;

/** Newest first. There is none before the first commit, or without git. */
export async function readReflog(
  folder: string,
  env: Environment,
  { ref = 'HEAD', count = MAX_ENTRIES } = {},
): Promise<ReflogEntry[]> {
  const format = ['--no-show-signature', '--date=unix', '--format=%H %gd %gs'];
  const text = await git(folder, ['log', '-g', `-${count}`, ...format, ref, '--'], ownGit(env)).catch(() => '');
  return [...text.matchAll(/^(\w+) \S*@\{(\d+)\} (.*)$/gm)].map(([line, id = '', seconds, action = '']) => ({
    line,
    id,
    seconds: Number(seconds),
    action,
  }));
}

/** How many of a repository's entries are newer than the snapshot. */
export function countSince(entries: ReflogEntry[], repository: string, { reflogs, takenAt }: Manifest): number {
  const index = entries.findIndex(({ line }) => line === reflogs[repository]);
  // Without that line, as in a repository that was moved here, only the time tells what is new.
  return index >= 0 ? index : entries.filter(({ seconds }) => seconds >= Math.floor(takenAt / 1000)).length;
}

export function movedRepositories(before: Manifest, after: Manifest): string[] {
  return Object.keys(after.reflogs).filter((folder) => after.reflogs[folder] !== (before.reflogs[folder] ?? ''));
}

export async function commitsBetween(checkout: CheckoutFolders, before: Manifest, after: Manifest): Promise<Commit[]> {
  const commits: Commit[] = [];
  for (const repository of movedRepositories(before, after)) {
    const entries = await readReflog(join(checkout.folder, repository), checkout.env);
    const between = entries.slice(countSince(entries, repository, after), countSince(entries, repository, before));
    for (const { id, action } of between.reverse()) {
      const subject = MADE_A_COMMIT.exec(action)?.[1];
      if (subject !== undefined) commits.push({ id, subject });
    }
  }
  return commits;
}

/** Null with a detached HEAD, and outside a repository. */
export async function currentBranch({ folder, env }: CheckoutFolders): Promise<string | null> {
  const ref = await git(folder, ['symbolic-ref', '-q', 'HEAD'], ownGit(env)).catch(() => '');
  return ref.trim().replace('refs/heads/', '') || null;
}

export function hasBranch({ folder, env }: CheckoutFolders, name: string): Promise<boolean> {
  return git(folder, ['show-ref', '--verify', '-q', `refs/heads/${name}`], ownGit(env)).then(
    () => true,
    () => false,
  );
}

/** Inside a git hook these are set, and would point a nested repository at the outer one. */
export function ownGit({ GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...own }: Environment): Environment {
  return own;
}
