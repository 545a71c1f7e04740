// What one snapshot holds. On disk it is a table of all files, which many snapshots share, and its own differences.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { hasCode, unlessFailing } from '../errors';
import { fingerprint } from '../state-folder';
import { readObject, writeObject, writeWhole } from './objects';
import type { Snapshot } from './reference';

/** A file or a link. */
export interface Entry {
  /** Null when the content is not kept: the file is too large or cannot be read. */
  hash: string | null;
  /** Type and permissions, as `stat` gives them. */
  mode: number;
  size: number;
  mtimeMs: number;
  ctimeMs: number;
  /** Null if the file was so fresh that another write could leave the same times. It is then read again. */
  ino: number | null;
}

export interface Manifest {
  takenAt: number;
  files: Map<string, Entry>;
  /** What was there and is not held, with its time of change. Folders end in a slash. */
  ignored: Map<string, number>;
  /** Ignored folders that were searched to the end for files that a constraint names. */
  searched: string[];
  /** Ignored paths at which there is known to be no file. */
  absent: string[];
  /** Paths that could not be looked at. */
  unseen: string[];
  /** The last line of each repository's reflog, by the repository's folder. */
  reflogs: Record<string, string>;
  /** The commits in the stash. */
  stashes?: string[];
  /** The state of git's files when the reflog and the stash were read. */
  reflogStamp?: string;
  /** The id of the checkout that a whole snapshot is of. */
  checkout?: string;
  /** Paths that were looked at too late, and stand here as an earlier snapshot had them. */
  guessed?: string[];
  /** For a snapshot of some files or folders only: those. */
  only?: Set<string>;
  /** The hash of the shared table that it was read from, which the next snapshot can share too. */
  table: string | null;
}

type Row = [
  path: string,
  hash: string | null,
  mode: number,
  size: number,
  mtime: number,
  ctime: number,
  ino: number | null,
];

interface Stored extends Omit<Manifest, 'files' | 'ignored' | 'only' | 'table'> {
  v: 1;
  count?: number;
  only?: string[];
  table: string;
  changed: Row[];
  removed: string[];
  ignored: [string, number][];
}

const MAX_DIFFERENCES = 300;
export const SNAPSHOT_GONE = 'the snapshot has expired or was deleted';

export const isSnapshotName = (name: string): boolean => /^\d+-[a-z\d]+$/.test(name);
export const manifestsFolder = (store: string): string => join(store, 'manifests');
export const LATEST = 'latest';
/** Holds the name of the checkout's latest whole snapshot. */
export const latestFile = (store: string, checkoutId: string): string =>
  join(store, checkoutId ? `${LATEST}-${fingerprint(checkoutId)}` : LATEST);

export function partialManifest(takenAt: number): Manifest & { only: Set<string> } {
  const empty = { searched: [], absent: [], unseen: [], reflogs: {}, table: null };
  return { takenAt, files: new Map(), ignored: new Map(), only: new Set(), ...empty };
}

/** A snapshot of these files alone. */
export function writeFiles(store: string, takenAt: number, files: [string, Entry | undefined][]): Snapshot {
  const manifest = partialManifest(takenAt);
  for (const [path, entry] of files) setEntry(manifest, path, entry);
  return writeManifest(store, manifest, Date.now());
}

/** Without an entry, the snapshot then knows that there is no such file. */
export function setEntry(manifest: Manifest, path: string, entry: Entry | undefined): void {
  if (entry) {
    manifest.files.set(path, entry);
    return;
  }
  manifest.files.delete(path);
  if (manifest.only) manifest.only.add(path);
  else if (!covers(manifest, path)) manifest.absent.push(path);
}

/** Whether the snapshot either holds the file or knows that there was none. */
export function covers({ files, absent, ignored, unseen, only }: Manifest, path: string): boolean {
  if (files.has(path)) return true;
  if (only) return isWithin(only, path);
  return !unseen.includes(path) && (ignoredAs(ignored, path) === null || absent.includes(path));
}

/** Whether the path is one of these, or lies in one. The empty path is the whole checkout. */
export function isWithin(paths: ReadonlySet<string>, path: string): boolean {
  return paths.has(path) || paths.has('') || foldersAbove(path).some((folder) => paths.has(folder));
}

/** `datedAt` is its place among the others, and the time from which it ages. */
export function writeManifest(store: string, manifest: Manifest, datedAt = manifest.takenAt): Snapshot {
  const { files, ignored, only, ...rest } = manifest;
  const stored: Stored = {
    ...rest,
    ...differences(store, manifest),
    ignored: [...ignored],
    only: only && [...only],
    count: files.size,
    v: 1,
  };
  const snapshot = `${datedAt}-${Math.floor(Math.random() * 2 ** 47).toString(36)}`;
  writeWhole(join(manifestsFolder(store), snapshot), deflateSync(JSON.stringify(stored)));
  return snapshot;
}

