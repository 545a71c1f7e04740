// Contents, compressed and named by their hash, so that each is kept once for all snapshots of a project.
// The calls are synchronous because a first snapshot makes several for each file, and promises would double its time.
import { createHash } from 'node:crypto';
import { readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { hasCode } from '../errors';
import { makePrivateFolder, OWNER_ONLY_FILE } from '../state-folder';

const DISK_BLOCK_BYTES = 4096;

export const hashOf = (content: Buffer): string => createHash('sha256').update(content).digest('hex').slice(0, 32);
export const objectsFolder = (store: string): string => join(store, 'objects');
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

/** Throws if the object is missing or damaged: the compressed form carries a checksum. */
export function readObject(store: string, hash: string): Buffer {
  const stored = readFileSync(objectPath(store, hash));
  return inflateSync(stored, { chunkSize: 4 * stored.length + DISK_BLOCK_BYTES });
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
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
