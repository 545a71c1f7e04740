import { readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { DAY_MS, HOUR_MS } from '../../text/time';
import { unlessMissing } from '../errors';
import { OWNER_ONLY_FILE } from '../state-folder';
import { isSnapshotName, latestFile, manifestsFolder, objectLister } from './manifest';
import { objectsFolder } from './objects';
import { originalsFolder } from './originals';
import { type CheckoutFolders, MEGABYTE, type Snapshot, storeOf } from './reference';

const MAX_AGE_MS = 14 * DAY_MS;
/** On top of what the latest snapshot needs. */
const MAX_HISTORY_BYTES = 1000 * MEGABYTE;

/** Deletes the oldest snapshots, by age and total size. It does its work at most once an hour. */
export async function expireSnapshots(
  checkout: CheckoutFolders,
  { now = Date.now(), maxBytes = MAX_HISTORY_BYTES } = {},
): Promise<void> {
  const store = storeOf(checkout);
  const stamp = join(store, 'expired');
  const latest = await unlessMissing(readFile(latestFile(store), 'utf8'));
  if (latest === null || !(await isOlder(stamp, now - HOUR_MS))) return;
  await writeFile(stamp, '', { mode: OWNER_ONLY_FILE });

  const objects = await objectFiles(store);
  const names = (await namesIn(manifestsFolder(store))).filter((name) => isSnapshotName(name) && name !== latest);
  const objectsOf = objectLister(store);
  const needed = new Set(unlessDamaged(objectsOf, latest));
  let bytes = 0;
  for (const snapshot of names.sort().reverse()) {
    const age = now - Number.parseInt(snapshot, 10);
    const own = age > MAX_AGE_MS ? [] : unlessDamaged(objectsOf, snapshot).filter((hash) => !needed.has(hash));
    for (const hash of new Set(own)) bytes += await sizeOf(objects.get(hash));
    // A running turn may still need a recent one.
    if (age > MAX_AGE_MS || (bytes > maxBytes && age > HOUR_MS)) await remove(join(manifestsFolder(store), snapshot));
    else for (const hash of own) needed.add(hash);
  }
  for (const [name, path] of objects) if (!needed.has(name) && (await isOlder(path, now - HOUR_MS))) await remove(path);

  for (const path of await pathsIn(originalsFolder(checkout.stateFolder))) {
    if (await isOlder(path, now - DAY_MS)) await remove(path);
  }
  // Version 1.0 kept a folder for each day.
  for (const day of await namesIn(store)) if (Date.parse(day) < now - MAX_AGE_MS) await remove(join(store, day));
}

/** One damaged snapshot must not keep all the others from expiring. */
function unlessDamaged(objectsOf: (snapshot: Snapshot) => string[], snapshot: Snapshot): string[] {
  try {
    return objectsOf(snapshot);
  } catch (error) {
    if (error instanceof Error && 'code' in error && /^(?:Z_|ENOENT)/.test(String(error.code))) return [];
    throw error;
  }
}

async function objectFiles(store: string): Promise<Map<string, string>> {
  const paths = await Promise.all((await pathsIn(objectsFolder(store))).map(pathsIn));
  return new Map(paths.flat().map((path) => [basename(path), path]));
}

const namesIn = async (folder: string): Promise<string[]> => (await unlessMissing(readdir(folder))) ?? [];
const pathsIn = async (folder: string): Promise<string[]> => (await namesIn(folder)).map((name) => join(folder, name));
const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true });
const sizeOf = async (path: string | undefined): Promise<number> =>
  (path && (await unlessMissing(stat(path)))?.size) || 0;
const isOlder = async (path: string, time: number): Promise<boolean> =>
  ((await unlessMissing(stat(path)))?.mtimeMs ?? 0) < time;