export function readManifest(store: string, snapshot: Snapshot): Manifest {
  try {
    const { v, count, changed, removed, ignored, only, ...rest } = readStored(store, snapshot);
    const files = new Map(readTable(store, rest.table));
    for (const row of changed) files.set(row[0], entryOf(row));
    for (const path of removed) files.delete(path);
    return { ...rest, files, ignored: new Map(ignored), only: only && new Set(only) };
  } catch (error) {
    throw hasCode(error, 'ENOENT') ? new Error(SNAPSHOT_GONE, { cause: error }) : error;
  }
}

/** Without reading its table. Null if the snapshot is gone, or does not say. */
export function fileCountOf(store: string, snapshot: Snapshot): number | null {
  return unlessFailing(() => readStored(store, snapshot).count) ?? null;
}

/** Gives a function that lists the objects that a snapshot needs, without repeating those of a shared table. */
export function objectLister(store: string): (snapshot: Snapshot) => string[] {
  const unlisted = new Map<string, [string, Entry][]>();
  return (snapshot) => {
    const { table, changed, removed } = readStored(store, snapshot);
    const replaced = new Set([...removed, ...changed.map(([path]) => path)]);
    const shared = unlisted.get(table) ?? [...readTable(store, table)];
    unlisted.set(
      table,
      shared.filter(([path]) => replaced.has(path)),
    );
    const entries = [...shared.flatMap(([path, entry]) => (replaced.has(path) ? [] : entry)), ...changed.map(entryOf)];
    return [table, ...entries.flatMap(({ hash }) => hash ?? [])];
  };
}

/** The ignored file or folder that covers a path. */
export function ignoredAs(ignored: Pick<ReadonlySet<string>, 'has'>, path: string): string | null {
  if (ignored.has(path)) return path;
  return (
    foldersAbove(path)
      .map((folder) => `${folder}/`)
      .find((folder) => ignored.has(folder)) ?? null
  );
}

/** Outermost first. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Whether both are missing, or have the same content and mode. */
export function isSame(first: Entry | undefined, second: Entry | undefined): boolean {
  if (!first || !second) return first === second;
  if (first.mode !== second.mode || first.size !== second.size) return false;
  return first.hash && second.hash ? first.hash === second.hash : first.mtimeMs === second.mtimeMs;
}

function readStored(store: string, snapshot: Snapshot): Stored {
  if (!isSnapshotName(snapshot)) throw new Error(SNAPSHOT_GONE);
  const stored: Stored = JSON.parse(inflateSync(readFileSync(join(manifestsFolder(store), snapshot))).toString());
  if (stored.v !== 1) throw new Error('the snapshot was taken by a newer PromptPilot');
  return stored;
}

function differences(store: string, { files, table, only }: Manifest): Pick<Stored, 'table' | 'changed' | 'removed'> {
  if (only) return { table: '', changed: Array.from(files, rowOf), removed: [] };
  if (table) {
    const shared = readTable(store, table);
    const changed: Row[] = [];
    const removed: string[] = [];
    for (const [path, entry] of files) if (shared.get(path) !== entry) changed.push(rowOf([path, entry]));
    const added = changed.filter(([path]) => !shared.has(path)).length;
    if (files.size - added < shared.size) for (const path of shared.keys()) if (!files.has(path)) removed.push(path);
    if (changed.length + removed.length <= MAX_DIFFERENCES) return { table, changed, removed };
  }
  return { table: writeObject(store, Buffer.from(JSON.stringify(Array.from(files, rowOf)))), changed: [], removed: [] };
}

/** Opening a turn's diff reads the same table twice for each file. */
let lastTable: { store: string; hash: string; files: ReadonlyMap<string, Entry> } | undefined;

function readTable(store: string, hash: string): ReadonlyMap<string, Entry> {
  if (hash === '') return new Map();
  if (lastTable?.hash !== hash || lastTable.store !== store) {
    const files = new Map<string, Entry>();
    for (const row of JSON.parse(readObject(store, hash).toString()) as Row[]) files.set(row[0], entryOf(row));
    lastTable = { store, hash, files };
  }
  return lastTable.files;
}

const entryOf = (row: Row): Entry => ({
  hash: row[1],
  mode: row[2],
  size: row[3],
  mtimeMs: row[4],
  ctimeMs: row[5],
  ino: row[6],
});
const rowOf = ([path, { hash, mode, size, mtimeMs, ctimeMs, ino }]: [string, Entry]): Row => [
  path,
  hash,
  mode,
  size,
  mtimeMs,
  ctimeMs,
  ino,
];
