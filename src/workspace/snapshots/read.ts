import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { git } from '../git';
import { isSame, isSnapshotName, manifestsFolder, readManifest } from './manifest';
import { readObject } from './objects';
import { type CheckoutFolders, type Snapshot, storeOf } from './reference';

/** Version 1.0 kept a git tree in an object folder for each day. Those can be shown, and not restored. */
const GIT_TREE = /^(\d{4}-\d\d-\d\d)\/([\da-f]+)$/;

export type SnapshotState = 'kept' | 'viewOnly' | 'gone';

/** The state of snapshots that are needed together. */
export function snapshotState(checkout: Pick<CheckoutFolders, 'stateFolder'>, snapshots: Snapshot[]): SnapshotState {
  const store = storeOf(checkout);
  if (snapshots.every((name) => isSnapshotName(name) && existsSync(join(manifestsFolder(store), name)))) return 'kept';
  const days = snapshots.map((name) => GIT_TREE.exec(name)?.[1]);
  return days.every((day) => day && existsSync(join(store, day))) ? 'viewOnly' : 'gone';
}

/** Those of `paths` that the two snapshots hold alike, or both lack. None if either snapshot is gone. */
export function sameInBoth(checkout: CheckoutFolders, first: Snapshot, second: Snapshot, paths: string[]): string[] {
  if (snapshotState(checkout, [first, second]) !== 'kept') return [];
  const one = readManifest(storeOf(checkout), first).files;
  const other = readManifest(storeOf(checkout), second).files;
  return paths.filter((path) => isSame(one.get(path), other.get(path)));
}

/** A file's text, which is empty if the snapshot has no such file. */
export async function fileInSnapshot(checkout: CheckoutFolders, snapshot: Snapshot, path: string): Promise<string> {
  const [, day, tree] = GIT_TREE.exec(snapshot) ?? [];
  if (day && tree) return fileInGitTree(checkout, day, tree, path);
  const entry = readManifest(storeOf(checkout), snapshot).files.get(path);
  if (!entry) return '';
  if (!entry.hash) throw new Error(`${path} was too large to keep, or could not be read`);
  return readObject(storeOf(checkout), entry.hash).toString();
}

async function fileInGitTree(checkout: CheckoutFolders, day: string, tree: string, path: string): Promise<string> {
  const { folder, env } = checkout;
  const objects = (await git(folder, ['rev-parse', '--git-path', 'objects'], env)).replace(/\n$/, '');
  return git(folder, ['cat-file', 'blob', `${tree}:./${path}`], {
    ...env,
    GIT_OBJECT_DIRECTORY: join(storeOf(checkout), day),
    // Quoted, because a bare ":" would separate two folders.
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(resolve(folder, objects)),
  });
}
