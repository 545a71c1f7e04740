// When to roll over, in a fresh thread or in place, and what each way costs. `bench:context` replays real sessions through this.

import { READ_AGAIN_TOKENS, usualFirstRequest } from '../agents/fresh-thread';
import { profileOf } from '../agents/profiles';
import { ROLLOVER_TOKENS } from '../agents/rollover-in-place';
import type { PriceList } from '../models/prices';
import { HOUR_MS, MINUTE_MS } from '../text/time';
import type { SharedSettings } from '../workspace/shared-settings';

/** The most dialogue that a fresh thread is given word for word. */
export const CARRY_TOKENS = 8000;
/** How many older turns go with it, as one line each. */
export const CARRY_RECORDS = 8;

const LARGE_LIMIT = 100_000;
/** Providers keep a cache for at least the first and, unless the agent says otherwise, at most the second. */
const SURELY_WARM_MS = 5 * MINUTE_MS;
const SURELY_COLD_MS = HOUR_MS;

/** Times are in milliseconds since 1970. */
export interface ThreadState {
  agent: string;
  memory: 'auto' | 'bounded' | 'native';
  rollover: SharedSettings['rollover'];
  contextTokens: number | null;
  lastTurnAt: number | null;
  cacheExpiresAt: number | null;
  now: number;
}

export interface RolloverAdvice {
  action: 'keep' | 'offer' | 'take';
  isCacheWarm: boolean | null;
  /** The context at which the gauge is full. */
  limit: number;
}

export function rolloverFor(thread: ThreadState): RolloverAdvice {
  const { agent, memory, rollover, contextTokens } = thread;
  const isCacheWarm = cacheWarmth(thread);
  const staysSmall = memory === 'bounded' || (memory === 'auto' && Boolean(profileOf(agent)?.prefersSmallThreads));
  const limit = staysSmall || isCacheWarm === false ? ROLLOVER_TOKENS : LARGE_LIMIT;
  if (memory === 'bounded') return { action: 'take', isCacheWarm, limit };
  if (rollover === 'off' || (contextTokens ?? 0) <= limit) return { action: 'keep', isCacheWarm, limit };
  return { action: rollsOverUnasked(thread) ? 'take' : 'offer', isCacheWarm, limit };
}

/**
 * Whether the agent rolls over unasked. In mid-turn that is in place. At a prompt past the limit of `rolloverFor` it is a
 * fresh thread, which drops more.
 */
export function rollsOverUnasked({
  agent,
  memory,
  rollover,
}: Pick<ThreadState, 'agent' | 'memory' | 'rollover'>): boolean {
  // `native` promises to resume, so it is never overruled without asking.
  if (memory === 'native' || rollover === 'off') return false;
  return rollover === 'auto' || Boolean(profileOf(agent)?.prefersSmallThreads);
}

/** When the cache's warmth will next be judged differently, if it will. */
export function warmthChangesAt({
  cacheExpiresAt,
  lastTurnAt,
  now,
}: Pick<ThreadState, 'cacheExpiresAt' | 'lastTurnAt' | 'now'>): number | null {
  const guesses = lastTurnAt === null ? [] : [lastTurnAt + SURELY_WARM_MS, lastTurnAt + SURELY_COLD_MS];
  return (cacheExpiresAt === null ? guesses : [cacheExpiresAt]).find((time) => time >= now) ?? null;
}

function cacheWarmth({ cacheExpiresAt, lastTurnAt, now }: ThreadState): boolean | null {
  if (cacheExpiresAt !== null) return now < cacheExpiresAt;
  if (lastTurnAt === null || now < lastTurnAt) return null;
  if (now - lastTurnAt > SURELY_COLD_MS) return false;
  return now - lastTurnAt < SURELY_WARM_MS ? true : null;
}

export interface RolloverChoice {
  agent: string;
  model: string | null;
  contextTokens: number;
  carryTokens: number;
  /** The agent writes its cache for an hour, which costs more. */
  keepsCacheAnHour: boolean;
  isCacheWarm: boolean | null;
}

/** The size and the estimated cost of the next request. */
interface Way {
  tokens: number;
  usd: number | null;
}

export interface RolloverCosts {
  keep: Way;
  fresh: Way;
  /** The requests after which the fresh thread has cost less, files read again included. Null if unknown or never. */
  paysOffAfter: number | null;
}

/** A cache that may be warm is priced as warm, so that a rollover is never oversold. */
export function rolloverCosts(choice: RolloverChoice, prices: PriceList): RolloverCosts {
  const { agent, model, contextTokens, carryTokens, keepsCacheAnHour, isCacheWarm } = choice;
  const freshTokens = usualFirstRequest(agent) + carryTokens;
  const rates = model === null ? null : prices.inputRates(model, keepsCacheAnHour);
  if (!rates) {
    return {
      keep: { tokens: contextTokens, usd: null },
      fresh: { tokens: freshTokens, usd: null },
      paysOffAfter: null,
    };
  }
  const keep = { tokens: contextTokens, usd: contextTokens * (isCacheWarm === false ? rates.written : rates.cached) };
  const fresh = { tokens: freshTokens, usd: freshTokens * rates.written };
  const outlay = fresh.usd + READ_AGAIN_TOKENS * rates.written - keep.usd;
  const gainEach = (contextTokens - freshTokens - READ_AGAIN_TOKENS) * rates.cached;
  return { keep, fresh, paysOffAfter: gainEach > 0 ? 1 + Math.max(0, Math.ceil(outlay / gainEach)) : null };
}
