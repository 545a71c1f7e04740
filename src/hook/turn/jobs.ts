// What the hooks leave to a process of its own. Each job that fails is met again by a later turn.
import './plain-parsing';
import { readFileSync, writeFileSync } from 'node:fs';
import { openStore } from '../../session/store';
import { hasBegun } from '../../turn/turn';
import { readTurn } from '../../turn/turn-store';
import { snapshotAlongside } from '../../turn/watch-files';
import { expireCopies } from '../../undo/expire';
import { DEFAULT_SHARED_SETTINGS } from '../../workspace/shared-settings';
import { takeSnapshot } from '../../workspace/snapshots/take';
import { type Environment, stateFolder } from '../../workspace/state-folder';
import { finishAnswered } from './handle';

export async function runJob([job, ...args]: string[], folder: string, env: Environment): Promise<void> {
  if (job === 'snapshot') await snapshot(args, folder, env);
  if (job === 'whole' && args[0]) writeFileSync(1, await takeSnapshot({ folder, stateFolder: args[0], env }));
  if (job === 'read') await (await import('./read')).read(args, folder, env);
  if (job === 'expire' && args[0]) await expireCopies({ stateFolder: args[0] });
  if (job === 'finish') await finishAnswered({ args, text: readFileSync(0, 'utf8'), cwd: folder, env });
}

/** Without a turn, it completes a checkout's first snapshot for the sake of later ones. */
async function snapshot([sessionId, id]: string[], folder: string, env: Environment): Promise<void> {
  const folders = { folder, stateFolder: stateFolder(folder, env), env };
  if (!sessionId || !id) return void (await takeSnapshot(folders));
  const store = openStore(folders.stateFolder, { warn: () => {}, root: folder });
  const turn = readTurn(store, { sessionId, id });
  if (turn && hasBegun(turn)) await snapshotAlongside({ ...folders, store, settings: DEFAULT_SHARED_SETTINGS }, turn);
}
