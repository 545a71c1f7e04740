// What automatic rollover would have done to a thread that has already run.

import { READ_AGAIN_TOKENS } from '../agents/fresh-thread';
import type { AgentId } from '../agents/profiles';
import type { RolloverReplay } from '../telemetry/usage/scan';
import { HOUR_MS, MINUTE_MS } from '../text/time';
import { CARRY_TOKENS, rolloverFor } from './rollover-rule';

/** The work is taken to stay the same. Each fresh thread gets the largest carry, and reads files again. */
export function replayRollovers(agent: AgentId): RolloverReplay {
  let last: { at: number; tokens: number } | null = null;
  let cacheLife: number | null = null;
  /** The tokens by which the context would be smaller. */
  let dropped = 0;

  return ({ at, usage, followsPrompt, followsCompaction }, { cachedRate, freshRate }, startTokens) => {
    const { inputTokens, cachedInputTokens, cacheWriteTokens, cacheWrite1hTokens } = usage;
    if (followsCompaction) dropped = 0;
    else if (last) dropped = Math.max(0, dropped - Math.max(0, last.tokens - inputTokens));
    const freshTokens = startTokens + CARRY_TOKENS + READ_AGAIN_TOKENS;
    const before =
      followsPrompt && !followsCompaction && last ? { ...last, tokens: Math.min(last.tokens, inputTokens) } : null;
    const isRollover =
      before !== null &&
      rolloverFor({
        agent,
        memory: 'auto',
        rollover: 'auto',
        contextTokens: before.tokens - dropped,
        lastTurnAt: before.at,
        cacheExpiresAt: cacheLife && before.at + cacheLife,
        now: at,
      }).action === 'take';
    if (isRollover) dropped = Math.max(0, before.tokens - freshTokens);
    last = { at, tokens: inputTokens };
    if (cacheWriteTokens > 0) cacheLife = cacheWrite1hTokens ? HOUR_MS : 5 * MINUTE_MS;

    // A fresh thread has no cache. In a later request, what was dropped would have lain in the cached part first.
    const cached = isRollover ? 0 : Math.max(0, cachedInputTokens - dropped);
    const uncached = inputTokens - dropped - cached;
    const savedUsd =
      (cachedInputTokens - cached) * cachedRate + (inputTokens - cachedInputTokens - uncached) * freshRate;
    return { isRollover, savedUsd };
  };
}
