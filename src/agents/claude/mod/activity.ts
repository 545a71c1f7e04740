// What the running turn is doing.
import type { Chunk, Engine, Events, Next, ToolInput } from './engine';
import { type Call, change, state } from './state';

const MAX_TEXT_LENGTH = 8000;

export function callOf(name: string, { command, file_path, pattern, url, description }: ToolInput): Call {
  return { name, input: { command, file_path, pattern, url, description } };
}

export async function showingCall(e: Events['tool.call'], next: Next<'tool.call'>): ReturnType<Next<'tool.call'>> {
  change({ calls: { ...state.calls, [e.tool_use_id]: callOf(e.tool, e) } });
  try {
    return await next(e);
  } finally {
    const { [e.tool_use_id]: _, ...calls } = state.calls;
    change({ calls });
  }
}

/** The result takes each chunk of one reply. */
export function followReply(isShown: boolean): (chunk: Chunk) => void {
  let text = '';
  return (chunk) => {
    if (state.retries > 0 && chunk.kind !== 'engine') change({ retries: 0, limit: null });
    if (chunk.kind !== 'text' || !isShown) return;
    text = (text + chunk.text).slice(-MAX_TEXT_LENGTH);
    change({ text });
  };
}

export async function noteRetry($: Engine): Promise<void> {
  const limit = (await $.session.usage()).rateLimits.find(({ percentUsed }) => percentUsed >= 100);
  change({ retries: state.retries + 1, limit: limit ?? null });
}
