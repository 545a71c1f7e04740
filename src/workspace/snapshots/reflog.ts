// What git did between two snapshots. The reflog also has the commits on a branch that was left again.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { gitFolders } from '../checkouts';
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
const MAX_STASHES = 20;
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

export async function lastReflogLine(folder: string, env: Environment): Promise<string> {
  return (await readReflog(folder, env, { count: 1 }))[0]?.line ?? '';
}

/** Where a checkout's HEAD and stash stand. Starting git doubles a snapshot's time, so `latest` serves if it can. */
export async function standingOf(
  { folder, env }: CheckoutFolders,
  latest: Manifest | null,
): Promise<Pick<Manifest, 'stashes' | 'reflogStamp'> & { line: string }> {
  const reflogStamp = stampOf(folder);
  if (reflogStamp && reflogStamp === latest?.reflogStamp)
    return { line: latest.reflogs[''] ?? '', stashes: latest.stashes, reflogStamp };
  const [line, stashes] = await Promise.all([
    lastReflogLine(folder, env),
    readReflog(folder, env, { ref: 'refs/stash', count: MAX_STASHES }),
  ]);
  return { line, stashes: stashes.map(({ id }) => id), reflogStamp };
}

/** Changes whenever git writes either reflog, in either format. */
function stampOf(folder: string): string | undefined {
  const found = gitFolders(folder);
  if (!found) return undefined;
  const { own, shared } = found;
  const files = [
    `${own}/logs/HEAD`,
    `${shared}/logs/refs/stash`,
    `${own}/reftable/tables.list`,
    `${shared}/reftable/tables.list`,
  ];
  const stats = files.map((path) => statSync(path, { throwIfNoEntry: false }));
  return stats.map((each) => each && `${each.ino} ${each.size} ${each.ctimeMs}`).join();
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
