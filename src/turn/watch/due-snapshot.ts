// A turn's first snapshot may be taken while the model thinks. Until then a marker names the process that takes it, and
// whatever needs it waits. The hooks around every tool call load this, so it takes no lock and loads no package.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { dueSnapshotFile, storeFolder } from '../../session/layout';
import { isAlive } from '../../workspace/owner';
import { OWNER_ONLY_FILE } from '../../workspace/state-folder';
import { readIfThere, type TurnFiles } from './looks';

/** The agents give a hook ten seconds. */
export const STEP_PATIENCE_MS = 8000;
const POLL_MS = 5;

const pathOf = ({ stateFolder, sessionId, id }: TurnFiles): string =>
  join(storeFolder(stateFolder), dueSnapshotFile(sessionId, id));

export function markDue(turn: TurnFiles, owner: string): void {
  writeFileSync(pathOf(turn), owner, { mode: OWNER_ONLY_FILE });
}

export const isDue = (turn: TurnFiles): boolean => readIfThere(pathOf(turn)) !== null;

export function clearDue(turn: TurnFiles): void {
  rmSync(pathOf(turn), { force: true });
}

/** A snapshot that is late is called off, because it could hold what the waiting step goes on to write. */
export async function awaitDue(turn: TurnFiles, deadline = Date.now() + STEP_PATIENCE_MS): Promise<void> {
  for (let owner = readIfThere(pathOf(turn)); owner !== null; owner = readIfThere(pathOf(turn))) {
    if (Date.now() >= deadline || !isAlive(owner)) return clearDue(turn);
    await sleep(POLL_MS);
  }
}
