// Expiry reads every turn of the project, so it gets a process of its own, and the agent does not wait for it.
import { spawn } from 'node:child_process';
import { dirname } from 'node:path';
import type { Checkout } from '../../turn/checkout';
import { expireCopies, isExpiryDue } from '../../undo/expire';

export const EXPIRY_COMMAND = 'expire';

export function startExpiry({ stateFolder, env }: Checkout): void {
  if (!isExpiryDue({ stateFolder })) return;
  const options = { cwd: dirname(process.execPath), env, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, [...process.argv.slice(1, 2), EXPIRY_COMMAND, stateFolder], options)
    .on('error', () => {})
    .unref();
}

export async function expiryCommand([stateFolder]: string[]): Promise<void> {
  // It is tried again in an hour.
  if (stateFolder) await expireCopies({ stateFolder }).catch(() => {});
}
