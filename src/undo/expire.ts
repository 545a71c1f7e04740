// Copies go with the last turn that can use them, and by age in every project, also one that is never opened again.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isSessionId, SESSIONS } from '../session/layout';
import { openStore } from '../session/store';
import { deleteExpiredFiles } from '../session/worktrees';
import { DAY_MS, HOUR_MS } from '../text/time';
import { snapshotsOf } from '../turn/changes';
import { entryIds, openRefs, readTurn } from '../turn/turn-store';
import { readLooks } from '../turn/watch/looks';
import { expireSnapshots } from '../workspace/snapshots/expire';
import { writeWhole } from '../workspace/snapshots/objects';
import { type Snapshot, storeOf } from '../workspace/snapshots/reference';
import { readUndos } from './history';

/** It looks at this project at most once an hour, and at the others once a day. */
export async function expireCopies({ stateFolder }: { stateFolder: string }, now = Date.now()): Promise<void> {
  const projects = dirname(stateFolder);
  const names = existsSync(projects)
    ? readdirSync(projects, { withFileTypes: true }).filter((entry) => entry.isDirectory())
    : [];
  const others = names.map(({ name }) => join(projects, name)).filter((state) => state !== stateFolder);
  if (takeTurn(stateFolder, now - HOUR_MS)) await expireIn(stateFolder, now, false);
  for (const state of others) if (takeTurn(state, now - DAY_MS)) await expireIn(state, now, false);
}

/** A project's first turn only starts the clock. */
export function isExpiryDue({ stateFolder }: { stateFolder: string }): boolean {
  const last = statSync(stampOf(stateFolder), { throwIfNoEntry: false })?.mtimeMs;
  if (last === undefined) takeTurn(stateFolder, Date.now());
  return last !== undefined && last < Date.now() - HOUR_MS;
}

const stampOf = (stateFolder: string): string => join(storeOf({ stateFolder }), 'expired');

/** After a session was deleted. */
export async function dropUnusedCopies({ stateFolder }: { stateFolder: string }): Promise<void> {
  if (existsSync(storeOf({ stateFolder }))) await expireIn(stateFolder, Date.now(), true);
}

function takeTurn(stateFolder: string, dueIfBefore: number): boolean {
  const store = storeOf({ stateFolder });
  const stamp = stampOf(stateFolder);
  if (!existsSync(store) || (statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= dueIfBefore) return false;
  writeWhole(stamp, '');
  return true;
}

async function expireIn(stateFolder: string, now: number, isAtOnce: boolean): Promise<void> {
  const faults: string[] = [];
  const store = openStore(stateFolder, { warn: (message) => faults.push(message) });
  const open = openRefs(store);
  await deleteExpiredFiles(store, now);

  function inUse(): Set<Snapshot> | null {
    const used = new Set<Snapshot | null | undefined>();
    const sessions = store.list(SESSIONS).filter(isSessionId);
    for (const ref of sessions.flatMap((sessionId) => entryIds(store, sessionId).map((id) => ({ sessionId, id })))) {
      const turn = readTurn(store, ref);
      if (!turn) continue;
      // A turn that ended lately may still be woken, and its steps' copies are then read again.
      const mayGoOn = open.some(({ id }) => id === ref.id) || turn.updatedAt > now - DAY_MS;
      const looks = mayGoOn ? readLooks({ ...ref, stateFolder }).flatMap(({ named, whole }) => [named, whole]) : [];
      for (const name of [turn.run?.snapshot, ...(turn.changes ? snapshotsOf(turn.changes) : []), ...looks])
        used.add(name);
    }
    const { undos, redos } = readUndos(store);
    for (const { before, after, parts, wentBack } of [...undos, ...redos]) {
      if ([...parts, wentBack].some((each) => each && sessions.includes(each.sessionId))) used.add(before).add(after);
    }
    // A turn that cannot be read may use any of them.
    return faults.length === 0 ? new Set([...used].flatMap((name) => name ?? [])) : null;
  }

  // A turn that is running or beginning has snapshots that nothing names yet.
  return expireSnapshots({ stateFolder }, { now, inUse, graceMs: isAtOnce && open.length === 0 ? 0 : HOUR_MS });
}
