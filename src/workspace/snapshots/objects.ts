// Contents, compressed and named by their hash, so that each is kept once for all snapshots of a project.
// The calls are synchronous because a first snapshot makes several for each file, and promises would double its time.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { hasCode } from '../errors';
import { renameWhenFreeSync } from '../rename';
import { makePrivateFolder, OWNER_ONLY_FILE } from '../state-folder';

const DISK_BLOCK_BYTES = 4096;

export const hashOf = (content: Buffer): string => createHash('sha256').update(content).digest('hex').slice(0, 32);
export const objectsFolder = (store: string): string => join(store, 'objects');
/** Holds an empty file for each object that was found damaged. */
export const damagedFolder = (store: string): string => join(store, 'damaged');
export const objectPath = (store: string, hash: string): string => join(objectsFolder(store), hash.slice(0, 1), hash);

export function writeObject(store: string, content: Buffer): string {
  const hash = hashOf(content);
  const path = objectPath(store, hash);
  try {
    // Expiry spares what was touched lately, since a snapshot that is still being taken may need it.
    utimesSync(path, new Date(), new Date());
  } catch {
    writeWhole(path, deflateSync(content, { level: content.length < DISK_BLOCK_BYTES ? 0 : 1 }));
  }
  return hash;
}

export class DamagedCopy extends Error {}

/** Throws if the object is missing or damaged: the compressed form carries a checksum. It can then be written anew. */
export function readObject(store: string, hash: string): Buffer {
  try {
    const stored = readFileSync(objectPath(store, hash));
    return inflateSync(stored, { chunkSize: 4 * stored.length + DISK_BLOCK_BYTES });
  } catch (error) {
    if (!isDamage(error)) throw error;
    rmSync(objectPath(store, hash), { force: true });
    if (existsSync(store)) writeWhole(join(damagedFolder(store), hash), '');
    throw new DamagedCopy('its snapshot is damaged', { cause: error });
  }
}

export function isReadable(store: string, hash: string): boolean {
  try {
    readObject(store, hash);
    return true;
  } catch (error) {
    if (error instanceof DamagedCopy) return false;
    throw error;
  }
}

/** The objects that were found damaged, and have not been written again. */
export function lostObjects(store: string): Set<string> {
  const hashes = existsSync(damagedFolder(store)) ? readdirSync(damagedFolder(store)) : [];
  return new Set(hashes.filter((hash) => !existsSync(objectPath(store, hash))));
}

export function isDamage(error: unknown): boolean {
  return (
    error instanceof DamagedCopy ||
    ['ENOENT', 'Z_DATA_ERROR', 'Z_BUF_ERROR', 'Z_NEED_DICT'].some((code) => hasCode(error, code))
  );
}

/** Other processes see the whole file or none of it. */
export function writeWhole(path: string, content: Buffer | string): void {
  const draft = `${path}.${Math.floor(Math.random() * 2 ** 47)}`;
  const write = (): void => writeFileSync(draft, content, { mode: OWNER_ONLY_FILE });
  try {
    try {
      write();
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) throw error;
      makePrivateFolder(dirname(path));
      write();
    }
    renameWhenFreeSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
