import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { hasCode } from './errors';
import { renameWhenFreeSync } from './rename';

export const OWNER_ONLY_FILE = 0o600;
export const OWNER_ONLY_FOLDER = 0o700;

export function makePrivateFolder(path: string): string {
  try {
    mkdirSync(path, { recursive: true, mode: OWNER_ONLY_FOLDER });
  } catch (error) {
    // Node reports a full or read-only disk as "no such file or directory" here.
    if (!hasCode(error, 'ENOENT')) throw error;
    throw new Error(`cannot create ${path}; the disk may be full or read-only`, { cause: error });
  }
  return path;
}

/** For the hooks' synchronous code. Other processes see the whole file or none of it. */
export function writePrivateFile(path: string, text: string): void {
  const draft = `${path}.${process.pid}`;
  makePrivateFolder(dirname(path));
  writeFileSync(draft, text, { mode: OWNER_ONLY_FILE, flush: true });
  renameWhenFreeSync(draft, path);
}
