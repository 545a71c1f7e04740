// The working tree as a git tree object, written to a private index and object folder so that the user's
// repository is never changed.

import { copyFile, readdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { DAY_MS } from '../text/time';
import { hasCode, messageOf } from './errors';
import { git, gitWithoutFilters, splitAtNul } from './git';
import { pathInside } from './paths';
import { type Environment, homeFolder, makePrivateFolder } from './state-folder';

export const ChangedFile = z.object({ path: z.string(), change: z.enum(['added', 'modified', 'deleted']) });
export type ChangedFile = z.infer<typeof ChangedFile>;

export interface Checkout {
  folder: string;
  stateFolder: string;
  /** By default snapshots stay in the state folder for two weeks, for the editor's diffs. */
  snapshotsFolder?: string;
  env: Environment;
}

const SNAPSHOT_DAYS = 14;
const PLAIN_INDEX = ['-c', 'core.splitIndex=false'];

/**
 * Returns `<day>/<tree>`: each day has its own object folder, so that old ones can be deleted whole.
 * With `since` it goes on from the latest snapshot's index, so a file that has become ignored is not seen as deleted.
 */
export async function takeSnapshot(checkout: Checkout, since?: string): Promise<string> {
  const { folder, env } = checkout;
  const repositoryIndex = await gitPath(checkout, 'index');
  const day = since ? dayOf(since) : new Date().toISOString().slice(0, 10);
  const objects = makePrivateFolder(join(snapshotsFolder(checkout), day));
  const latestIndex = join(objects, 'index');
  const index = `${latestIndex}-${crypto.randomUUID()}`;
  try {
    await copyIndex(since ? latestIndex : repositoryIndex, index);
    const own = { ...env, ...(await objectFolders(checkout, day)), GIT_INDEX_FILE: index };
    const add = ['add', '--all', '--ignore-errors', '--', '.', ...withoutOurHome(checkout)];
    await gitWithoutFilters(folder, [...PLAIN_INDEX, ...add], own).catch((error: unknown) => {
      // Exit 1 means that some paths were left out, such as an unreadable file or a nested repository with no commit.
      if (!hasCode(error, 1)) throw error;
    });
    const tree = (await gitWithoutFilters(folder, [...PLAIN_INDEX, 'write-tree'], own)).trim();
    await rename(index, latestIndex);
    await removeOldSnapshots(checkout, day);
    return `${day}/${tree}`;
  } finally {
    await rm(index, { force: true });
  }
}

/** Paths are relative to the checkout's folder. */
export async function changesBetween(checkout: Checkout, before: string, after: string): Promise<ChangedFile[]> {
  const args = ['diff-tree', '-r', '-z', '--name-status', '--no-renames', '--relative', treeOf(before), treeOf(after)];
  const fields = splitAtNul(await inSnapshot(checkout, after, args));
  const changes: Record<string, ChangedFile['change']> = { A: 'added', D: 'deleted' };
  return fields.flatMap((path, at) => (at % 2 ? { path, change: changes[fields[at - 1] ?? ''] ?? 'modified' } : []));
}

export function fileInSnapshot(checkout: Checkout, snapshot: string, path: string): Promise<string> {
  return inSnapshot(checkout, snapshot, ['cat-file', 'blob', `${treeOf(snapshot)}:./${path}`]);
}

export const NO_REPOSITORY =
  'Changed files are unknown: this folder is not a git repository. Run "git init" to see them.';

/** Why a snapshot failed, and the next step. */
export function snapshotProblem(error: unknown): string {
  if (/not a git repository/.test(messageOf(error))) return NO_REPOSITORY;
  if (messageOf(error) === 'spawn git ENOENT')
    return 'Changed files are unknown: git is not on PATH. Install it to see them.';
  if (error instanceof Error && 'killed' in error && error.killed) {
    return 'Changed files are unknown: git took too long. Add large untracked files to .gitignore.';
  }
  return `Changed files are unknown: ${messageOf(error).trim().split('\n').at(-1)}`;
}

const snapshotsFolder = (checkout: Checkout): string =>
  checkout.snapshotsFolder ?? join(checkout.stateFolder, 'snapshots');
const dayOf = (snapshot: string): string => snapshot.slice(0, snapshot.indexOf('/'));
const treeOf = (snapshot: string): string => snapshot.slice(snapshot.indexOf('/') + 1);

async function inSnapshot(checkout: Checkout, snapshot: string, args: string[]): Promise<string> {
  return git(checkout.folder, args, { ...checkout.env, ...(await objectFolders(checkout, dayOf(snapshot))) });
}

/** New objects go to our folder; the repository's own are only read. */
async function objectFolders(checkout: Checkout, day: string): Promise<Environment> {
  return {
    GIT_OBJECT_DIRECTORY: join(snapshotsFolder(checkout), day),
    // Quoted, because a bare ":" would separate two folders.
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(await gitPath(checkout, 'objects')),
  };
}

/** CI jobs often put PROMPTPILOT_HOME inside the checkout. */
function withoutOurHome({ folder, env }: Checkout): string[] {
  const home = pathInside(folder, homeFolder(env));
  return home ? [`:(exclude,literal)${home}`] : [];
}

async function gitPath({ folder, env }: Checkout, name: string): Promise<string> {
  return resolve(folder, (await git(folder, ['rev-parse', '--git-path', name], env)).replace(/\n$/, ''));
}

/** The copy lets git skip unchanged files. It keeps the time, by which git knows the entries that it cannot trust. */
async function copyIndex(from: string, to: string): Promise<void> {
  try {
    const { atime, mtime } = await stat(from);
    await copyFile(from, to);
    await utimes(to, atime, mtime);
  } catch (error) {
    // A repository in which nothing was ever staged has no index.
    if (!hasCode(error, 'ENOENT')) throw error;
  }
}

async function removeOldSnapshots(checkout: Checkout, inUse: string): Promise<void> {
  const parent = snapshotsFolder(checkout);
  const expired = (await readdir(parent)).filter((day) => Date.parse(day) < Date.parse(inUse) - SNAPSHOT_DAYS * DAY_MS);
  await Promise.all(expired.map((day) => rm(join(parent, day), { recursive: true, force: true })));
}
