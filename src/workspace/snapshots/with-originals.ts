import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../errors';
import { ignoredAs, readManifest, writeManifest } from './manifest';
import { writeObject } from './objects';
import { type Original, originalsOf } from './originals';
import { type CheckoutFolders, type Snapshot, storeOf } from './reference';

/** The snapshot from before a turn, with the ignored files that `keepOriginal` copied during it. */
export async function withOriginals(checkout: CheckoutFolders, before: Snapshot, key: string): Promise<Snapshot> {
  const folder = originalsOf(checkout.stateFolder, key);
  const notes = ((await unlessMissing(readdir(folder))) ?? []).filter((name) => name.endsWith('.json'));
  if (notes.length === 0) return before;
  const store = storeOf(checkout);
  const manifest = readManifest(store, before);
  const { files, ignored, absent } = manifest;
  const known = files.size + absent.length;
  for (const note of notes) {
    const text = await readFile(join(folder, note), 'utf8');
    // A hook that was killed, or met a full disk, leaves an empty note.
    if (!text) continue;
    const { path, mode }: Original = JSON.parse(text);
    if (files.has(path) || absent.includes(path)) continue;
    if (mode === null || ignoredAs(ignored, path) === null) {
      absent.push(path);
    } else {
      const content = await readFile(join(folder, note.replace(/\.json$/, '')));
      files.set(path, {
        hash: writeObject(store, content),
        mode,
        size: content.length,
        mtimeMs: 0,
        ctimeMs: 0,
        ino: null,
      });
    }
  }
  return files.size + absent.length === known ? before : writeManifest(store, manifest);
}
