import type { Checkout } from '../../turn/checkout';
import { isOrphan } from '../../turn/life/recovery';
import { launchIn, type SeenThread } from '../../turn/life/which-turn';
import { isRunning } from '../../turn/turn';
import { openTurns } from '../../turn/turn-store';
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

/** Whether this event ends a turn that nobody announced, as after Esc. Its record is no work for the resident process. */
export function endsOpenTurn({ name, threadId, promptId }: HookEvent, { store }: Checkout): boolean {
  return openTurns(store).some((turn) => {
    const isSteered = name === 'UserPromptSubmit' && turn.run?.prompts.some(({ id }) => id === promptId);
    return turn.run?.threadId === threadId && isRunning(turn) && isOrphan(turn) && !isSteered;
  });
}
