import { posix } from 'node:path';
import { someOf, unique } from '../../text/lists';
import { compare, type Difference } from './compare';
import { nearestFolder } from './disk';
import { lineCounts } from './line-counts';
import { type Manifest, readManifest } from './manifest';
import { DamagedCopy, readObject } from './objects';
import { pauser } from './pause';
import { type CheckoutFolders, MAX_FILE_BYTES, MEGABYTE, type Snapshot, storeOf } from './reference';
import { commitsBetween } from './reflog';
import type { ChangedFile, Changes } from './schema';

const MAX_COUNTED_BYTES = 2 * MEGABYTE;
const SAME_WRITE_MS = 50;
const NAMES_SHOWN = 3;

/** Without `mindsIgnored`, it does not say which ignored files changed, or may have. */
export async function changesBetween(
  checkout: CheckoutFolders,
  before: Snapshot,
  after: Snapshot,
  { mindsIgnored = true } = {},
): Promise<Changes> {
  const store = storeOf(checkout);
  const [first, second] = [readManifest(store, before), readManifest(store, after)];
  const { differences, unknown } = compare(first, second);
  const deletedAt = deletionClock(checkout.folder, differences, first, second);
  const pause = pauser();
  const files: ChangedFile[] = [];
  for (const difference of differences) {
    const changedAt = difference.after?.ctimeMs ?? deletedAt(difference.path);
    files.push({ ...changedFile(store, difference), changedAt: changedAt && Math.round(changedAt) });
    await pause();
  }

  const notKept = differences.filter(({ before, after }) => before?.hash === null || after?.hash === null);
  const isLarge = ({ before, after }: Difference): boolean =>
    Math.max(before?.size ?? 0, after?.size ?? 0) > MAX_FILE_BYTES;
  const changedUnseen = unknown.filter(({ after }) => !after || after.ctimeMs >= first.takenAt);
  const ignored = mindsIgnored ? [...changedIgnored(first, second), ...pathsOf(changedUnseen)] : [];
  const unwatched =
    files.length + ignored.length > 0 || !mindsIgnored
      ? []
      : [...second.ignored.keys()].filter((path) => path.endsWith('/'));
  const lostRepositories = Object.keys(first.reflogs).filter((folder) => !(folder in second.reflogs));
  const leftOut = [
    naming(
      'A repository was removed, and its history is not kept',
      lostRepositories.map((folder) => `${folder}.git`),
    ),
    naming(`Larger than ${MAX_FILE_BYTES / MEGABYTE} MB, so not kept for undo`, pathsOf(notKept.filter(isLarge))),
    naming('Could not be read', [...pathsOf(notKept.filter((file) => !isLarge(file))), ...second.unseen]),
    naming('Ignored files changed too, and are not kept for undo', ignored),
    naming('Changes inside ignored folders are not seen', unwatched),
  ].flat();
  const usual = unwatched.length > 0 && leftOut.length === 1 && { isLeftOutUsual: true };
  return { files, commits: await commitsBetween(checkout, first, second), leftOut, ...usual };
}

export function changedFile(store: string, { path, before, after }: Difference): Omit<ChangedFile, 'changedAt'> {
  const [old, current] = [before, after].map((entry) => {
    if (!entry) return Buffer.alloc(0);
    try {
      return entry.hash && entry.size <= MAX_COUNTED_BYTES ? readObject(store, entry.hash) : null;
    } catch (error) {
      if (error instanceof DamagedCopy) return null;
      throw error;
    }
  });
  const { added = null, removed = null } = (old && current && lineCounts(old, current)) ?? {};
  const change = !before ? 'added' : !after ? 'deleted' : 'modified';
  return { path, change, added, removed };
}

/** A folder has the time of its latest arrival or departure. That is a deletion's, unless a file there has it too. */
function deletionClock(
  root: string,
  differences: Difference[],
  before: Manifest,
  after: Manifest,
): (path: string) => number | null {
  const written = [...differences.map(({ path, after }) => [path, after?.ctimeMs ?? 0] as const), ...after.ignored]
    .filter(([, at]) => at >= before.takenAt)
    .map(([path, at]) => ({ folder: posix.dirname(path), at }));
  const timesIn = new Map<string, Set<number>>();
  for (const { folder, at } of written) timesIn.set(folder, (timesIn.get(folder) ?? new Set<number>()).add(at));
  const known = new Map<string, number | null>();
  return (path) => {
    const parent = posix.dirname(path);
    if (!known.has(parent)) {
      const { folder, changedAt } = nearestFolder(root, path);
      const isAnothers = [...(timesIn.get(folder) ?? [])].some((at) => Math.abs(at - changedAt) < SAME_WRITE_MS);
      known.set(parent, changedAt < before.takenAt || isAnothers ? null : changedAt);
    }
    return known.get(parent) ?? null;
  };
}

/** A folder's own time tells only of files that were added or removed directly in it. */
function changedIgnored(before: Manifest, after: Manifest): string[] {
  const isHeld = (path: string): boolean => before.files.has(path) || after.files.has(path);
  // Another checkout has no time, and its changes are its own.
  const changed = [...after.ignored]
    .filter(([path, at]) => at !== (before.ignored.get(path) ?? 0))
    .map(([path]) => path);
  const gone = [...before.ignored].filter(([path, at]) => at > 0 && !after.ignored.has(path)).map(([path]) => path);
  return [...changed, ...gone].filter((path) => !isHeld(path));
}

const pathsOf = (differences: Difference[]): string[] => differences.map(({ path }) => path);

export function naming(what: string, paths: string[]): string[] {
  return paths.length > 0 ? [`${what}: ${someOf(unique(paths), NAMES_SHOWN)}.`] : [];
}
