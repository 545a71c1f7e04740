import type { Checkout } from '../../turn/checkout';
import { launchIn, type SeenThread } from '../../turn/life/which-turn';
import type { HookEvent } from '../event';

export function threadOf({ agent, threadId }: HookEvent, checkout: Checkout): SeenThread {
  return { agent, threadId, launch: launchIn(checkout) };
}

/** `context` goes to the model and `line` to the user. Codex drops a whole answer that has any other field. */
export function telling({ name }: HookEvent, context: string | null, line: string | null = null): object | null {
  if (!context && !line) return null;
  return {
    ...(line && { systemMessage: line }),
    ...(context && { hookSpecificOutput: { hookEventName: name, additionalContext: context } }),
  };
}
