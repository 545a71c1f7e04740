// The log is one file per UTC day, so expiry deletes whole files and never rewrites one that a writer may hold.

import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS } from '../../text/time';

export const FORMAT_VERSION = 1;

const DAY_FILE = /^(\d{4}-\d\d-\d\d)\.v(\d+)\.jsonl$/;

/** After so long a silence the clock may be wrong, and it has to hold for a week before anything is deleted by it. */
const LEAP_MS = 90 * DAY_MS;
const PROBATION_MS = 7 * DAY_MS;

export interface DayFile {
  path: string;
  /** When its day ends, in milliseconds since 1970. */
  endsAt: number;
  /** Written in a later format, so neither read nor expired. */
  newer: boolean;
}

export function logFolder(stateFolder: string): string {
  return join(stateFolder, 'telemetry');
}

export function dayFileName(at: string): string {
  return `${at.slice(0, 10)}.v${FORMAT_VERSION}.jsonl`;
}

/** Oldest first. */
export function dayFiles(stateFolder: string): DayFile[] {
  const folder = logFolder(stateFolder);
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .sort()
    .flatMap((name) => {
      const [, day, version] = DAY_FILE.exec(name) ?? [];
      if (!day) return [];
      return { path: join(folder, name), endsAt: Date.parse(day) + DAY_MS, newer: Number(version) > FORMAT_VERSION };
    });
}

/** Today's file is never expired, whatever the setting. */
export function isExpired(file: DayFile, retentionDays: number, now = Date.now()): boolean {
  return !file.newer && file.endsAt + Math.max(retentionDays, 0) * DAY_MS < now;
}

export function removeExpiredDays(stateFolder: string, retentionDays: number): void {
  const files = dayFiles(stateFolder);
  const now = trustedTime(files);
  for (const file of files) {
    if (isExpired(file, retentionDays, now)) rmSync(file.path, { force: true });
  }
}

/** The clock's time or, if it has lately leapt far ahead, the last write before the leap. */
function trustedTime(files: DayFile[]): number {
  const now = Date.now();
  const writes = files.flatMap(({ path }) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? []);
  const lastSettled = Math.max(...writes.filter((time) => time < now - PROBATION_MS));
  return Number.isFinite(lastSettled) && now - lastSettled > LEAP_MS ? lastSettled : now;
}
