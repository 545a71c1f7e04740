// A tool's result is paid for when it is first sent, and again in every later request until a compaction.
import type { IndexedRequest } from './index-entry';
import type { Charge } from './parts';

export interface LinePlace {
  path: string;
  offset: number;
}

/** The results of the calls that one reply made. The place is that of the first call. */
export interface StepCost extends LinePlace {
  calls: number;
  tokens: number;
  usd: number;
  /** How many requests carried them. */
  requests: number;
}

export const DEAREST_STEPS = 5;

/** By cost, and where there is no price, by the tokens that were sent. */
export const dearestFirst = (one: StepCost, other: StepCost): number =>
  other.usd - one.usd || other.tokens * other.requests - one.tokens * one.requests;

export function stepTracker(path: string) {
  let carried: { step: StepCost; dearest: StepCost[] }[] = [];
  let [rateSum, requests] = [0, 0];

  function close(): void {
    for (const { step, dearest } of carried) {
      step.usd += step.tokens * rateSum;
      step.requests += requests;
      const cheapest = dearest[DEAREST_STEPS - 1];
      if (cheapest && dearestFirst(step, cheapest) >= 0) continue;
      dearest.push(step);
      dearest.sort(dearestFirst).splice(DEAREST_STEPS);
    }
    carried = [];
  }

  return {
    close,
    /** `dearest` is the list that its step competes for, or null for a copy of another thread's request. */
    take(request: IndexedRequest, charge: Charge, tokens: number, dearest: StepCost[] | null): void {
      if (request.followsCompaction) close();
      rateSum += charge.cachedRate;
      requests++;
      if (!dearest || tokens === 0 || request.calls === 0) return;
      // `close` adds the sums as they are by then.
      const usd = tokens * (charge.freshRate - rateSum);
      const { callAt: offset, calls } = request;
      carried.push({ step: { path, offset, calls, tokens, usd, requests: 1 - requests }, dearest });
    },
  };
}
