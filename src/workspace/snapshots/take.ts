// A snapshot is a private copy of the bytes, modes and links on disk. It reads only files that changed since the last.
import { once } from 'node:events';
import { existsSync, readFileSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { count } from '../../text/numbers';
import { checkoutAt, MAIN_CHECKOUT, textOf } from '../checkouts';
import { isDiskFull, messageOf } from '../errors';
import { pathInside, realPath } from '../paths';
import { projectRoot, userHome } from '../state-folder';
import { keepFile } from './disk';
import { holdsRepository, listFolder } from './listing';
import { fileCountOf, latestFile, type Manifest, readManifest, writeManifest } from './manifest';
import { writeWhole } from './objects';
import { pauser } from './pause';
import { type CheckoutFolders, MAX_FILE_BYTES, MEGABYTE, type Snapshot, storeOf } from './reference';
import { type Coverage, survey } from './survey';

interface SnapshotOptions extends Coverage {
  /** What was copied before the abort is not written again by the next snapshot. */
  signal?: AbortSignal;
}

export const NOT_READY = 'the snapshot of the project was not ready in time';
const MAX_FILES_OF_SMALL = 10_000;
const MAX_MEGABYTES = { inRepository: 4000, withoutGit: 500 };

/** Rejects when there can be no snapshot; `snapshotProblem` then gives the cause. */
export async function takeSnapshot(checkout: CheckoutFolders, options: SnapshotOptions = {}): Promise<Snapshot> {
  const { folder, env } = checkout;
  refuseUnlessProject(checkout);
  const store = storeOf(checkout);
  const isRepository = isInRepository(checkout);
  const id = checkoutIdOf(checkout);
  const takenAt = Date.now();
  const listing = listFolder(folder, isRepository, env);
  // It is awaited later, unless an abort comes first.
  listing.catch(() => {});
  const latest = readLatest(store, id);
  const pause = pauser(options.signal);
  const { manifest, unread } = await survey(checkout, { takenAt, listing, latest, pause }, options);
  refuseIfTooLarge(unread, isRepository ? MAX_MEGABYTES.inRepository : MAX_MEGABYTES.withoutGit);
  for (const [path, stats] of unread) {
    const entry = keepFile(store, join(folder, path), stats);
    if (entry) manifest.files.set(path, entry);
    await pause();
  }
  const snapshot = writeManifest(store, { ...manifest, checkout: id });
  writeWhole(latestFile(store, id), snapshot);
  return snapshot;
}

/** Whether the next snapshot still has to copy the project. */
export function isFirstSnapshot(checkout: CheckoutFolders): boolean {
  return !existsSync(latestFile(storeOf(checkout), checkoutIdOf(checkout)));
}

/** Whether another snapshot is known to be quick, and to need little memory. */
export function isSmall(checkout: CheckoutFolders): boolean {
  const store = storeOf(checkout);
  const latest = textOf(latestFile(store, checkoutIdOf(checkout)));
  return latest !== null && (fileCountOf(store, latest) ?? Number.POSITIVE_INFINITY) <= MAX_FILES_OF_SMALL;
}

export const checkoutIdOf = ({ folder }: CheckoutFolders): string => checkoutAt(folder, folder)?.id ?? MAIN_CHECKOUT;
export const isInRepository = ({ folder, env }: CheckoutFolders): boolean => holdsRepository(projectRoot(folder, env));

/** The signal alone is not enough: a snapshot does not look at it while git lists the files. */
export function within<Result>(milliseconds: number, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const signal = AbortSignal.timeout(milliseconds);
  return Promise.race([work(signal), once(signal, 'abort').then(() => Promise.reject(signal.reason))]);
}

/** Why there is no snapshot. */
export function snapshotProblem(error: unknown): string {
  const wasAborted = error instanceof Error && ['AbortError', 'TimeoutError'].includes(error.name);
  return wasAborted ? NOT_READY : isDiskFull(error) ? 'the disk is full' : messageOf(error);
}

function refuseUnlessProject({ folder, env }: CheckoutFolders): void {
  if (!existsSync(folder)) throw new Error(`the folder ${folder} no longer exists`);
  const root = realPath(folder);
  const home = userHome(env);
  if (dirname(root) === root || (existsSync(home) && pathInside(root, realPath(home)) !== null)) {
    throw new Error('snapshots are never taken of a home or root folder. Work in a project folder');
  }
}

function refuseIfTooLarge(unread: Map<string, Stats>, megabytes: number): void {
  const bytes = [...unread.values()].reduce((sum, { size }) => sum + (size > MAX_FILE_BYTES ? 0 : size), 0);
  if (bytes > megabytes * MEGABYTE) {
    throw new Error(`there is more than ${count(megabytes)} MB to copy. Add large folders to .gitignore`);
  }
}

function readLatest(store: string, checkoutId: string): Manifest | null {
  try {
    return readManifest(store, readFileSync(latestFile(store, checkoutId), 'utf8'));
  } catch {
    // It only saves time: without it every file is read.
    return null;
  }
}
