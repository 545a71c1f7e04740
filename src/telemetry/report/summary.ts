// The rows and totals behind the panel, its exports and `prpt stats`. Their fields are public: see docs/telemetry.md.
import type { PriceList } from '../../models/prices';
import { unique } from '../../text/lists';
import { plural } from '../../text/numbers';
import type { CompressionEvent, SessionEvent, TurnEvent } from '../log/events';
import type { Ledger, TurnEntry } from '../log/ledger';
import { type Account, openAccount, type Posting } from './account';
import { type Costs, costsOf, type Spender } from './costs';
import { type Oversight, oversightOf } from './oversight';
import { buildReceipt, type Receipt, savingsOf, tokensRemoved } from './receipt';
import { inSlices } from './slices';
import { countsAsTurn, smallModelSpending, type TokenUsage } from './spending';
import { addOverhead, addReceipt, emptyTotals, type Totals } from './totals';

/** `direct` is a turn typed in the agent's own terminal, which nothing routed. */
export type RouteGroup = TurnEvent['route'] | 'direct';

export interface TurnRow
  extends Pick<TurnEvent, 'type' | 'id' | 'at' | 'source' | 'prompt' | 'route' | 'reason' | 'normalizer'>,
    Pick<TurnEvent, 'status' | 'agent' | 'milliseconds' | 'filesChanged' | 'sessionId' | 'contextTokens'> {
  clarified: boolean;
  agentUsage: TokenUsage | null;
  receipt: Receipt;
  saved: Posting;
}

export interface SessionRow extends SessionEvent {
  saved: Posting;
}

export interface OutputRow extends Omit<CompressionEvent, 'v'> {
  /** `confirmed` means that a turn's transcript shows the model receiving the shortened text. */
  effect: 'confirmed' | 'unconfirmed' | 'left alone';
  savedTokens: number;
}

export interface FamilyTotal {
  family: string;
  outputs: number;
  savedTokens: number;
  unconfirmedOutputs: number;
  unconfirmedTokens: number;
}

export interface Summary extends Oversight {
  /** Turns and session changes, newest first, as are `outputs`. */
  history: (TurnRow | SessionRow)[];
  outputs: OutputRow[];
  /** Null for a part of the log, which would understate them. */
  costs: Costs | null;
  account: Account;
  totals: Totals;
  routes: Record<RouteGroup, number>;
  /** The largest saving first. */
  families: FamilyTotal[];
  warnings: string[];
}

interface Scope {
  now?: number;
  /** The current session. */
  sessionId?: string;
  isWholeLog?: boolean;
}

export async function summarize(ledger: Ledger, prices: PriceList, scope: Scope = {}): Promise<Summary> {
  const { now = Date.now(), sessionId, isWholeLog = true } = scope;
  const spenders: Spender[] = [];
  const replaced = new Map<string, CompressionEvent>();
  const confirmed = new Set<string>();
  for await (const slice of inSlices(ledger.entries)) {
    for (const entry of slice) {
      if (entry.type === 'compression' && entry.replaced) replaced.set(entry.id, entry);
      if (entry.type !== 'compression') spenders.push(entry);
      if (entry.type === 'turn') for (const id of entry.replacedOutputs) confirmed.add(id);
    }
  }

  const history: Summary['history'] = [];
  const outputs: OutputRow[] = [];
  const totals = emptyTotals();
  const routes = { act: 0, passthrough: 0, clarify: 0, answer: 0, direct: 0 };
  const families = new Map<string, FamilyTotal>();
  const { account, postTurn, postCalls } = openAccount(prices);
  for await (const slice of inSlices(ledger.entries.toReversed())) {
    for (const entry of slice) {
      if (entry.type === 'turn') {
        const row = turnRow(entry, buildReceipt(entry, replaced, prices), postTurn(entry, savingsOf(entry, replaced)));
        history.push(row);
        if (countsAsTurn(entry)) totals.turns++;
        addReceipt(totals, row.receipt);
        routes[routeGroup(row)]++;
      } else if (entry.type === 'compression') {
        const row = outputRow(entry, confirmed.has(entry.id));
        outputs.push(row);
        addOutput(totals, families, row);
      } else if (entry.type === 'session') {
        const smallModel = smallModelSpending(entry.smallModelCalls, prices);
        history.push({ ...entry, saved: postCalls(entry.smallModelCalls) });
        if (smallModel) addOverhead(totals, smallModel);
        if (entry.action === 'restart') totals.restarts++;
      }
    }
  }

  const bySaving = [...families.values()].sort(
    (a, b) => b.savedTokens + b.unconfirmedTokens - (a.savedTokens + a.unconfirmedTokens),
  );
  return {
    history: history.reverse(),
    outputs: outputs.reverse(),
    costs: isWholeLog ? await costsOf(spenders, prices, { now, sessionId }) : null,
    account,
    ...(await oversightOf(spenders, now)),
    totals,
    routes,
    families: bySaving,
    warnings: [...warningsOf(ledger), ...prices.problems],
  };
}

