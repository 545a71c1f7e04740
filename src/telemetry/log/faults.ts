// The hook must stay silent, so it leaves its faults here for the doctor.

import { appendFileSync, existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { oneLine } from '../../text/clip';
import { maskStored } from '../../workspace/known-secrets';
import { makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';

const MAX_FILE_BYTES = 64 * 1024;
const MAX_MESSAGE_CHARACTERS = 500;
const ROW = /^(\d{4}-\d\d-\d\dT[\d:.]+Z) (.+)$/gm;

interface Fault {
  at: Date;
  message: string;
}

/** One line of plain text for each fault, so that people can read it too. The name carries the format version. */
export function faultLog(stateFolder: string): string {
  return join(stateFolder, 'hook-faults.v1.log');
}

export function logFault(stateFolder: string, message: string): void {
  const path = faultLog(makePrivateFolder(stateFolder));
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES) renameSync(path, `${path}.old`);
  const line = oneLine(maskStored(stateFolder, message), MAX_MESSAGE_CHARACTERS);
  appendFileSync(path, `${new Date().toISOString()} ${line}\n`, { mode: OWNER_ONLY_FILE });
}

/** Oldest first. */
export function faultsSince(stateFolder: string, since: Date): Fault[] {
  const path = faultLog(stateFolder);
  if (!existsSync(path)) return [];
  return [...readFileSync(path, 'utf8').matchAll(ROW)]
    .map(([, at = '', message = '']) => ({ at: new Date(at), message }))
    .filter(({ at }) => at >= since);
}
