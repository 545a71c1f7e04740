// The hook loads this file on every shell call, so it imports nothing that is slow to start.
import { appendFileSync, closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { maskStored } from '../../workspace/known-secrets';
import type { SharedSettings } from '../../workspace/shared-settings';
import { makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';
import { forTheLog } from './clip';
import type { TelemetryEvent } from './events';
import { dayFileName, FORMAT_VERSION, logFolder, removeExpiredDays } from './files';

/** An event as its writer supplies it; the log adds the format version and the time. */
export type Unstamped<Event extends TelemetryEvent> = Event extends unknown ? Omit<Event, 'v' | 'at'> : never;

export function newEventId(): string {
  return `${Date.now().toString(36)}-${Math.floor(Math.random() * 2 ** 48).toString(36)}`;
}

export function timeOfEventId(id: string): number {
  return Number.parseInt(id, 36);
}

/** Does nothing when telemetry is off. Throws if the log cannot be written. */
export function appendEvent(
  stateFolder: string,
  settings: Pick<SharedSettings, 'telemetry' | 'retentionDays'>,
  event: Unstamped<TelemetryEvent>,
): void {
  if (!settings.telemetry) return;
  const at = new Date().toISOString();
  const line = JSON.stringify({ v: FORMAT_VERSION, at, ...maskStored(stateFolder, event) }, (_, value: unknown) =>
    typeof value === 'string' ? forTheLog(value) : value,
  );
  const file = openSync(join(makePrivateFolder(logFolder(stateFolder)), dayFileName(at)), 'a+', OWNER_ONLY_FILE);
  try {
    const { size } = fstatSync(file);
    // One write in append mode, which the system does not interleave with another writer's.
    appendFileSync(file, endsInTornLine(file, size) ? `\n${line}\n` : `${line}\n`);
    if (size === 0) removeExpiredDays(stateFolder, settings.retentionDays);
  } finally {
    closeSync(file);
  }
}

function endsInTornLine(file: number, size: number): boolean {
  if (size === 0) return false;
  const last = Buffer.alloc(1);
  readSync(file, last, 0, 1, size - 1);
  return last.toString() !== '\n';
}
