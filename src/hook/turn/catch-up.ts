// A large project's first snapshot takes longer than a prompt may wait. A process of its own then completes it.
import { spawn } from 'node:child_process';
import type { Checkout } from '../../turn/checkout';
import { isInRepository, takeSnapshot } from '../../workspace/snapshots/take';
import { type Environment, stateFolder } from '../../workspace/state-folder';

export const CATCH_UP = 'catch-up';

export function startCatchUp(checkout: Checkout): void {
  const { folder, env, settings } = checkout;
  if (!settings.undo || !isInRepository(checkout)) return;
  const options = { cwd: folder, env, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, [...process.argv.slice(1, 2), CATCH_UP], options)
    .on('error', () => {})
    .unref();
}

export async function catchUp(folder: string, env: Environment): Promise<void> {
  // The next turn meets the same problem, and shows it.
  await takeSnapshot({ folder, stateFolder: stateFolder(folder, env), env }).catch(() => {});
}
