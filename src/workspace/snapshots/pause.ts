import { setImmediate as nextTick } from 'node:timers/promises';

const BUSY_MS = 15;

export type Pause = () => Promise<void> | undefined;

/** Gives a function that lets other work run now and then, so that the editor stays responsive, and sees an abort. */
export function pauser(signal?: AbortSignal): Pause {
  let busySince = Date.now();
  return () => {
    signal?.throwIfAborted();
    if (Date.now() - busySince < BUSY_MS) return undefined;
    return nextTick().then(() => {
      busySince = Date.now();
    });
  };
}
