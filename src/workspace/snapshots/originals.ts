// A snapshot leaves ignored files out, so the hook keeps a copy of each file just before an edit tool first touches it.
// The hook loads this file on every such call, so it imports nothing that is slow to start.
import { copyFileSync, existsSync, lstatSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { pathInside, realPath } from '../paths';
import { fingerprint, makePrivateFolder, OWNER_ONLY_FILE } from '../state-folder';
import { MAX_FILE_BYTES, storeOf } from './reference';

/** Stored as `<name>.json`, beside the copy `<name>`. */
export interface Original {
  path: string;
  /** Null if there was no file. */
  mode: number | null;
}

export const originalsFolder = (stateFolder: string): string => join(storeOf({ stateFolder }), 'originals');
export const originalsOf = (stateFolder: string, key: string): string =>
  join(originalsFolder(stateFolder), fingerprint(key));

/** `key` names the turn. The first call for a path counts. Never throws. */
export function keepOriginal(stateFolder: string, root: string, key: string, path: string): void {
  try {
    const target = throughLinks(resolve(root, path));
    const inside = pathInside(realPath(root), target);
    if (!inside) return;
    const copy = join(makePrivateFolder(originalsOf(stateFolder, key)), fingerprint(inside));
    if (existsSync(`${copy}.json`)) return;
    const stats = lstatSync(target, { throwIfNoEntry: false });
    if (stats && (!stats.isFile() || stats.size > MAX_FILE_BYTES)) return;
    if (stats) copyFileSync(target, copy);
    const original: Original = { path: inside, mode: stats?.mode ?? null };
    writeFileSync(`${copy}.json`, JSON.stringify(original), { mode: OWNER_ONLY_FILE });
  } catch {
    // The edit must go ahead. The file then counts as ignored, and the turn says that those are not covered.
  }
}

/** Whether an edit tool of this turn touched the file. */
export function hasOriginal(stateFolder: string, key: string, path: string): boolean {
  return existsSync(join(originalsOf(stateFolder, key), `${fingerprint(path)}.json`));
}

function throughLinks(path: string): string {
  return existsSync(path) || dirname(path) === path
    ? realPath(path)
    : join(throughLinks(dirname(path)), basename(path));
}
