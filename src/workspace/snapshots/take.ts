// A snapshot is a private copy of the bytes, modes and links on disk. It reads only files that changed since the last.
import { existsSync, readFileSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as nextTick } from 'node:timers/promises';
import { count } from '../../text/numbers';
import { hasCode, messageOf } from '../errors';
import { pathInside, realPath } from '../paths';
import { homeFolder, projectRoot, userHome } from '../state-folder';
import { lastReflogLine } from './commits';
import { isUntouched, keepFile, looker } from './disk';
import { holdsRepository, type Listing, listFolder, searchIgnored } from './listing';
import { type Entry, ignoredAs, type Manifest, readManifest, writeManifest } from './manifest';
import { writeWhole } from './objects';
import { type Checkout, MAX_FILE_BYTES, MEGABYTE, type Snapshot, storeOf } from './reference';

interface SnapshotOptions {
  /** The snapshot that this one will be compared with. Its files stay covered even if they are now ignored. */
  since?: Snapshot;
  /** More paths to cover even if they are ignored. */
  paths?: string[];
  /** Picks ignored files to cover. */
  include?: (path: string) => boolean;
  /** What was copied before the abort is not copied again by the next snapshot. */
  signal?: AbortSignal;
}

/** One look at the project. Files that have not changed are already in the manifest, and the others are `unread`. */
interface Survey {
  manifest: Manifest;
  unread: Map<string, Stats>;
}

const MAX_MEGABYTES = { inRepository: 4000, withoutGit: 500 };
const BUSY_MS = 15;

/** Rejects when there can be no snapshot; `snapshotProblem` then gives the sentence to show. */
export async function takeSnapshot(checkout: Checkout, options: SnapshotOptions = {}): Promise<Snapshot> {
  const { folder, env } = checkout;
  refuseUnlessProject(checkout);
  const store = storeOf(checkout);
  const isInRepository = holdsRepository(projectRoot(folder, env));
  const takenAt = Date.now();
  const listing = listFolder(folder, isInRepository, env);
  // It is awaited later, unless an abort comes first.
  listing.catch(() => {});
  const latest = readLatest(store);
  const pause = pauser(options.signal);
  const { manifest, unread } = await survey(checkout, { takenAt, listing, latest, pause }, options);
  refuseIfTooLarge(unread, isInRepository ? MAX_MEGABYTES.inRepository : MAX_MEGABYTES.withoutGit);
  try {
    for (const [path, stats] of unread) {
      const entry = keepFile(store, join(folder, path), stats);
      if (entry) manifest.files.set(path, entry);
      await pause();
    }
  } catch (error) {
    if (options.signal?.aborted) saveAsLatest(store, manifest);
    throw error;
  }
  return saveAsLatest(store, manifest);
}

/** Why there is no snapshot, and what follows from that. */
export function snapshotProblem(error: unknown): string {
  const wasAborted = error instanceof Error && ['AbortError', 'TimeoutError'].includes(error.name);
  const cause = wasAborted
    ? 'the snapshot of the project was not ready in time'
    : hasCode(error, 'ENOSPC')
      ? 'the disk is full'
      : messageOf(error);
  return `Changed files are unknown, and this turn cannot be undone: ${cause}.`;
}

async function survey(
  checkout: Checkout,
  start: { takenAt: number; listing: Promise<Listing>; latest: Manifest | null; pause: Pause },
  { since, paths = [], include }: SnapshotOptions,
): Promise<Survey> {
  const { folder, env } = checkout;
  const { takenAt, latest, pause } = start;
  const manifest: Manifest = {
    takenAt,
    files: new Map(),
    ignored: new Map(),
    searched: [],
    absent: [],
    unseen: [],
    reflogs: {},
    table: latest?.table ?? null,
  };
  const unread = new Map<string, Stats>();
  const lookAt = looker(folder);
  // CI jobs often put PROMPTPILOT_HOME inside the checkout.
  const ours = [homeFolder(env), storeOf(checkout)]
    .flatMap((own) => pathInside(folder, own) || [])
    .map((own) => `${own}/`);
  const isOurs = (path: string): boolean => ours.some((own) => path.startsWith(own));

  function look(path: string): Stats | undefined {
    try {
      const stats = lookAt(path);
      // A name that is not UTF-8 arrives with this character, and then names nothing.
      if (!stats && path.includes('\uFFFD')) manifest.unseen.push(path);
      return stats;
    } catch {
      manifest.unseen.push(path);
      return undefined;
    }
  }

  // The known files are checked while git is still listing.
  const untouched = new Map<string, Entry>();
  let checked = 0;
  for (const [path, entry] of latest?.files ?? []) {
    const stats = look(path);
    if (stats && isUntouched(entry, stats)) untouched.set(path, entry);
    if (++checked % 256 === 0) await pause();
  }

  async function cover(paths: string[]): Promise<void> {
    for (const path of paths) {
      if (isOurs(path)) continue;
      const entry = untouched.get(path);
      if (entry) {
        manifest.files.set(path, entry);
        continue;
      }
      const stats = look(path);
      if (stats?.isFile() || stats?.isSymbolicLink()) unread.set(path, stats);
      else if (stats?.isDirectory() && path && ignoredAs(manifest.ignored, `${path}/`) === null) {
        const nested = join(folder, path);
        await coverListing(`${path}/`, await listFolder(nested, holdsRepository(nested), env));
      }
      await pause();
    }
  }

  async function coverListing(prefix: string, listing: Listing): Promise<void> {
    for (const name of listing.repositories)
      manifest.reflogs[prefix + name] = lastReflogLine(join(folder, prefix, name));
    for (const path of listing.ignored.map((name) => prefix + name)) {
      if (!isOurs(path)) manifest.ignored.set(path, look(path.replace(/\/$/, ''))?.ctimeMs ?? 0);
    }
    await cover(prefix ? listing.paths.map((name) => prefix + name) : listing.paths);
  }

  await coverListing('', await start.listing);
  const named = include ? searchIgnored(folder, [...manifest.ignored.keys()], include) : { paths: [], searched: [] };
  const isCovered = (path: string): boolean => manifest.files.has(path) || unread.has(path);
  const earlier = since ? readManifest(storeOf(checkout), since) : null;
  const wanted = [...named.paths, ...paths, ...(earlier?.files.keys() ?? []), ...(earlier?.absent ?? [])];
  const extra = wanted.filter((path) => !isCovered(path) && ignoredAs(manifest.ignored, path) !== null);
  await cover(extra);
  manifest.searched = named.searched;
  manifest.absent = [...new Set(extra.filter((path) => !isCovered(path)))];
  return { manifest, unread };
}

function refuseUnlessProject({ folder, env }: Checkout): void {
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

type Pause = () => Promise<void> | undefined;

/** Gives a function that lets other work run now and then, so that the editor stays responsive, and sees an abort. */
function pauser(signal: AbortSignal | undefined): Pause {
  let busySince = Date.now();
  return () => {
    signal?.throwIfAborted();
    if (Date.now() - busySince < BUSY_MS) return undefined;
    return nextTick().then(() => {
      busySince = Date.now();
    });
  };
}

function readLatest(store: string): Manifest | null {
  try {
    return readManifest(store, readFileSync(join(store, 'latest'), 'utf8'));
  } catch {
    // It only saves time: without it every file is read.
    return null;
  }
}

function saveAsLatest(store: string, manifest: Manifest): Snapshot {
  const snapshot = writeManifest(store, manifest);
  writeWhole(join(store, 'latest'), snapshot);
  return snapshot;
}
