import type { Driver } from '../driver';

/** How the message gets from its file to the agent. With `mention` the agent is told to read the file. */
export type Handover = 'argument' | 'input' | 'mention';

/** Linux allows 131,071 bytes in one argument. */
const MAX_ARGUMENT_BYTES = 120_000;
/** VS Code scans command lines in time quadratic in each run of letters; one run of 100,000 freezes it for 20 s. */
const MAX_SCAN_COST = 10_000 ** 2;

export function handoverFor(message: string, driver: Driver): Handover {
  if (fitsInArgument(message) && !driver.takesAsSubcommand(message)) return 'argument';
  return driver.readsInputInTerminal ? 'input' : 'mention';
}

function fitsInArgument(message: string): boolean {
  if (Buffer.byteLength(message) > MAX_ARGUMENT_BYTES || message.includes('\0')) return false;
  const runs = message.match(/[a-z-]{100,}/gi) ?? [];
  return runs.reduce((cost: number, run) => cost + run.length ** 2, 0) <= MAX_SCAN_COST;
}
