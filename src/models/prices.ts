import type { ModelPrice } from '@pydantic/genai-prices';
import * as z from 'zod';
import type { Price } from '../workspace/shared-settings';
import { RECENT_PRICES } from './recent-prices';
import { priceFactor, serverToolCost } from './surcharges';
import type { ModelUsage } from './usage';

const Rate = z.number().nonnegative();
const Override = z.strictObject({
  input: Rate,
  cachedInput: Rate.optional(),
  cacheWrite: Rate.optional(),
  cacheWrite1h: Rate.optional(),
  output: Rate,
});

/** A release date or a context-window tag, as in `claude-haiku-4-5-20251001` and `claude-opus-4-6[1m]`. */
const MODEL_SUFFIX = /(-\d{8}|-\d{4}-\d\d-\d\d)?(\[\w{1,8}\])?$/;
/** Bedrock's `us.anthropic.claude-…-v1:0`, which is priced as the model that it names. */
const BEDROCK_ID = /^(?:[a-z-]{2,8}\.)?anthropic\.(.+?)(?:-v\d+(?::\d+)?)?(?:\[\w{1,8}\])?$/;
const MILLION = 1_000_000;

/** Costs are in US dollars, and null for a model with no price. */
export interface PriceList {
  /** For tokens that `sumByTerms` has added up. A long context is a matter of each request, not of their sum. */
  costOfSum(usage: ModelUsage): number | null;
  costOfRequest(usage: ModelUsage): number | null;
  /** Dollars for one token of input: when it is first sent, and each time it is read from the cache. */
  inputRates(model: string, keptAnHour?: boolean): { written: number; cached: number } | null;
  /** The user has set this model's price. */
  isOwn(model: string): boolean;
  /** One sentence for each of the user's overrides that cannot be used. Its model counts as unpriced. */
  problems: string[];
}

/**
 * The list prices that ship with the extension, under the user's own. Nothing is fetched. A caller that names the only
 * `models` it will ask about is spared the price package, which is slow to load, where they do not need it.
 */
export async function loadPrices(overrides: Record<string, Price>, models?: string[]): Promise<PriceList> {
  const own = new Map(Object.entries(overrides).map(([model, price]) => [model, Override.safeParse(price).data]));
  const nameIn = (table: ReadonlyMap<string, unknown>, model: string): string | undefined =>
    namesOf(model).find((name) => table.has(name));
  const needsPackage = models?.some((model) => !nameIn(own, model) && !nameIn(RECENT_PRICES, model)) ?? true;
  const listed = needsPackage ? await import('@pydantic/genai-prices') : null;
  const known = new Map<string, ModelPrice | null>();

  function lookUp(model: string): ModelPrice | null {
    for (const table of [own, RECENT_PRICES]) {
      const name = nameIn(table, model);
      if (name !== undefined) return asListed(table.get(name));
    }
    return listed?.calcPrice({}, withoutHost(model))?.model_price ?? null;
  }

  function ratesOf(model: string, requestTokens: number): Required<Price> | null {
    if (!known.has(model)) known.set(model, lookUp(model));
    const price = known.get(model);
    return price ? ratesAt(price, requestTokens) : null;
  }

  /** A scan of transcripts asks for the same few rates once for each request. */
  const ratesOfSums = new Map<string, Map<number, Required<Price> | null>>();
  function ratesOfSum({ model, longerThan = 0 }: ModelUsage): Required<Price> | null {
    const byLength = ratesOfSums.get(model) ?? new Map();
    if (!byLength.has(longerThan)) ratesOfSums.set(model, byLength.set(longerThan, ratesOf(model, longerThan + 1)));
    return byLength.get(longerThan);
  }

  return {
    costOfSum: (usage) => costAt(ratesOfSum(usage), usage),
    costOfRequest: (usage) => costAt(ratesOf(usage.model, usage.inputTokens), usage),
    inputRates(model, keptAnHour) {
      const rates = ratesOf(model, 0);
      return (
        rates && {
          written: rates[keptAnHour ? 'cacheWrite1h' : 'cacheWrite'] / MILLION,
          cached: rates.cachedInput / MILLION,
        }
      );
    },
    isOwn: (model) => nameIn(own, model) !== undefined,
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

/** Null only if there are amounts, and none is known. */
export function sumOfKnown(amounts: (number | null)[]): number | null {
  const known = amounts.filter((amount) => amount !== null);
  return known.length === 0 && amounts.length > 0 ? null : known.reduce((sum, amount) => sum + amount, 0);
}

const withoutHost = (model: string): string => model.replace(BEDROCK_ID, '$1');

function namesOf(model: string): string[] {
  return [model, withoutHost(model)].flatMap((name) => [name, name.replace(MODEL_SUFFIX, '')]);
}

function asListed(price: Price | undefined): ModelPrice | null {
  if (!price) return null;
  return {
    input_mtok: price.input,
    cache_read_mtok: price.cachedInput,
    cache_write_mtok: price.cacheWrite,
    cache_write_1h_mtok: price.cacheWrite1h,
    output_mtok: price.output,
  };
}

function ratesAt(price: ModelPrice, requestTokens: number): Required<Price> | null {
  const rate = (key: string): number | undefined => {
    const entry = price[key];
    if (typeof entry !== 'object') return entry;
    return entry.tiers.findLast((tier) => requestTokens > tier.start)?.price ?? entry.base;
  };
  const [input, output] = [rate('input_mtok'), rate('output_mtok')];
  if (input === undefined || output === undefined) return null;
  const cacheWrite = rate('cache_write_mtok') ?? input;
  const cacheWrite1h = rate('cache_write_1h_mtok') ?? cacheWrite;
  return { input, cachedInput: rate('cache_read_mtok') ?? input, cacheWrite, cacheWrite1h, output };
}

function costAt(rates: Required<Price> | null, usage: ModelUsage): number | null {
  if (!rates) return null;
  const uncached = Math.max(0, usage.inputTokens - usage.cachedInputTokens - usage.cacheWriteTokens);
  const keptAnHour = Math.min(usage.cacheWrite1hTokens ?? 0, usage.cacheWriteTokens);
  const perMillion =
    uncached * rates.input +
    usage.cachedInputTokens * rates.cachedInput +
    (usage.cacheWriteTokens - keptAnHour) * rates.cacheWrite +
    keptAnHour * rates.cacheWrite1h +
    usage.outputTokens * rates.output;
  return (perMillion / MILLION) * priceFactor(usage) + serverToolCost(usage);
}
