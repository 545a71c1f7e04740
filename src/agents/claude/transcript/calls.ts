import type { ObservedTurn, ToolCall } from '../../observed-turn';
import { describeCall, filesEditedBy } from './content';
import type { AssistantRow, UserRow } from './rows';

/** Pairs the tool calls of a thread and its subagents with their results. */
export function trackCalls() {
  const open = new Map<string, ToolCall>();
  /** Calls by the id of the background task that they started. */
  const tasks = new Map<string, string>();

  function close(id: string, at: number): void {
    const call = open.get(id);
    if (call) call.to = at;
    open.delete(id);
  }

  return {
    called(turn: ObservedTurn, { message, timestamp }: AssistantRow): void {
      for (const block of message.content) {
        if (block.type !== 'tool_use' || !block.id || open.has(block.id)) continue;
        const call = { what: describeCall(block), files: filesEditedBy(block), from: timestamp, to: null };
        const record = { ...call, isBackground: false };
        open.set(block.id, record);
        turn.calls.push(record);
        if (block.name === 'TaskStop') close(tasks.get(`${block.input?.task_id}`) ?? '', timestamp);
      }
    },
    answered({ message, timestamp, toolUseResult: { backgroundTaskId, isAsync } }: UserRow): void {
      for (const { tool_use_id: id = '' } of message.content) {
        const call = open.get(id);
        if (!call) continue;
        if (backgroundTaskId) tasks.set(backgroundTaskId, id);
        if (backgroundTaskId || isAsync) call.isBackground = true;
        else close(id, timestamp);
      }
    },
    close,
    /** A task that our mod stops leaves no row. */
    closeBackground(at: number): void {
      for (const [id, call] of open) if (call.isBackground && call.from < at) close(id, at);
    },
    inBackground: (): string[] => [...open.values()].flatMap((call) => (call.isBackground ? call.what : [])),
  };
}
