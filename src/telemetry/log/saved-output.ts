// The original of each shortened output, for the agent to go back to.

import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS } from '../../text/time';
import { makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';

/** Originals are not redacted, so they go sooner than the log does. */
const MAX_DAYS = 7;
const MAX_FOLDER_BYTES = 200 * 2 ** 20;
const LARGE_OUTPUT_BYTES = 2 ** 20;
const PRUNE_INTERVAL_MS = 10 * 60_000;
const PRUNED_STAMP = '.pruned';
const COPY_NOTE = '.copy';
const ID = /^[0-9a-z]+-[0-9a-z]+$/;

export function savedOutputFolder(stateFolder: string): string {
  return join(stateFolder, 'outputs');
}

/** Either file may have expired. Throws if `id` is not an event id, so that it cannot name another file. */
export function savedOutputPaths(stateFolder: string, id: string): { raw: string; sent: string } {
  if (!ID.test(id)) throw new Error(`"${id}" is not the id of a saved output.`);
  const folder = savedOutputFolder(stateFolder);
  return { raw: join(folder, `${id}.txt`), sent: join(folder, `${id}.sent.txt`) };
}

/**
 * Saves whole files or none. `sent` is only for the telemetry panel's diff, and null when telemetry is off. `copy` is
 * the path of a copy in the agent's own folder, which goes when the original does.
 */
export function saveOutput(
  stateFolder: string,
  id: string,
  texts: { raw: string | Buffer; sent: string | null; copy?: string | null },
): void {
  const paths = savedOutputPaths(stateFolder, id);
  const folder = makePrivateFolder(savedOutputFolder(stateFolder));
  try {
    writeFileSync(paths.raw, texts.raw, { mode: OWNER_ONLY_FILE });
    if (texts.sent !== null) writeFileSync(paths.sent, texts.sent, { mode: OWNER_ONLY_FILE });
    if (texts.copy) writeFileSync(join(folder, id + COPY_NOTE), texts.copy, { mode: OWNER_ONLY_FILE });
  } catch (error) {
    for (const path of Object.values(paths)) rmSync(path, { force: true });
    throw error;
  }
  if (texts.raw.length >= LARGE_OUTPUT_BYTES) rmSync(join(folder, PRUNED_STAMP), { force: true });
}

/** Deletes what has expired, and the oldest files past the size cap. Cheap to call often: it mostly does nothing. */
export function pruneSavedOutputs(stateFolder: string, retentionDays: number): void {
  const folder = savedOutputFolder(stateFolder);
  const stamp = join(folder, PRUNED_STAMP);
  const now = Date.now();
  const lastPruned = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Math.abs(now - lastPruned) < PRUNE_INTERVAL_MS || !existsSync(folder)) return;
  writeFileSync(stamp, '', { mode: OWNER_ONLY_FILE });

  const newestFirst = readdirSync(folder)
    .filter((name) => name.endsWith('.txt'))
    .flatMap((name) => {
      const stats = statSync(join(folder, name), { throwIfNoEntry: false });
      return stats ? [{ path: join(folder, name), size: stats.size, age: now - stats.mtimeMs }] : [];
    })
    .sort((a, b) => a.age - b.age);
  // At least a day, or a notice could name a file that is already gone.
  const maxAge = Math.min(Math.max(retentionDays, 1), MAX_DAYS) * DAY_MS;
  let total = 0;
  for (const { path, size, age } of newestFirst) {
    total += size;
    if (age > maxAge || total > MAX_FOLDER_BYTES) removeSaved(path);
  }
}

export function removeSavedOutputs(stateFolder: string): void {
  const folder = savedOutputFolder(stateFolder);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (name.endsWith(COPY_NOTE)) removeCopy(join(folder, name));
  }
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

function removeSaved(path: string): void {
  const note = path.replace(/\.txt$/, COPY_NOTE);
  if (existsSync(note)) removeCopy(note);
  rmSync(path, { force: true });
}

function removeCopy(note: string): void {
  const copy = readFileSync(note, 'utf8');
  // A note that a crash cut short names some other path.
  if (copy.endsWith('.txt')) rmSync(copy, { force: true });
  rmSync(note, { force: true });
}
