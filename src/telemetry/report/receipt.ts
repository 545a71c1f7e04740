import * as z from 'zod';
import { loadPrices, type PriceList, sumIfKnown } from '../../models/prices';
import { tokensInBytes } from '../../models/tokens';
import type { Billing, ModelUsage, SmallModelCall } from '../../models/usage';
import { messageOf } from '../../workspace/errors';
import type { SharedSettings } from '../../workspace/shared-settings';
import { timeOfEventId } from '../log/append';
import { type CompressionEvent, TurnEvent } from '../log/events';
import { readLog } from '../log/read';

/** Writers stamp an event just before they append it, so the log's order can differ from the clock's by this much. */
export const ORDER_SLACK_MS = 5000;

/** `inputTokens` includes the cached ones. */
const TokenUsage = z.object({ inputTokens: z.number(), cachedInputTokens: z.number(), outputTokens: z.number() });
export type TokenUsage = z.infer<typeof TokenUsage>;

const Spending = z.object({
  models: z.array(z.string()),
  usage: TokenUsage.nullable(),
  costUsd: z.number().nullable(),
  unpricedModels: z.array(z.string()),
  /** Paid for by a subscription, or by means that we cannot tell, so the dollars are a list-price equivalent. */
  listPrice: z.boolean(),
});
export type Spending = z.infer<typeof Spending>;

/** A figure that is null is unknown. `smallModel` and `agent` are null when they took no part in the turn. */
export const Receipt = z.object({
  promptTokens: TurnEvent.shape.tokens,
  smallModel: Spending.extend({ milliseconds: z.number() }).nullable(),
  agent: Spending.nullable(),
  filesChanged: z.array(z.string()).nullable(),
  compression: z.object({ outputs: z.number(), savedTokens: z.number().nullable() }),
  facts: z.object({ kept: z.number(), corrections: z.number() }),
  /** An estimate: positive is a saving. */
  net: z.object({ savedTokens: z.number().nullable(), savedUsd: z.number().nullable() }),
});
export type Receipt = z.infer<typeof Receipt>;

export type TurnFigures = Pick<
  TurnEvent,
  'tokens' | 'smallModelCalls' | 'status' | 'agent' | 'agentUsage' | 'agentBilling' | 'filesChanged' | 'replacedOutputs'
> & { facts: { length: number }; corrections: { length: number } };

/** Needs the log only for the sizes of shortened outputs; with telemetry off those are unknown. */
export async function receiptFor(
  turn: TurnFigures,
  { stateFolder, settings }: { stateFolder: string; settings: Pick<SharedSettings, 'prices' | 'retentionDays'> },
  warn: (message: string) => void,
): Promise<Receipt> {
  const outputs = await findOutputs(turn.replacedOutputs, stateFolder, settings.retentionDays).catch(
    (error: unknown) => {
      warn(`The size of the removed output is unknown, because the log cannot be read: ${messageOf(error)}`);
      return new Map<string, CompressionEvent>();
    },
  );
  return buildReceipt(turn, outputs, await loadPrices(settings.prices));
}

export function buildReceipt(
  turn: TurnFigures,
  outputs: ReadonlyMap<string, CompressionEvent>,
  prices: PriceList,
): Receipt {
  const launched = turn.agent !== null && turn.status !== 'asked' && turn.status !== 'answered';
  const smallModel = smallModelSpending(turn.smallModelCalls, prices);
  const savings = [...new Set(turn.replacedOutputs)].map((id) => {
    const output = outputs.get(id);
    return output ? tokensRemoved(output) : null;
  });
  const savedTokens = sumIfKnown(savings);
  const { typed, forwarded, context, sentBack = 0 } = turn.tokens;
  // A rewrite that came out shorter earns nothing: nobody can tell what the typed prompt would have cost.
  const growth = launched ? Math.max(0, forwarded - typed) + context + sentBack : 0;
  const agentTokensSaved = sumIfKnown([savedTokens, -growth]);
  const smallModelTokens = smallModel ? totalTokens(smallModel.usage) : 0;
  return {
    promptTokens: turn.tokens,
    smallModel,
    agent: launched ? agentSpending(turn, prices) : null,
    filesChanged: launched ? turn.filesChanged : [],
    compression: { outputs: savings.length, savedTokens },
    facts: { kept: turn.facts.length, corrections: turn.corrections.length },
    net: {
      savedTokens: difference(agentTokensSaved, smallModelTokens),
      savedUsd: difference(valueAsAgentInput(agentTokensSaved, turn, prices), smallModel ? smallModel.costUsd : 0),
    },
  };
}

