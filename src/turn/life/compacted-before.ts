// Logs what the user had the agent compact since the thread's last turn. No hook is told what that cost.
import { appendEvent, type Unstamped } from '../../telemetry/log/append';
import type { TurnEvent } from '../../telemetry/log/events';
import { compactionsBetween } from '../../telemetry/usage/compactions';
import type { Checkout } from '../checkout';
import { sendAsTyped } from '../plan';
import { readSteps } from '../steps/log';
import { type BegunTurn, newTurn } from '../turn';
import { findLastTurn } from '../turn-store';
import { routedEvent } from './log-entry';

/** Call it just ahead of logging the turn. Doing so again amends the entry. */
export async function logCompactionsBefore(
  checkout: Checkout,
  turn: BegunTurn,
  next: Unstamped<TurnEvent>,
): Promise<void> {
  const { store, stateFolder, settings, env } = checkout;
  const { id, sessionId, agent, run } = turn;
  const { threadId, resume, startedAt } = run;
  if (!settings.telemetry || threadId === null || threadId !== resume) return;
  const earlier = findLastTurn(store, sessionId, (each) => each.id < id && each.run?.threadId === threadId);
  const from = earlier?.run?.prompts.at(-1)?.end?.at;
  if (from === undefined) return;
  // An agent can compact by itself as a turn begins, ahead of the hook that dates the turn.
  const { steps, requests } = readSteps(store, turn);
  const to = Math.min(startedAt, steps[0]?.at ?? startedAt, requests[0]?.at ?? startedAt);
  const { count, usage } = await compactionsBetween({ agent, threadId, from, to }, env);
  if (count === 0) return;

  const typed = newTurn({ sessionId, id: `${id}-compact`, source: 'hook', owner: null, prompt: '/compact' });
  appendEvent(stateFolder, settings, {
    ...routedEvent(sendAsTyped(typed, 'Typed in the agent itself.')),
    status: 'finished',
    agent,
    threadId,
    resumed: true,
    agentUsage: usage.length > 0 ? usage : null,
    agentBilling: next.agentBilling,
    compactions: count,
  });
}
