// What a request costs beyond its model's list price. The price package has none of these.
import type { ModelUsage } from './usage';

type Factors = [model: RegExp, factor: number][];

/** These two are what Claude Code charges, and test/e2e/agents/prices.test.ts holds them to it. */
const FAST_MODE: Factors = [
  [/opus-4-[67]/, 6],
  [/opus/, 2],
];
const US_ONLY_FACTOR = 1.1;

/** From openai.com/api-priority-processing. OpenAI has since renamed this tier `fast`. */
const PRIORITY: Factors = [
  [/^gpt-5\.5/, 2.5],
  [/^gpt-5-mini/, 1.8],
  [/^gpt-4\.1/, 1.75],
  [/^gpt-/, 2],
];
const TIERS = new Map<string, Factors>([
  ['priority', PRIORITY],
  ['fast', PRIORITY],
  ['flex', [[/^gpt-/, 0.5]]],
]);

/** Both providers charge the same. Their other server tools cost only tokens. */
const WEB_SEARCH_USD = 0.01;

/** What the price of every token is multiplied by. */
export function priceFactor({ model, tier, speed, region }: ModelUsage): number {
  const forSpeed = speed === 'fast' ? factorIn(FAST_MODE, model) : 1;
  const forTier = tier ? factorIn(TIERS.get(tier) ?? [], model) : 1;
  return forSpeed * forTier * (region === 'us' ? US_ONLY_FACTOR : 1);
}

export function serverToolCost({ webSearches = 0 }: ModelUsage): number {
  return webSearches * WEB_SEARCH_USD;
}

function factorIn(factors: Factors, model: string): number {
  return factors.find(([pattern]) => pattern.test(model))?.[1] ?? 1;
}
