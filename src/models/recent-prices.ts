import type { Price } from '../workspace/shared-settings';

/** Models that are newer than the price package. */
export const RECENT_PRICES: ReadonlyMap<string, Price> = new Map();
