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
});
export type ModelUsage = z.infer<typeof ModelUsage>;

/** Who pays: per token, through a subscription (dollars are then list-price equivalents), nobody, or not known. */
export const Billing = z.enum(['api', 'subscription', 'local', 'unknown']);
export type Billing = z.infer<typeof Billing>;

/** One call to the small model, successful or not. `usage` is null when the provider reported none. */
export const SmallModelCall = z.object({
  model: z.string(),
  usage: ModelUsage.nullable(),
  billing: Billing,
  milliseconds: z.number(),
});
export type SmallModelCall = z.infer<typeof SmallModelCall>;
