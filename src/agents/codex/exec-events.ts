import * as z from 'zod';
import type { HeadlessNews } from '../driver';

const Item = z.discriminatedUnion('type', [
  z.object({ type: z.literal('command_execution'), command: z.string() }),
  z.object({ type: z.literal('file_change'), changes: z.array(z.object({ path: z.string() })) }),
  z.object({ type: z.literal('agent_message'), text: z.string() }),
]);

const ExecEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.enum(['item.started', 'item.completed']), item: Item }),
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
    case 'item.started':
      return { progress: describe(event.item) };
    case 'item.completed':
      return event.item.type === 'agent_message' ? { lastMessage: event.item.text } : {};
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

function describe(item: z.infer<typeof Item>): string[] {
  if (item.type === 'command_execution') return [`Shell: ${item.command.replace(/^\S+ -l?c (['"]?)(.*)\1$/s, '$2')}`];
  return item.type === 'file_change' ? item.changes.map(({ path }) => `Edit: ${path}`) : [];
}
