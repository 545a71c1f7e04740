import { spawn } from 'node:child_process';
import type { Checkout } from '../../turn/checkout';

/** Starts a script that outlives the hook, and that the agent does not wait for. Returns its id, if it started. */
export function startDetached({ folder, env }: Checkout, args: string[]): number | undefined {
  const child = spawn(process.execPath, args, { cwd: folder, env, detached: true, stdio: 'ignore', windowsHide: true });
  child.on('error', () => {}).unref();
  return child.pid;
}
