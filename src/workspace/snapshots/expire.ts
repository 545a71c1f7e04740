import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { DAY_MS, HOUR_MS } from '../../text/time';
import { unlessMissing } from '../errors';
import { isSnapshotName, LATEST, manifestsFolder, objectLister } from './manifest';
import { damagedFolder, isDamage, objectsFolder } from './objects';
import { type CheckoutFolders, endedTurnsFolder, MEGABYTE, type Snapshot, storeOf } from './reference';

export const KEPT_DAYS = 14;
const MAX_AGE_MS = KEPT_DAYS * DAY_MS;
/** On top of what the latest snapshots need. */
const MAX_HISTORY_BYTES = 1000 * MEGABYTE;

interface Expiry {
  now?: number;
  maxBytes?: number;
  /** The snapshots that something can still use. Null if any may be. */
  inUse?: () => Set<Snapshot> | null;
  /** What is younger than this stays, used or not. */
  graceMs?: number;
}

/** Deletes the snapshots that nothing uses, and the oldest by age and total size. */
export async function expireSnapshots(
  checkout: Pick<CheckoutFolders, 'stateFolder'>,
  { now = Date.now(), maxBytes = MAX_HISTORY_BYTES, inUse = () => null, graceMs = HOUR_MS }: Expiry = {},
): Promise<void> {
  const store = storeOf(checkout);
  const ageOf = (snapshot: Snapshot): number => now - Number.parseInt(snapshot, 10);
  const isYoung = (snapshot: Snapshot): boolean => graceMs > 0 && ageOf(snapshot) < graceMs;
  const names = (await namesIn(manifestsFolder(store))).filter(isSnapshotName).sort().reverse();
  const used = names.every(isYoung) ? null : inUse();
  const isWanted = (snapshot: Snapshot): boolean =>
    isYoung(snapshot) || (ageOf(snapshot) <= MAX_AGE_MS && (used?.has(snapshot) ?? true));

  // A checkout's latest snapshot makes its next one quick, so it stays while the project is in use.
  const latest = new Set<Snapshot>();
  for (const path of (await pathsIn(store)).filter((each) => basename(each).startsWith(LATEST))) {
    const snapshot = (await unlessMissing(readFile(path, 'utf8'))) ?? '';
    if (isYoung(snapshot) || (ageOf(snapshot) <= MAX_AGE_MS && names.some(isWanted))) latest.add(snapshot);
    else if (graceMs === 0 || (await isOlder(path, now - graceMs))) await remove(path);
  }

  const objects = await objectFiles(store);
  const objectsOf = objectLister(store);
  const needed = new Set([...latest].flatMap((snapshot) => unlessDamaged(objectsOf, snapshot)));
  let bytes = 0;
  for (const snapshot of names.filter((name) => !latest.has(name))) {
    const own = isWanted(snapshot) ? unlessDamaged(objectsOf, snapshot).filter((hash) => !needed.has(hash)) : [];
    for (const hash of new Set(own)) bytes += await sizeOf(objects.get(hash));
    if (!isWanted(snapshot) || (bytes > maxBytes && !isYoung(snapshot)))
      await remove(join(manifestsFolder(store), snapshot));
    else for (const hash of own) needed.add(hash);
  }
  for (const [name, path] of objects) if (!needed.has(name) && (await isOlder(path, now - graceMs))) await remove(path);

  for (const folder of [damagedFolder(store), endedTurnsFolder(checkout)]) {
    for (const path of await pathsIn(folder)) if (await isOlder(path, now - DAY_MS)) await remove(path);
  }
  // Version 1.1 kept copies of edited files for a day, and version 1.0 a folder for each day.
  await remove(join(store, 'originals'));
  for (const day of await namesIn(store)) {
    const isUnused = used !== null && ![...used].some((name) => name.startsWith(`${day}/`));
    if (/^\d{4}-\d\d-\d\d$/.test(day) && (Date.parse(day) < now - MAX_AGE_MS || (isUnused && graceMs === 0)))
      await remove(join(store, day));
  }
}

/** The bytes of all that a project keeps for undo. */
export async function spaceUsed(checkout: Pick<CheckoutFolders, 'stateFolder'>): Promise<number> {
  const store = storeOf(checkout);
  const entries = (await unlessMissing(readdir(store, { recursive: true, withFileTypes: true }))) ?? [];
  const sizes = await Promise.all(
    entries.map((entry) => (entry.isFile() ? sizeOf(join(entry.parentPath, entry.name)) : 0)),
  );
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** One damaged snapshot must not keep all the others from expiring. */
function unlessDamaged(objectsOf: (snapshot: Snapshot) => string[], snapshot: Snapshot): string[] {
  try {
    return objectsOf(snapshot);
  } catch (error) {
    if (isDamage(error)) return [];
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
  Math.floor((await unlessMissing(stat(path)))?.mtimeMs ?? 0) <= time;
