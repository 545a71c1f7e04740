import * as z from 'zod';
import { tokensInBytes } from '../../agents/tokens';
import { loadPrices, type PriceList, sumOfKnown } from '../../models/prices';
import { unique } from '../../text/lists';
import { messageOf } from '../../workspace/errors';
import type { SharedSettings } from '../../workspace/shared-settings';
import { timeOfEventId } from '../log/append';
import { type CompressionEvent, TurnEvent } from '../log/events';
import { readLog } from '../log/read';
import {
  type AgentFigures,
  agentSpending,
  costOfCall,
  inputRatesOf,
  launchedAgent,
  Spending,
  smallModelSpending,
  totalTokens,
} from './spending';

export { smallModelSpending };

/** Writers stamp an event just before they append it, so the log's order can differ from the clock's by this much. */
export const ORDER_SLACK_MS = 5000;

/** A figure that is null is unknown. `smallModel` and `agent` are null when they took no part in the turn. */
export const Receipt = z.object({
  promptTokens: TurnEvent.shape.tokens,
  smallModel: Spending.extend({ milliseconds: z.number() }).nullable(),
  agent: Spending.nullable(),
  filesChanged: z.array(z.string()).nullable(),
  mayHaveChangedMore: z.boolean().optional(),
  compression: z.object({ outputs: z.number(), savedTokens: z.number().nullable() }),
  facts: z.object({ kept: z.number(), corrections: z.number() }),
  /** An estimate, before any re-send: positive is a saving. It sums what is known, and names what is not. */
  net: z.object({
    savedTokens: z.number().nullable(),
    savedUsd: z.number().nullable(),
    leavesOut: z.array(z.string()).optional(),
  }),
  // Receipts that the first release stored have none of these.
  constraints: z.object({ refused: z.number(), broken: z.number() }).optional(),
  compactions: TurnEvent.shape.compactions,
  rollover: TurnEvent.shape.rollover,
  rolloversInPlace: TurnEvent.shape.rolloversInPlace,
  quota: TurnEvent.shape.quota,
});
export type Receipt = z.infer<typeof Receipt>;

export type TurnFigures = AgentFigures &
  Pick<
    TurnEvent,
    'tokens' | 'smallModelCalls' | 'status' | 'agent' | 'filesChanged' | 'mayHaveChangedMore' | 'replacedOutputs'
  > &
  Pick<TurnEvent, 'refusals' | 'broken' | 'compactions' | 'rollover' | 'rolloversInPlace' | 'quota'> & {
    facts: { length: number };
    corrections: { length: number };
  };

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
  const usages = [...(turn.agentUsage ?? []), ...turn.smallModelCalls.flatMap((call) => call.usage ?? [])];
  const models = usages.map((usage) => usage.model);
  return buildReceipt(turn, outputs, await loadPrices(settings.prices, models));
}

export function buildReceipt(
  turn: TurnFigures,
  outputs: ReadonlyMap<string, CompressionEvent>,
  prices: PriceList,
): Receipt {
  return receiptWith(turn, savingsOf(turn, outputs), prices);
}

/** Every figure of a turn, wherever it is shown, comes from here. */
export function receiptWith(turn: TurnFigures, savings: (number | null)[], prices: PriceList): Receipt {
  const launched = launchedAgent(turn) !== null;
  const added = launched ? sum(Object.values(tokensAdded(turn))) : 0;
  return {
    promptTokens: turn.tokens,
    smallModel: smallModelSpending(turn.smallModelCalls, prices),
    agent: launched ? agentSpending(turn, prices) : null,
    filesChanged: launched ? turn.filesChanged : [],
    ...(turn.mayHaveChangedMore && { mayHaveChangedMore: true }),
    compression: { outputs: savings.length, savedTokens: sumOfKnown(savings) },
    facts: { kept: turn.facts.length, corrections: turn.corrections.length },
    net: netOf(turn, savings, added, prices),
    constraints: { refused: turn.refusals?.length ?? 0, broken: turn.broken?.length ?? 0 },
    compactions: turn.compactions ?? 0,
    rollover: turn.rollover ?? null,
    ...(turn.rolloversInPlace && { rolloversInPlace: turn.rolloversInPlace }),
    quota: turn.quota ?? null,
  };
}

/** The tokens removed from each output that the turn confirms, or null for one that the log does not have. */
export function savingsOf(turn: TurnFigures, outputs: ReadonlyMap<string, CompressionEvent>): (number | null)[] {
  return unique(turn.replacedOutputs).map((id) => {
    const output = outputs.get(id);
    return output ? tokensRemoved(output) : null;
  });
}

/** Against what the agent would have seen without us, so it can be negative. */
export function tokensRemoved(output: Pick<CompressionEvent, 'baselineBytes' | 'sentBytes' | 'agent'>): number {
  return tokensInBytes(output.baselineBytes - output.sentBytes, output.agent);
}

/** What we put into the agent's context. A rollover's carry is set against its saving, and so is not here. */
export function tokensAdded({ tokens, rollover }: TurnFigures): Record<'briefs' | 'memory' | 'tests', number> {
  return {
    // A rewrite that came out shorter earns nothing: nobody can tell what the typed prompt would have cost.
    briefs: Math.max(0, tokens.forwarded - tokens.typed),
    memory: Math.max(0, tokens.context - (rollover?.tokensCarried ?? 0)),
    tests: tokens.sentBack ?? 0,
  };
}

function netOf(turn: TurnFigures, savings: (number | null)[], added: number, prices: PriceList): Receipt['net'] {
  const agentTokens = sum(savings) - added;
  const rate = agentTokens === 0 ? 0 : inputRatesOf(turn, prices)?.first;
  const callTokens = turn.smallModelCalls.map(({ usage }) => usage && totalTokens(usage));
  const callCosts = turn.smallModelCalls.map((call) => costOfCall(call, prices));
  return {
    savedTokens: agentTokens - sum(callTokens),
    savedUsd: rate === undefined ? null : agentTokens * rate - sum(callCosts),
    leavesOut: [
      ...(savings.includes(null) ? ['shortened output'] : []),
      ...(callCosts.includes(null) ? ['the small model'] : []),
    ],
  };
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

/** Of the figures that are known. */
export function sum(figures: (number | null)[]): number {
  return figures.reduce<number>((total, figure) => total + (figure ?? 0), 0);
}
