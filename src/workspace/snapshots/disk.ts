// Looking at a project's files without ever following a link.
import { constants, lstatSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { hasCode } from '../errors';
import { type Entry, foldersAbove } from './manifest';
import { writeObject } from './objects';
import { MAX_FILE_BYTES } from './reference';
import { speller } from './spelling';

/** How long after a write another one may still get the same time: a clock tick, or two seconds on FAT. */
const sameTimeMs = (stats: Stats): number => (stats.ctimeMs % 1000 === 0 ? 2000 : 20);
const UNLESS_MISSING = { throwIfNoEntry: false };

export const isLink = ({ mode }: Pick<Entry, 'mode'>): boolean => (mode & constants.S_IFMT) === constants.S_IFLNK;

/**
 * Gives a function that finds nothing at a path that is spelled in another case, or leads through a link or into `.git`.
 * Only a path's start may climb out of the folder, as that of a file in another checkout does.
 */
export function looker(root: string, spell = speller(root)): (path: string) => Stats | undefined {
  const realFolders = new Map([['', true]]);

  function isRealFolder(path: string): boolean {
    const isReal =
      realFolders.get(path) ??
      (/^(?:\.\.\/)*\.\.$/.test(path) ||
        (!/(?:^|[/\\])\.(?:\.|git)(?:\\|$)/i.test(path) && look(path)?.isDirectory() === true));
    realFolders.set(path, isReal);
    return isReal;
  }

  function look(path: string): Stats | undefined {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf('/')));
    return isRealFolder(folder) && spell(path) === path ? lstatSync(`${root}/${path}`, UNLESS_MISSING) : undefined;
  }

  return look;
}

/** The nearest folder above this path that still exists, and when a file last came or went in it. */
export function nearestFolder(root: string, path: string): { folder: string; changedAt: number } {
  const look = looker(root);
  const folder = foldersAbove(path).findLast((each) => look(each)?.isDirectory()) ?? '.';
  return { folder, changedAt: look(folder)?.mtimeMs ?? 0 };
}

export function isUntouched(entry: Entry, stats: Stats): boolean {
  const { ino, ctimeMs, mtimeMs, size, mode } = stats;
  return (
    entry.ino === ino &&
    entry.ctimeMs === Math.trunc(ctimeMs) &&
    entry.mtimeMs === Math.trunc(mtimeMs) &&
    entry.size === size &&
    entry.mode === mode
  );
}

/** A file's bytes, or where a link points. */
export function readContent(path: string, stats: Pick<Entry, 'mode'>): Buffer {
  return isLink(stats) ? readlinkSync(path, 'buffer') : readFileSync(path);
}

/** Stores a file's content. Null if the file has gone meanwhile. */
export function keepFile(store: string, path: string, stats: Stats): Entry | null {
  const { mode, size } = stats;
  // Whole milliseconds are much quicker to read back.
  const [mtimeMs, ctimeMs] = [Math.trunc(stats.mtimeMs), Math.trunc(stats.ctimeMs)];
  const ino = Date.now() - ctimeMs > sameTimeMs(stats) ? stats.ino : null;
  const entry: Entry = { hash: null, mode, size, mtimeMs, ctimeMs, ino };
  if (size > MAX_FILE_BYTES) return entry;
  let content: Buffer;
  try {
    content = readContent(path, stats);
  } catch (error) {
    return hasCode(error, 'ENOENT') ? null : { ...entry, ino: null };
  }
  return { ...entry, size: content.length, hash: writeObject(store, content) };
}
