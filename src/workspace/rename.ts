// Windows refuses a rename while a reader, an indexer or a virus scanner has either file open.
import { renameSync } from 'node:fs';
import { hasCode } from './errors';

const IN_USE_CODES = ['EPERM', 'EACCES', 'EBUSY'];
const PATIENCE_MS = 5000;
const PAUSE_MS = 20;

export async function renameWhenFree(from: string, to: string): Promise<void> {
  for (const since = Date.now(); ; await new Promise((resolve) => setTimeout(resolve, PAUSE_MS))) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (!mayPass(error, since)) throw error;
    }
  }
}

export function renameWhenFreeSync(from: string, to: string): void {
  for (const since = Date.now(); ; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS)) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (!mayPass(error, since)) throw error;
    }
  }
}

function mayPass(error: unknown, since: number): boolean {
  const isInUse = process.platform === 'win32' && IN_USE_CODES.some((code) => hasCode(error, code));
  return isInUse && Date.now() - since < PATIENCE_MS;
}
