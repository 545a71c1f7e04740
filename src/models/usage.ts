import * as z from 'zod';

/** Tokens as a provider reported them. `inputTokens` includes those read from the cache and those written to it. */
export const ModelUsage = z.object({
  model: z.string(),
  inputTokens: z.number(),
  cachedInputTokens: z.number(),
  cacheWriteTokens: z.number(),
  /** The part of `cacheWriteTokens` that is kept for an hour, at a higher price. */
  cacheWrite1hTokens: z.number().optional(),
  outputTokens: z.number(),
  /** The terms on which the tokens were served. Each is left out where it is the usual one. */
  tier: z.string().optional(),
  speed: z.string().optional(),
  region: z.string().optional(),
  /** The highest of `LONG_CONTEXTS` that each request's input passed. */
  longerThan: z.number().optional(),
  webSearches: z.number().optional(),
});
export type ModelUsage = z.infer<typeof ModelUsage>;

/** The sizes of a request past which some model's tokens cost more. */
export const LONG_CONTEXTS = [200_000, 272_000];

/** One entry for each model and set of terms, so that a sum costs what its requests do. */
export function sumByTerms(usages: ModelUsage[]): ModelUsage[] {
  const totals = new Map<string, ModelUsage>();
  for (const usage of usages) {
    const key = JSON.stringify([usage.model, usage.tier, usage.speed, usage.region, usage.longerThan]);
    const sum = (field: Extract<keyof ModelUsage, `${string}Tokens` | 'webSearches'>): number =>
      (usage[field] ?? 0) + (totals.get(key)?.[field] ?? 0);
    const { cacheWrite1hTokens, webSearches, ...terms } = usage;
    totals.set(key, {
      ...terms,
      inputTokens: sum('inputTokens'),
      cachedInputTokens: sum('cachedInputTokens'),
      cacheWriteTokens: sum('cacheWriteTokens'),
      outputTokens: sum('outputTokens'),
      ...(sum('cacheWrite1hTokens') > 0 && { cacheWrite1hTokens: sum('cacheWrite1hTokens') }),
      ...(sum('webSearches') > 0 && { webSearches: sum('webSearches') }),
    });
  }
  return [...totals.values()];
}

/** Who pays: per token, through a subscription (dollars are then list-price equivalents), nobody, or not known. */
export const Billing = z.enum(['api', 'subscription', 'local', 'unknown']);
export type Billing = z.infer<typeof Billing>;

/** One call to the small model, successful or not. `usage` is null when the provider reported none. */
export const SmallModelCall = z.object({
  model: z.string(),
  usage: ModelUsage.nullable(),
  billing: Billing,
  milliseconds: z.number(),
  /** The turn's own agent made the call, so the cost that it reports holds this one too. */
  isByAgent: z.boolean().optional(),
});
export type SmallModelCall = z.infer<typeof SmallModelCall>;
