// What the agent and the small model cost in one turn.
import * as z from 'zod';
import { type PriceList, sumIfKnown, sumOfKnown } from '../../models/prices';
import type { Billing, ModelUsage, SmallModelCall } from '../../models/usage';
import { unique } from '../../text/lists';
import { isHousekeeping } from '../../text/slash-command';
import type { TurnEvent } from '../log/events';

/** `inputTokens` includes the cached ones. */
const TokenUsage = z.object({ inputTokens: z.number(), cachedInputTokens: z.number(), outputTokens: z.number() });
export type TokenUsage = z.infer<typeof TokenUsage>;

export const Spending = z.object({
  models: z.array(z.string()),
  usage: TokenUsage.nullable(),
  costUsd: z.number().nullable(),
  unpricedModels: z.array(z.string()),
  /** Some request reported no usage. `usage` and `costUsd` hold all that is known. */
  isPartial: z.boolean().optional(),
  /** Paid for by a subscription, or by means that we cannot tell, so the dollars are a list-price equivalent. */
  listPrice: z.boolean(),
});
export type Spending = z.infer<typeof Spending>;

export type AgentFigures = Pick<TurnEvent, 'agentUsage' | 'agentBilling' | 'reportedCostUsd' | 'isUsagePartial'> &
  Partial<Pick<TurnEvent, 'smallModelCalls'>>;

/** What one token of input costs: when first sent, and when read from the cache. */
export interface InputRates {
  first: number;
  cached: number;
}

/** Null for a turn that ended with a question or an answer of ours, or was never sent. */
export function launchedAgent({ agent, status }: Pick<TurnEvent, 'agent' | 'status'>): string | null {
  return status === 'asked' || status === 'answered' || status === 'unsent' ? null : agent;
}

/** Whether its session counts it. The others can still cost something. */
export function countsAsTurn({ status, prompt }: Pick<TurnEvent, 'status' | 'prompt'>): boolean {
  return status !== 'asked' && status !== 'unsent' && !isHousekeeping(prompt);
}

export function smallModelSpending(
  calls: SmallModelCall[],
  prices: PriceList,
): (Spending & { milliseconds: number }) | null {
  if (calls.length === 0) return null;
  const usages = calls.flatMap((call) => call.usage ?? []);
  const costs = calls.map((call) => costOfCall(call, prices));
  return {
    models: unique(calls.map((call) => call.usage?.model ?? call.model)),
    usage: usages.length > 0 ? sumUsage(usages) : null,
    costUsd: sumOfKnown(costs),
    ...(usages.length > 0 && usages.length < calls.length && { isPartial: true }),
    unpricedModels: unique(calls.flatMap(({ usage }, index) => (usage && costs[index] === null ? usage.model : []))),
    listPrice: calls.some((call) => isListPrice(call.billing)),
    milliseconds: calls.reduce((sum, call) => sum + call.milliseconds, 0),
  };
}

export function costOfCall({ usage, billing }: SmallModelCall, prices: PriceList): number | null {
  return billing === 'local' ? 0 : usage && prices.costOfRequest(usage);
}

export function agentSpending(turn: AgentFigures, prices: PriceList): Spending {
  const { agentUsage, agentBilling } = turn;
  const models = agentUsage?.map((usage) => usage.model) ?? [];
  const costs = agentCosts(turn, prices);
  return {
    models: unique(models),
    usage: agentUsage && sumUsage(agentUsage),
    costUsd: models.length > 0 ? sumOfKnown(costs) : (turn.reportedCostUsd ?? (agentUsage && 0)),
    ...(agentUsage && turn.isUsagePartial && { isPartial: true }),
    unpricedModels: unique(models.filter((_, index) => costs[index] === null)),
    listPrice: isListPrice(agentBilling),
  };
}

/**
 * The cost of each entry of `agentUsage`: at the user's own price, else its share of what the agent reported, else at
 * the list price. The agent reports one sum, which is shared by list cost or, where one is missing, by tokens.
 */
export function agentCosts(turn: AgentFigures, prices: PriceList): (number | null)[] {
  const { agentBilling, smallModelCalls = [] } = turn;
  const usages = turn.agentUsage ?? [];
  if (agentBilling === 'local') return usages.map(() => 0);
  const listed = usages.map((usage) => prices.costOfSum(usage));
  // The calls that it made for us are counted as the small model's.
  const ours = sumIfKnown(smallModelCalls.filter((call) => call.isByAgent).map((call) => costOfCall(call, prices)));
  const reportedCostUsd = turn.reportedCostUsd && ours !== null ? turn.reportedCostUsd - ours : 0;
  if (reportedCostUsd <= 0) return listed;
  const isOwn = usages.map((usage) => prices.isOwn(usage.model));
  // The reported sum holds the agent's own idea of the user's model too, so the list is the better guide to the rest.
  if (isOwn.includes(true) && !listed.includes(null)) return listed;
  const weights = listed.includes(null) ? usages.map(totalTokens) : listed;
  const whole = sumIfKnown(weights);
  return listed.map((cost, index) => {
    if (isOwn[index]) return cost;
    return reportedCostUsd * (whole ? (weights[index] ?? 0) / whole : 1 / usages.length);
  });
}

/** The usage of the model that did most of the turn's work. */
function mainUsage({ agentUsage }: AgentFigures): ModelUsage | undefined {
  return agentUsage?.toSorted((a, b) => b.inputTokens - a.inputTokens)[0];
}

export function inputRatesOf(turn: AgentFigures, prices: PriceList): InputRates | null {
  if (turn.agentBilling === 'local') return { first: 0, cached: 0 };
  const usage = mainUsage(turn);
  return usage ? ratesPaid(usage, prices) : null;
}

/** On the terms, and with the mix of cache lives, that this usage had. */
export function ratesPaid(usage: ModelUsage, prices: PriceList): InputRates | null {
  const uncached = Math.max(1, usage.inputTokens - usage.cachedInputTokens);
  const input = { ...usage, inputTokens: uncached, cachedInputTokens: 0, outputTokens: 0, webSearches: 0 };
  const first = prices.costOfSum(input);
  const cached = prices.costOfSum({ ...input, inputTokens: 1, cachedInputTokens: 1, cacheWriteTokens: 0 });
  return first === null || cached === null ? null : { first: first / uncached, cached };
}

function sumUsage(usages: ModelUsage[]): TokenUsage {
  const sum = (field: keyof TokenUsage): number => usages.reduce((total, usage) => total + usage[field], 0);
  return {
    inputTokens: sum('inputTokens'),
    cachedInputTokens: sum('cachedInputTokens'),
    outputTokens: sum('outputTokens'),
  };
}

export function totalTokens(usage: TokenUsage): number {
  return usage.inputTokens + usage.outputTokens;
}

export function isListPrice(billing: Billing): boolean {
  return billing === 'subscription' || billing === 'unknown';
}
