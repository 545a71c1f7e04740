import { messageOf } from '../workspace/errors';
import type { AskResult, ModelReply, ModelRequest, Transport } from './transport';

/** One call with a deadline. Every fault comes back as a `failure`; only the caller's own cancellation throws. */
export async function ask(transport: Transport, request: ModelRequest, timeoutSeconds: number): Promise<AskResult> {
  const started = performance.now();
  const deadline = AbortSignal.timeout(timeoutSeconds * 1000);
  const { usage, ...result } = await transport
    .send({ ...request, signal: AbortSignal.any([request.signal, deadline]) })
    .catch((error: unknown): ModelReply => ({ usage: null, failure: messageOf(error) }));
  request.signal.throwIfAborted();
  const milliseconds = Math.round(performance.now() - started);
  const call = { model: transport.model, billing: transport.billing, usage, milliseconds };
  if ('failure' in result && deadline.aborted) {
    return { call, failure: `${transport.model} did not reply within ${timeoutSeconds} s` };
  }
  return { call, ...result };
}
