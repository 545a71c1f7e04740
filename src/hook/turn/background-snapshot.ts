// The agent waits for a prompt's hook, so the snapshot is left to a process of its own.

import { openStore } from '../../session/store';
import type { Checkout } from '../../turn/checkout';
import { hasBegun, type TurnRef } from '../../turn/turn';
import { readTurn } from '../../turn/turn-store';
import { markDue } from '../../turn/watch/due-snapshot';
import { snapshotAlongside } from '../../turn/watch-files';
import { ownerOf } from '../../workspace/owner';
import { DEFAULT_SHARED_SETTINGS } from '../../workspace/shared-settings';
import { isFirstSnapshot, isInRepository, takeSnapshot } from '../../workspace/snapshots/take';
import { type Environment, stateFolder } from '../../workspace/state-folder';
import { startDetached } from './detached';

export const SNAPSHOT_COMMAND = 'snapshot';

/** A checkout's first snapshot that was too slow for the prompt is completed for the sake of later turns only. */
export function startSnapshot(checkout: Checkout, { sessionId, id }: TurnRef): void {
  if (!checkout.settings.undo || !isInRepository(checkout)) return;
  const forTurn = isFirstSnapshot(checkout) ? [] : [sessionId, id];
  const pid = startDetached(checkout, [...process.argv.slice(1, 2), SNAPSHOT_COMMAND, ...forTurn]);
  if (pid && forTurn.length > 0) markDue({ ...checkout, sessionId, id }, ownerOf(pid));
}

export async function snapshotCommand(folder: string, env: Environment, [sessionId, id]: string[]): Promise<void> {
  const folders = { folder, stateFolder: stateFolder(folder, env), env };
  // The next turn meets the same problem, and shows it.
  if (!sessionId || !id) return void (await takeSnapshot(folders).catch(() => {}));
  const store = openStore(folders.stateFolder, { warn: () => {}, root: folder });
  const turn = readTurn(store, { sessionId, id });
  if (turn && hasBegun(turn)) await snapshotAlongside({ ...folders, store, settings: DEFAULT_SHARED_SETTINGS }, turn);
}
