// Ids that sort a project's turns in the order in which they were made, whatever the clock does.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, OWNER_ONLY_FILE } from '../workspace/state-folder';
import { LATEST_ID, SESSIONS, turnsFolder } from './layout';
import type { Store } from './store';

const ID_START = /^[\da-z]{8}(?=-)/;
/** A clock past the year 2057 would need a ninth digit, which sorts first. */
const LAST_TIME = Number.parseInt('z0000000', 36);

/** Keeps the order in this process while nothing can be saved. */
const latestOf = new WeakMap<Store, number>();

/** Begins with the time, or just after the latest id if the clock is behind that. It takes no lock. */
export function newTurnId(store: Store): string {
  const marks = store.list(LATEST_ID);
  // Format 2 kept no mark, so the first id looks at every turn.
  const earlier = marks.length > 0 ? marks : store.list(SESSIONS).flatMap((id) => store.list(turnsFolder(id)));
  const latest = earlier.reduce((most, id) => Math.max(most, timeOf(id)), latestOf.get(store) ?? 0);
  const time = Math.max(latest + 1, Math.min(Date.now(), LAST_TIME));
  const id = `${time.toString(36).padStart(8, '0')}-${Math.floor(Math.random() * 2 ** 48).toString(36)}`;
  latestOf.set(store, time);
  try {
    const folder = makePrivateFolder(join(store.folder, LATEST_ID));
    writeFileSync(join(folder, id), '', { mode: OWNER_ONLY_FILE });
    for (const mark of marks) rmSync(join(folder, mark), { force: true });
  } catch {
    // Saving the turn fails too, and says why.
  }
  return id;
}

function timeOf(id: string): number {
  return Number.parseInt(ID_START.exec(id)?.[0] ?? '0', 36);
}