/** Each request is in one group. One that needed a question is under `clarify`, whatever followed the answer. */
export function routeGroup(turn: TurnRow): RouteGroup {
  if (turn.source === 'terminal' || turn.source === 'hook') return 'direct';
  return turn.clarified ? 'clarify' : turn.route;
}

function turnRow(turn: TurnEntry, receipt: Receipt, saved: Posting): TurnRow {
  return {
    type: turn.type,
    id: turn.id,
    at: turn.at,
    source: turn.source,
    prompt: turn.prompt,
    route: turn.route,
    clarified: turn.clarification !== null,
    reason: turn.reason,
    normalizer: turn.normalizer,
    status: turn.status,
    agent: turn.agent,
    milliseconds: turn.milliseconds,
    filesChanged: receipt.filesChanged,
    agentUsage: receipt.agent?.usage ?? null,
    sessionId: turn.sessionId,
    contextTokens: turn.contextTokens,
    receipt,
    saved,
  };
}

function outputRow(output: CompressionEvent, confirmed: boolean): OutputRow {
  const { type, id, at, agent, threadId, command, exitCode, family, replaced, reason } = output;
  const { rawBytes, baselineBytes, sentBytes } = output;
  const effect = confirmed ? 'confirmed' : 'unconfirmed';
  return {
    type,
    id,
    at,
    agent,
    threadId,
    command,
    exitCode,
    family,
    replaced,
    reason,
    rawBytes,
    baselineBytes,
    sentBytes,
    effect: replaced ? effect : 'left alone',
    savedTokens: replaced ? tokensRemoved(output) : 0,
  };
}

function addOutput(totals: Totals, families: Map<string, FamilyTotal>, output: OutputRow): void {
  if (output.effect === 'left alone') {
    totals.outputsLeftAlone++;
    return;
  }
  const family = output.family ?? 'other';
  const total = families.get(family) ?? {
    family,
    outputs: 0,
    savedTokens: 0,
    unconfirmedOutputs: 0,
    unconfirmedTokens: 0,
  };
  families.set(family, total);
  if (output.effect === 'confirmed') {
    total.outputs++;
    total.savedTokens += output.savedTokens;
  } else {
    total.unconfirmedOutputs++;
    total.unconfirmedTokens += output.savedTokens;
    totals.unconfirmed.outputs++;
    totals.unconfirmed.savedTokens += output.savedTokens;
  }
}

export function unpricedModels({ totals }: Summary): string[] {
  return unique([...totals.agent.unpricedModels, ...totals.smallModel.unpricedModels]);
}

export function warningsOf({ damagedLines, hasNewerData }: Ledger): string[] {
  return [
    ...(damagedLines > 0 ? [`Skipped ${plural(damagedLines, 'damaged line')} in the log.`] : []),
    ...(hasNewerData ? ['Part of the log is from a newer PromptPilot and was left alone. Update to see it.'] : []),
  ];
}
