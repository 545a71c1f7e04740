// When a thread drops its old tool output and goes on, and what goes. `bench:context` replays real sessions through
// this. An agent's own process runs it too, so it imports nothing.

/** Below this context, no rollover of either kind pays. */
export const ROLLOVER_TOKENS = 60_000;
/** Where an agent that cannot drop output in place summarises its thread itself. */
export const COMPACTION_TOKENS = 100_000;

const KEPT_RESULT_TOKENS = 10_000;
/** A cut writes the cache again, so a small one loses money unless that has to happen anyway. */
const LEAST_GAIN = { warm: 30_000, cold: 10_000 };
/** Claude Code ends a turn that compacts several times within a few requests. */
const LEAST_REQUESTS_BETWEEN = 5;

export interface ContextNow {
  tokens: number;
  requestsSinceRollover: number;
}

/** Something in the context that could go. */
export interface Droppable {
  /** Its size if it is a tool's result, else 0. */
  resultTokens: number;
  /** What dropping it saves. */
  gain: number;
  /** The model has not had it yet. */
  isUnseen: boolean;
}

export function mayRollOver({ tokens, requestsSinceRollover }: ContextNow): boolean {
  return tokens > ROLLOVER_TOKENS && requestsSinceRollover >= LEAST_REQUESTS_BETWEEN;
}

/** How many of the items go, counted from the oldest. 0 if too little would. */
export function countToDrop(items: readonly Droppable[], isCacheCold: boolean): number {
  let room = KEPT_RESULT_TOKENS;
  const lastOld = items.findLastIndex(({ resultTokens, isUnseen }) => {
    room -= resultTokens;
    return resultTokens > 0 && room < 0 && !isUnseen;
  });
  const gain = items.slice(0, lastOld + 1).reduce((sum, item) => sum + item.gain, 0);
  return gain >= LEAST_GAIN[isCacheCold ? 'cold' : 'warm'] ? lastOld + 1 : 0;
}
