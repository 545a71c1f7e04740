import * as z from 'zod';
import type { HeadlessNews } from '../driver';

const ExecEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({
    type: z.literal('item.completed'),
    item: z.object({ type: z.literal('agent_message'), text: z.string() }),
  }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal('turn.completed') }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
]);

/** Reads one line of `codex exec --json`. */
export function readExecEvent(line: unknown): HeadlessNews {
  const event = ExecEvent.safeParse(line).data;
  switch (event?.type) {
    case 'thread.started':
      return { threadId: event.thread_id };
    case 'item.completed':
      return { lastMessage: event.item.text };
    case 'error':
      // Codex reports each retry this way. Only turn.failed is final.
      return { progress: [event.message] };
    case 'turn.completed':
      return { completed: true };
    case 'turn.failed':
      return { error: event.error.message };
    default:
      return {};
  }
}
