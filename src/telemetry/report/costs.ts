// What today, this week and this session cost, by agent and model.
import type { PriceList } from '../../models/prices';
import type { Billing, ModelUsage, SmallModelCall } from '../../models/usage';
import type { CallEvent, SessionEvent } from '../log/events';
import type { TurnEntry } from '../log/ledger';
import { inSlices } from './slices';
import { agentCosts, costOfCall, countsAsTurn, isListPrice, launchedAgent } from './spending';

export const SMALL_MODEL = 'small model';

export interface ModelCost {
  /** An agent's id, or `small model`. */
  agent: string;
  model: string;
  inputTokens: number;
  outputTokens: number;
  /** Null when none of its tokens has a price. */
  costUsd: number | null;
}

export interface PeriodCost {
  turns: number;
  /** The sum of the costs that are known, or null if something was spent and none is. */
  costUsd: number | null;
  /** Turns, handoffs and calls whose cost is unknown, wholly or in part. */
  unknown: number;
  listPrice: boolean;
  /** The dearest first. */
  models: ModelCost[];
}

export type Costs = Record<'today' | 'week' | 'session', PeriodCost>;

export type Spender = TurnEntry | SessionEvent | CallEvent;

interface Charge {
  agent: string;
  model: string;
  usage: ModelUsage | null;
  usd: number | null;
  billing: Billing;
}

/** Days are local, and a week starts on Monday. Without a `sessionId`, the session is that of the latest turn. */
export async function costsOf(
  newestFirst: Spender[],
  prices: PriceList,
  { now, sessionId }: { now: number; sessionId?: string },
): Promise<Costs> {
  const midnight = (daysAhead: number): string => {
    const date = new Date(now);
    return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysAhead).toISOString();
  };
  const [today, tomorrow, monday] = [midnight(0), midnight(1), midnight(-((new Date(now).getDay() + 6) % 7))];
  const costs: Costs = { today: emptyPeriod(), week: emptyPeriod(), session: emptyPeriod() };
  let session = sessionId;
  for await (const slice of inSlices(newestFirst)) {
    for (const entry of slice) {
      // An event from a clock that ran ahead is in no day that has come.
      const isPast = entry.at < tomorrow;
      if (entry.type === 'turn' && isPast) session ??= entry.sessionId;
      if (isPast && entry.at >= today) add(costs.today, entry, prices);
      if (isPast && entry.at >= monday) add(costs.week, entry, prices);
      if (session !== undefined && entry.sessionId === session) add(costs.session, entry, prices);
    }
  }
  for (const period of Object.values(costs)) {
    period.models.sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0));
    if (period.unknown > 0 && period.models.every(({ costUsd }) => costUsd === null)) period.costUsd = null;
  }
  return costs;
}

function emptyPeriod(): PeriodCost {
  return { turns: 0, costUsd: 0, unknown: 0, listPrice: false, models: [] };
}

function add(period: PeriodCost, entry: Spender, prices: PriceList): void {
  const charges = [
    ...(entry.type === 'turn' ? agentCharges(entry, prices) : []),
    ...(entry.type === 'call'
      ? [callCharge(entry.call, prices, entry.agent)]
      : entry.smallModelCalls.map((call) => callCharge(call, prices))),
  ];
  if (entry.type === 'turn' && countsAsTurn(entry)) period.turns++;
  if (charges.some(({ usd }) => usd === null) || (entry.type === 'turn' && entry.isUsagePartial)) period.unknown++;
  for (const { agent, model, usage, usd, billing } of charges) {
    if (!usage && usd === null) continue;
    let row = period.models.find((candidate) => candidate.agent === agent && candidate.model === model);
    if (!row) {
      row = { agent, model, inputTokens: 0, outputTokens: 0, costUsd: null };
      period.models.push(row);
    }
    row.inputTokens += usage?.inputTokens ?? 0;
    row.outputTokens += usage?.outputTokens ?? 0;
    if (usd === null) continue;
    row.costUsd = (row.costUsd ?? 0) + usd;
    period.costUsd = (period.costUsd ?? 0) + usd;
    period.listPrice ||= isListPrice(billing);
  }
}

function agentCharges(turn: TurnEntry, prices: PriceList): Charge[] {
  const agent = launchedAgent(turn);
  if (agent === null) return [];
  const { agentUsage, agentBilling: billing, reportedCostUsd = null } = turn;
  if (!agentUsage?.length) {
    const madeNoRequest = agentUsage !== null && !reportedCostUsd;
    return madeNoRequest ? [] : [{ agent, model: '', usage: null, usd: reportedCostUsd, billing }];
  }
  const costs = agentCosts(turn, prices);
  return agentUsage.map((usage, index) => ({ agent, model: usage.model, usage, usd: costs[index] ?? null, billing }));
}

function callCharge(call: SmallModelCall, prices: PriceList, agent = SMALL_MODEL): Charge {
  const { usage, billing } = call;
  return { agent, model: usage?.model ?? call.model, usage, usd: costOfCall(call, prices), billing };
}
