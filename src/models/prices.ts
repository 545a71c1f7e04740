import type { ModelPrice } from '@pydantic/genai-prices';
import * as z from 'zod';
import type { Price } from '../workspace/shared-settings';
import type { ModelUsage } from './usage';

const Rate = z.number().nonnegative();
const Override = z.strictObject({
  input: Rate,
  cachedInput: Rate.optional(),
  cacheWrite: Rate.optional(),
  output: Rate,
});

/** A release date or a context-window tag, as in `claude-haiku-4-5-20251001` and `claude-opus-4-6[1m]`. */
const MODEL_SUFFIX = /(-\d{8}|-\d{4}-\d\d-\d\d)?(\[\w{1,8}\])?$/;

/** Costs are in US dollars, and null for a model with no price. */
export interface PriceList {
  /** For tokens summed over several requests. A long-context tier applies per request, so a sum never triggers it. */
  costOfSum(usage: ModelUsage): number | null;
  costOfRequest(usage: ModelUsage): number | null;
  /** One sentence for each of the user's overrides that cannot be used. Its model counts as unpriced. */
  problems: string[];
}

/** The list prices that ship with the extension, under the user's own. Nothing is fetched. */
export async function loadPrices(overrides: Record<string, Price>): Promise<PriceList> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  const own = new Map(Object.entries(overrides).map(([model, price]) => [model, Override.safeParse(price).data]));
  const known = new Map<string, ModelPrice | null>();

  function lookUp(model: string): ModelPrice | null {
    const name = [model, model.replace(MODEL_SUFFIX, '')].find((candidate) => own.has(candidate));
    if (name === undefined) return calcPrice({}, model)?.model_price ?? null;
    const price = own.get(name);
    if (!price) return null;
    return {
      input_mtok: price.input,
      cache_read_mtok: price.cachedInput,
      cache_write_mtok: price.cacheWrite,
      output_mtok: price.output,
    };
  }

  function cost(usage: ModelUsage, requestTokens: number): number | null {
    if (!known.has(usage.model)) known.set(usage.model, lookUp(usage.model));
    const price = known.get(usage.model);
    return price ? costAt(price, usage, requestTokens) : null;
  }

  return {
    costOfSum: (usage) => cost(usage, 0),
    costOfRequest: (usage) => cost(usage, usage.inputTokens),
    problems: [...own]
      .filter(([, price]) => !price)
      .map(
        ([model]) =>
          `The price set for ${model} is not used. Give dollars per million tokens, like {"input": 3, "cachedInput": 0.3, "output": 15}.`,
      ),
  };
}

export function sumIfKnown(amounts: (number | null)[]): number | null {
  return amounts.reduce<number | null>((sum, amount) => (sum === null || amount === null ? null : sum + amount), 0);
}

function costAt(price: ModelPrice, usage: ModelUsage, requestTokens: number): number | null {
  const rate = (key: string): number | undefined => {
    const entry = price[key];
    if (typeof entry !== 'object') return entry;
    return entry.tiers.findLast((tier) => requestTokens > tier.start)?.price ?? entry.base;
  };
  const [input, output] = [rate('input_mtok'), rate('output_mtok')];
  if (input === undefined || output === undefined) return null;
  const uncached = Math.max(0, usage.inputTokens - usage.cachedInputTokens - usage.cacheWriteTokens);
  const perMillion =
    uncached * input +
    usage.cachedInputTokens * (rate('cache_read_mtok') ?? input) +
    usage.cacheWriteTokens * (rate('cache_write_mtok') ?? input) +
    usage.outputTokens * output;
  return perMillion / 1_000_000;
}
