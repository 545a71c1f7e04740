import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../workspace/errors';
import { excerpt } from './failures';
import type { AskResult, ModelReply, ModelRequest, Transport } from './transport';

/** How long a transport gets to clean up once it is told to stop. The editor's models may never react at all. */
const GRACE_MS = 1000;

/** One call with a deadline. Every fault comes back as a `failure`; only the caller's own cancellation throws. */
export async function ask(transport: Transport, request: ModelRequest, timeoutSeconds: number): Promise<AskResult> {
  request.signal.throwIfAborted();
  const started = performance.now();
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const deadline = setTimeout(abort, timeoutSeconds * 1000);
  request.signal.addEventListener('abort', abort);

  const { usage, ...result } = await Promise.race<ModelReply>([
    transport.send({ ...request, signal: stop.signal }).catch((error: unknown) => ({
      usage: null,
      failure: `${transport.model} could not be asked (${excerpt(messageOf(error))}). Run the doctor, or choose another normalizer.`,
    })),
    once(stop.signal, 'abort').then(() => sleep(GRACE_MS, { usage: null, text: '' }, { ref: false })),
  ]);
  clearTimeout(deadline);
  request.signal.removeEventListener('abort', abort);
  request.signal.throwIfAborted();

  const milliseconds = Math.round(performance.now() - started);
  const call = { model: transport.model, billing: transport.billing, usage, milliseconds };
  if (!stop.signal.aborted) return { call, ...result };
  return {
    call,
    failure: `${transport.model} did not reply within ${timeoutSeconds} s. Try again, or raise the timeout.`,
  };
}
