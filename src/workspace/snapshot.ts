// The working tree as a git tree object, written to a private index and object folder so that the user's
// repository is never changed.
import { randomUUID } from 'node:crypto';
import { copyFile, readdir, rm, stat, utimes } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { hasCode, messageOf } from './errors';
import { git, gitWithoutFilters, splitAtNul } from './git';
import { type Environment, makePrivateFolder } from './state-folder';

export const ChangedFile = z.object({ path: z.string(), change: z.enum(['added', 'modified', 'deleted']) });
export type ChangedFile = z.infer<typeof ChangedFile>;

export interface Checkout {
  folder: string;
  stateFolder: string;
  env: Environment;
}

const SNAPSHOT_DAYS = 14;
const DAY_MS = 86_400_000;

/** Returns `<day>/<tree>`: each day has its own object folder, so that old ones can be deleted whole. */
export async function takeSnapshot(checkout: Checkout): Promise<string> {
  const { folder, env } = checkout;
  const day = new Date().toISOString().slice(0, 10);
  const objects = makePrivateFolder(join(snapshotsFolder(checkout), day));
  const index = join(objects, `index-${randomUUID()}`);
  try {
    await copyIndex(await gitPath(checkout, 'index'), index);
    const own = { ...env, ...(await objectFolders(checkout, [day])), GIT_INDEX_FILE: index };
    const unsplit = ['-c', 'core.splitIndex=false', '-c', 'core.looseCompression=1'];
    await gitWithoutFilters(folder, [...unsplit, 'add', '--all', '--ignore-errors', '--', '.'], own).catch(
      // Exit 1 means that some paths were left out, such as an unreadable file or a nested repository with no commit.
      (error: unknown) => {
        if (!hasCode(error, 1)) throw error;
      },
    );
    return `${day}/${(await git(folder, [...unsplit, 'write-tree'], own)).trim()}`;
  } finally {
    await rm(index, { force: true });
    await removeOldSnapshots(checkout);
  }
}

/** Paths are relative to the checkout's folder. */
export async function changesBetween(checkout: Checkout, before: string, after: string): Promise<ChangedFile[]> {
  const args = ['diff-tree', '-r', '-z', '--name-status', '--no-renames', '--relative', treeOf(before), treeOf(after)];
  const fields = splitAtNul(await inSnapshots(checkout, [after, before], args));
  const changes: Record<string, ChangedFile['change']> = { A: 'added', D: 'deleted' };
  return fields.flatMap((path, at) => (at % 2 ? { path, change: changes[fields[at - 1] ?? ''] ?? 'modified' } : []));
}

export function fileInSnapshot(checkout: Checkout, snapshot: string, path: string): Promise<string> {
  return inSnapshots(checkout, [snapshot], ['cat-file', 'blob', `${treeOf(snapshot)}:./${path}`]);
}

/** Why a snapshot failed, for the user. */
export function snapshotProblem(error: unknown): { message: string; noRepository: boolean } {
  const noRepository = /not a git repository/.test(messageOf(error));
  const cause = hasCode(error, 'ENOENT')
    ? 'git is not installed. Install it to see them'
    : noRepository
      ? 'this folder is not a git repository. Run "git init" to see them'
      : messageOf(error).trim().split('\n').at(-1);
  return { message: `Changed files are unknown: ${cause}.`, noRepository };
}

const snapshotsFolder = (checkout: Checkout): string => join(checkout.stateFolder, 'snapshots');
const dayOf = (snapshot: string): string => snapshot.slice(0, snapshot.indexOf('/'));
const treeOf = (snapshot: string): string => snapshot.slice(snapshot.indexOf('/') + 1);

async function inSnapshots(checkout: Checkout, snapshots: string[], args: string[]): Promise<string> {
  return git(checkout.folder, args, { ...checkout.env, ...(await objectFolders(checkout, snapshots.map(dayOf))) });
}

/** New objects go to the first day's folder; the others and the repository's own are only read. */
async function objectFolders(checkout: Checkout, days: string[]): Promise<Environment> {
  const [own, ...others] = days.map((day) => join(snapshotsFolder(checkout), day));
  const alternates = [...others, await gitPath(checkout, 'objects')].map((path) => JSON.stringify(path));
  return {
    GIT_OBJECT_DIRECTORY: own,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates.join(process.platform === 'win32' ? ';' : ':'),
  };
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

async function removeOldSnapshots(checkout: Checkout): Promise<void> {
  const parent = snapshotsFolder(checkout);
  const expired = (await readdir(parent)).filter((day) => Date.parse(day) < Date.now() - SNAPSHOT_DAYS * DAY_MS);
  await Promise.all(expired.map((day) => rm(join(parent, day), { recursive: true, force: true })));
}
