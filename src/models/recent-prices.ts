import type { Price } from '../workspace/shared-settings';

/**
 * Models that are newer than the price package, in dollars per million tokens, as of 2026-12-27. They are the list
 * prices that Claude Code 2.1.358 charges, and test/e2e/agents/prices.test.ts holds them to it. Codex reports no cost,
 * and no source was found for its newest models, so they have no price.
 */
export const RECENT_PRICES: ReadonlyMap<string, Price> = new Map([
  ['claude-opus-5-6', { input: 4, cachedInput: 0.2, cacheWrite: 5, cacheWrite1h: 8, output: 20 }],
  ['claude-sonnet-5-6', { input: 2, cachedInput: 0.1, cacheWrite: 2.5, cacheWrite1h: 4, output: 10 }],
]);
