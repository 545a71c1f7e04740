// How large the thread that the next turn continues has grown, and the offer of a fresh one.

import { estimateTokens } from '../agents/tokens';
import type { AgentId } from '../agents/turn';
import { loadPrices } from '../models/prices';
import { MINUTE_MS } from '../text/time';
import type { SharedSettings } from '../workspace/shared-settings';
import { standingIn } from './constraints/standing';
import { contextFor } from './context';
import type { ReadExchange } from './dialogue';
import type { MemoryMode } from './memory';
import { type RolloverAdvice, type RolloverCosts, rolloverCosts, warmthChangesAt } from './rollover-rule';
import type { Session } from './session';
import { resumable, rolloverOf } from './threads';

/** A cache that outlives its turn by more than this was written for an hour, not for five minutes. */
const LONG_CACHE_MS = 10 * MINUTE_MS;

export interface ThreadSize extends RolloverAdvice {
  threadId: string;
  tokens: number;
  /** When the passing of time will next change this advice. */
  changesAt: number | null;
  /** Set when `action` is `offer`. */
  offer: RolloverCosts | null;
  /** Whether `rollover: auto` would take such an offer unasked. */
  offersAlways?: boolean;
}

interface NextTurn {
  agent: AgentId;
  memory: MemoryMode;
  settings: SharedSettings;
  readExchange: ReadExchange;
}

/** Null if there is no thread to continue, or its size was not measured. */
export async function threadSize(
  session: Session,
  { agent, memory, settings, readExchange }: NextTurn,
): Promise<ThreadSize | null> {
  const [thread] = resumable(session, agent);
  if (!thread?.contextTokens) return null;
  const { id, model, contextTokens, cacheExpiresAt, lastTurnAt } = thread;
  const advice = rolloverOf(thread, memory, settings);
  const size = {
    ...advice,
    threadId: id,
    tokens: contextTokens,
    changesAt: warmthChangesAt({ ...thread, now: Date.now() }),
  };
  if (advice.action !== 'offer') return { ...size, offer: null };

  const carryTokens = estimateTokens(freshContext(session, readExchange), agent);
  const keepsCacheAnHour =
    cacheExpiresAt !== null && lastTurnAt !== null && cacheExpiresAt - lastTurnAt > LONG_CACHE_MS;
  const choice = { agent, model, contextTokens, carryTokens, keepsCacheAnHour, isCacheWarm: advice.isCacheWarm };
  const offersAlways = rolloverOf(thread, memory, { ...settings, rollover: 'auto' }).action === 'take';
  return {
    ...size,
    offersAlways,
    offer: rolloverCosts(choice, await loadPrices(settings.prices, model ? [model] : [])),
  };
}

/** What a fresh thread would be given of the session. */
export function freshContext(session: Session, readExchange: ReadExchange): string {
  const inForce = { own: standingIn(session).map(({ text }) => text), unaccepted: [], stated: [], lifted: [] };
  return contextFor({ session, thread: null, inForce, readExchange }).text ?? '';
}
