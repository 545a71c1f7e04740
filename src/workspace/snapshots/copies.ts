// A snapshot of some paths only, whether or not they are ignored. The hooks load this, so it starts no git.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { keepFile, looker } from './disk';
import { type Entry, type Manifest, partialManifest } from './manifest';
import { isReadable } from './objects';
import { pauser } from './pause';
import { type CheckoutFolders, MEGABYTE, storeOf } from './reference';
import { composed } from './spelling';

/** For all the folders of one call. What lies past it, such as `node_modules`, is not covered. */
const FOLDER_ROOM = { entries: 500, bytes: 50 * MEGABYTE };

/** With `withFolders`, a folder stands for all that is in it. */
export async function copyFiles(
  checkout: CheckoutFolders,
  paths: string[],
  { withFolders = false } = {},
): Promise<Manifest> {
  const store = storeOf(checkout);
  const manifest = partialManifest(Date.now());
  const look = looker(checkout.folder);
  const pause = pauser();
  const room = { ...FOLDER_ROOM };

  function filesAt(path: string): string[] {
    const stats = look(path);
    if (!stats?.isDirectory()) return stats?.isFile() || stats?.isSymbolicLink() ? [path] : [];
    if (!withFolders) return [];
    return readdirSync(join(checkout.folder, path))
      .map(composed)
      .flatMap((name) => {
        const inner = path ? `${path}/${name}` : name;
        room.bytes -= look(inner)?.size ?? 0;
        if (name === '.git' || --room.entries < 0 || room.bytes < 0) throw new RangeError('The folder is too large.');
        return filesAt(inner);
      });
  }

  function copy(path: string): Entry | null {
    const stats = look(path);
    return stats ? keepFile(store, join(checkout.folder, path), stats) : null;
  }

  for (const path of paths) {
    let files: string[];
    try {
      files = filesAt(path);
    } catch {
      continue;
    }
    for (const file of files) {
      let entry = copy(file);
      // An earlier copy of the same content may be damaged. Reading it clears it away.
      if (entry?.hash && !isReadable(store, entry.hash)) entry = copy(file);
      if (entry) manifest.files.set(file, entry);
      await pause();
    }
    manifest.only.add(path);
  }
  return manifest;
}
