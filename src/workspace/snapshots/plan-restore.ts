// Works out what an undo or a redo would write. Its result is a pair of snapshots: the files now, and afterwards.
import { readdirSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { compare, type Difference } from './compare';
import { copyFiles } from './copies';
import { looker } from './disk';
import { covers, type Entry, foldersAbove, isSame, readManifest, setEntry, writeManifest } from './manifest';
import { merge } from './merge';
import { DamagedCopy } from './objects';
import { type CheckoutFolders, MAX_FILE_BYTES, MEGABYTE, type Snapshot, storeOf } from './reference';
import { speller } from './spelling';

/** Take `paths` from how they are in one snapshot to how they are in another. */
export interface Step {
  from: Snapshot;
  to: Snapshot;
  paths: string[];
}

export interface Refusal {
  path: string;
  /** Follows the path in a sentence. */
  reason: string;
  /** Set for a clash with later edits: insisting gives the file as it is in this snapshot. */
  forcedTo?: Snapshot;
  /** Set if the user only has to say that it is wanted. */
  isUnsure?: boolean;
}

export interface RestorePlan {
  before: Snapshot;
  after: Snapshot;
  /** The files to write or delete. One that is already as wanted is neither here nor refused. */
  paths: string[];
  refused: Refusal[];
}

/** A file is written under this name beside its place, and then renamed. */
export const DRAFT_NAME = '.promptpilot-undo-draft';
const CLASH = 'has later edits that clash';
const DAMAGED = 'was left as it is: its snapshot is damaged';
const NOT_KEPT = `is not in the snapshot: it is ignored, unreadable or larger than ${MAX_FILE_BYTES / MEGABYTE} MB`;

/** Makes the steps in order. A file that one step refuses is left alone by all. */
export async function planRestore(checkout: CheckoutFolders, steps: Step[], force = false): Promise<RestorePlan> {
  const store = storeOf(checkout);
  const paths = [...new Set(steps.flatMap((step) => step.paths))];
  removeDrafts(checkout.folder, paths);
  const now = await copyFiles(checkout, paths);
  const before = writeManifest(store, now);
  const planned = { ...now, files: new Map(now.files) };
  const { files } = planned;
  const refused = new Map<string, Refusal>();
  let { takenAt } = now;

  for (const step of steps) {
    const [from, to] = [readManifest(store, step.from), readManifest(store, step.to)];
    const differences = new Map(compare(from, to).differences.map((difference) => [difference.path, difference]));
    takenAt = Math.min(takenAt, to.takenAt);
    for (const path of step.paths) {
      const difference = differences.get(path);
      if (!difference || (refused.has(path) && refused.get(path)?.reason !== CLASH)) continue;
      const outcome = refused.has(path)
        ? CLASH
        : covers(now, path)
          ? await restored(checkout, files.get(path), difference, force).catch(ifDamaged)
          : NOT_KEPT;
      if (outcome === CLASH) refused.set(path, { path, reason: CLASH, forcedTo: step.to });
      else if (typeof outcome === 'string') refused.set(path, { path, reason: outcome });
      else setEntry(planned, path, outcome);
    }
  }

  const changing = paths.filter((path) => !refused.has(path) && !isSame(now.files.get(path), files.get(path)));
  const deleted = new Set(changing.filter((path) => !files.has(path)));
  const obstacleAt = obstacleFinder(checkout.folder, deleted);
  for (const path of changing.filter((path) => files.has(path))) {
    const obstacle = obstacleAt(path);
    if (obstacle) refused.set(path, { path, reason: `cannot be put back, since ${obstacle} is in the way` });
  }
  for (const path of refused.keys()) setEntry(planned, path, now.files.get(path));
  // It keeps the oldest time, by which new folders are told, and must last as long as `before` for the sake of redo.
  const after = writeManifest(store, { ...planned, takenAt }, now.takenAt + 1);
  return { before, after, paths: changing.filter((path) => !refused.has(path)), refused: [...refused.values()] };
}

async function restored(
  checkout: CheckoutFolders,
  current: Entry | undefined,
  { before: from, after: to }: Difference,
  force: boolean,
): Promise<Entry | undefined | typeof CLASH | typeof NOT_KEPT> {
  if (isSame(current, to)) return current;
  // Even by force: what is overwritten without a copy cannot be redone.
  if (current?.hash === null || to?.hash === null) return NOT_KEPT;
  if (isSame(current, from)) return to;
  const merged = current && from && to && (await merge(checkout, current, from, to));
  return merged ?? (force ? to : CLASH);
}

function ifDamaged(error: unknown): typeof DAMAGED {
  if (error instanceof DamagedCopy) return DAMAGED;
  throw error;
}

/** A file or link where a folder is needed, or something in a folder that stands where the file belongs. */
function obstacleFinder(root: string, deleted: Set<string>): (path: string) => string | undefined {
  const spell = speller(root);
  const look = looker(root, spell);

  function firstKeptIn(folder: string): string | undefined {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const inner = `${folder}/${entry.name}`;
      const kept = entry.isDirectory() ? firstKeptIn(inner) : deleted.has(inner) ? undefined : inner;
      if (kept) return kept;
    }
    return undefined;
  }

  return (path) => {
    const namesake = spell(path);
    if (namesake !== path && look(namesake) && !deleted.has(namesake)) return namesake;
    const notAFolder = foldersAbove(path).find((folder) => look(folder)?.isDirectory() === false);
    if (notAFolder) return deleted.has(notAFolder) ? undefined : notAFolder;
    return look(path)?.isDirectory() ? firstKeptIn(path) : undefined;
  };
}

/** A restore that was killed may have left one. */
function removeDrafts(root: string, paths: string[]): void {
  const look = looker(root);
  for (const draft of new Set(paths.map((path) => posix.join(posix.dirname(path), DRAFT_NAME)))) {
    if (look(draft)) rmSync(join(root, draft));
  }
}