/** Against what the agent would have seen without us, so it can be negative. */
export function tokensRemoved(output: Pick<CompressionEvent, 'baselineBytes' | 'sentBytes'>): number {
  return tokensInBytes(output.baselineBytes - output.sentBytes);
}

export function smallModelSpending(calls: SmallModelCall[], prices: PriceList): Receipt['smallModel'] {
  if (calls.length === 0) return null;
  const usages = calls.flatMap((call) => call.usage ?? []);
  const costs = calls.map(({ usage, billing }) => (billing === 'local' ? 0 : usage && prices.costOfRequest(usage)));
  return {
    models: [...new Set(calls.map((call) => call.usage?.model ?? call.model))],
    usage: usages.length === calls.length ? sumUsage(usages) : null,
    costUsd: sumIfKnown(costs),
    unpricedModels: [
      ...new Set(calls.flatMap(({ usage }, index) => (usage && costs[index] === null ? usage.model : []))),
    ],
    listPrice: calls.some((call) => isListPrice(call.billing)),
    milliseconds: calls.reduce((sum, call) => sum + call.milliseconds, 0),
  };
}

function agentSpending({ agentUsage, agentBilling }: TurnFigures, prices: PriceList): Spending {
  const models = agentUsage?.map((usage) => usage.model) ?? [];
  const costs = agentUsage?.map((usage) => (agentBilling === 'local' ? 0 : prices.costOfSum(usage)));
  return {
    models: [...new Set(models)],
    usage: agentUsage && sumUsage(agentUsage),
    costUsd: costs ? sumIfKnown(costs) : null,
    unpricedModels: [...new Set(models.filter((_, index) => costs?.[index] === null))],
    listPrice: isListPrice(agentBilling),
  };
}

/** Counted once, at the full input price of the model that did most of the turn's work. */
function valueAsAgentInput(tokens: number | null, turn: TurnFigures, prices: PriceList): number | null {
  if (tokens === 0 || turn.agentBilling === 'local') return 0;
  const model = turn.agentUsage?.toSorted((a, b) => b.inputTokens - a.inputTokens)[0]?.model;
  if (tokens === null || model === undefined) return null;
  const each = prices.costOfSum({ model, inputTokens: 1, cachedInputTokens: 0, cacheWriteTokens: 0, outputTokens: 0 });
  return each === null ? null : each * tokens;
}

async function findOutputs(ids: string[], stateFolder: string, days: number): Promise<Map<string, CompressionEvent>> {
  const found = new Map<string, CompressionEvent>();
  const wanted = new Set(ids);
  if (wanted.size === 0) return found;
  const earliest = Math.min(...ids.map(timeOfEventId)) - ORDER_SLACK_MS;
  for await (const lines of readLog(stateFolder, days)) {
    for (const { content: event } of lines) {
      if (typeof event === 'string') continue;
      if (event.type === 'compression' && wanted.has(event.id)) found.set(event.id, event);
      if (found.size === wanted.size || Date.parse(event.at) < earliest) return found;
    }
  }
  return found;
}

function sumUsage(usages: ModelUsage[]): TokenUsage {
  const sum = (field: keyof TokenUsage): number => usages.reduce((total, usage) => total + usage[field], 0);
  return {
    inputTokens: sum('inputTokens'),
    cachedInputTokens: sum('cachedInputTokens'),
    outputTokens: sum('outputTokens'),
  };
}

export function totalTokens(usage: TokenUsage | null): number | null {
  return usage && usage.inputTokens + usage.outputTokens;
}

function difference(gain: number | null, expense: number | null): number | null {
  return gain === null || expense === null ? null : gain - expense;
}

function isListPrice(billing: Billing): boolean {
  return billing === 'subscription' || billing === 'unknown';
}
