// Takes a worktree out of git's sight by moving it, so that it can come back whole: ignored files, index and all.
import { existsSync } from 'node:fs';
import { lstat, mkdir, readFile, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { gitFolders, textOf } from '../checkouts';
import { git } from '../git';
import { makePrivateFolder, writePrivateFile } from '../private-files';
import { renameWhenFree } from '../rename';
import type { Environment } from '../state-folder';
import { statusOf } from './working-state';

export interface Places {
  /** Any other checkout of the repository. */
  root: string;
  folder: string;
  /** The name of its folder under git's `worktrees`. */
  name: string;
  /** Where its files lie while it is put away. */
  shelf: string;
}

export async function putAway(places: Places): Promise<void> {
  const { inUse, shelved } = gitPartsOf(places);
  if (existsSync(join(inUse, 'locked')))
    throw new Error(`${places.folder} is locked. Run git worktree unlock on it first.`);
  makePrivateFolder(dirname(places.shelf));
  if (existsSync(places.folder)) await renameWhenFree(places.folder, places.shelf);
  await mkdir(dirname(shelved), { recursive: true });
  if (existsSync(inUse)) await renameWhenFree(inUse, shelved);
}

/** It also finishes what a crash left half done, in either direction. */
export async function takeBack(places: Places): Promise<void> {
  const { inUse, shelved } = gitPartsOf(places);
  const moves = [
    [shelved, inUse],
    [places.shelf, places.folder],
  ] as const;
  for (const [from, to] of moves) {
    if (existsSync(from) === existsSync(to))
      throw new Error(existsSync(to) ? `${to} is in the way.` : `${from} is gone.`);
  }
  for (const [from, to] of moves.filter(([from]) => existsSync(from))) {
    await mkdir(dirname(to), { recursive: true });
    await renameWhenFree(from, to);
  }
  reconnect(places);
}

export async function deleteForGood(places: Places): Promise<void> {
  for (const path of [places.shelf, gitPartsOf(places).shelved])
    await rm(path, { recursive: true, force: true, maxRetries: 5 });
}

/** After the repository was renamed, a worktree still names the old place. This is what `git worktree repair` does. */
export function reconnect(places: Places): void {
  const { inUse } = gitPartsOf(places);
  const dotGit = join(places.folder, '.git');
  const isListed = resolve(inUse, textOf(join(inUse, 'gitdir')) ?? '') === dotGit;
  if (isListed && textOf(dotGit)?.startsWith('gitdir: ') && gitFolders(places.folder)?.own !== inUse) {
    // Replaced and not rewritten: Git for Windows hides this file, and Windows does not let a hidden file be created anew.
    writePrivateFile(dotGit, `gitdir: ${inUse}\n`);
  }
}

/** What a merge cannot bring along: ignored files that the origin does not have alike, and nested repositories. */
export async function outsideGit(folder: string, origin: string | null, env: Environment): Promise<string[]> {
  const rows = await statusOf(folder, env);
  const found: string[] = [];
  for (const { code, path } of rows) {
    const isRepository = existsSync(join(folder, path, '.git'));
    if (!isRepository && code !== '!!') continue;
    if (isRepository || !origin || !(await areAlike(join(folder, path), join(origin, path)))) found.push(path);
  }
  return found;
}

export async function deleteBranch(root: string, branch: string, env: Environment): Promise<boolean> {
  // Git refuses if another checkout is on it.
  return git(root, ['branch', '--quiet', '-D', branch], env).then(
    () => true,
    () => false,
  );
}

async function areAlike(first: string, second: string): Promise<boolean> {
  const [one, other] = await Promise.all([first, second].map((path) => lstat(path).catch(() => null)));
  if (!one?.isFile() || !other || (other.isFile() && one.size !== other.size)) return false;
  return (await readFile(first)).equals(await readFile(second).catch(() => Buffer.alloc(0)));
}

function gitPartsOf({ root, name }: Places): { inUse: string; shelved: string } {
  const shared = gitFolders(root)?.shared;
  if (!shared) throw new Error(`${root} is no longer a git repository.`);
  return { inUse: join(shared, 'worktrees', name), shelved: join(shared, 'promptpilot-put-away', name) };
}
