// What we saved and what we added. A token that enters a thread, or is kept out of it, is counted when it is first
// sent and again, at the cached price, for each later request of that thread. A saving is positive.
import { READ_AGAIN_TOKENS, usualFirstRequest } from '../../agents/fresh-thread';
import type { PriceList } from '../../models/prices';
import type { SmallModelCall } from '../../models/usage';
import { HOUR_MS } from '../../text/time';
import type { TurnEntry } from '../log/ledger';
import { sum, tokensAdded } from './receipt';
import { costOfCall, type InputRates, inputRatesOf, isListPrice, launchedAgent, totalTokens } from './spending';

const IN_THE_THREAD = ['output', 'rollovers', 'briefs', 'memory', 'tests'] as const;
type ThreadItem = (typeof IN_THE_THREAD)[number];
export type AccountItem = ThreadItem | 'smallModel';

/** `usd` is the part that has a price. */
export interface Saving {
  tokens: number;
  usd: number;
}

export interface Account {
  /** `firstTokens` counts each token once, and `tokens` each time that it was sent. */
  rows: Record<AccountItem, Saving & { firstTokens: number }>;
  /** The sum of the rows. */
  net: Saving;
  /** Turns whose agent's tokens we changed, by whether those have a price. */
  pricedTurns: number;
  unpricedTurns: number;
  /** Small-model calls with no usage or no price, and shortened outputs whose size is not in the log. */
  unknownCalls: number;
  unknownOutputs: number;
  listPrice: boolean;
}

/** What one turn or session change put on the account. */
export interface Posting extends Saving {
  isPriced: boolean;
}

interface Thread {
  /** The tokens by which its context is smaller because of us. */
  held: Record<ThreadItem, number>;
  rates: InputRates | null;
}

/** Tokens saved at the price of a first send, and at the cached price. */
interface Sends {
  first: number;
  cached: number;
}

interface Bookkeeper {
  account: Account;
  /** Oldest first. `removed` has the tokens taken out of each of its outputs. */
  postTurn(turn: TurnEntry, removed: (number | null)[]): Posting;
  postCalls(calls: SmallModelCall[]): Posting;
}

export function openAccount(prices: PriceList): Bookkeeper {
  const account = emptyAccount();
  const threads = new Map<string, Thread>();
  const sessionActiveAt = new Map<string, number>();

  function post(posting: Posting, item: AccountItem, firstTokens: number, { tokens, usd }: Saving): void {
    account.rows[item].firstTokens += firstTokens;
    for (const total of [account.rows[item], account.net, posting]) {
      total.tokens += tokens;
      total.usd += usd;
    }
  }

  function postCalls(calls: SmallModelCall[]): Posting {
    const posting = { tokens: 0, usd: 0, isPriced: true };
    for (const call of calls) {
      const [tokens, usd] = [call.usage ? totalTokens(call.usage) : 0, costOfCall(call, prices)];
      if (usd === null) account.unknownCalls++;
      else account.listPrice ||= isListPrice(call.billing);
      post(posting, 'smallModel', -tokens, { tokens: -tokens, usd: -(usd ?? 0) });
    }
    return posting;
  }

  function postTurn(turn: TurnEntry, removed: (number | null)[]): Posting {
    const posting = postCalls(turn.smallModelCalls);
    if (launchedAgent(turn) === null) return posting;
    const key = `${turn.agent} ${turn.threadId ?? turn.id}`;
    const before = threads.get(key);
    const rates = inputRatesOf(turn, prices) ?? (turn.agentUsage?.length ? null : (before?.rates ?? null));
    const endedAt = Date.parse(turn.at);
    const isCacheCold = endedAt - turn.milliseconds - (sessionActiveAt.get(turn.sessionId) ?? endedAt) > HOUR_MS;
    const entered = enteredIn(turn, sum(removed));
    const held = noTokens();
    let hasEffect = false;
    for (const item of IN_THE_THREAD) {
      // A compaction replaces the context at an unknown point in the turn, so no re-send is counted from its start.
      const requests = turn.compactions ? 1 : (turn.requests ?? 1);
      const earlier = turn.compactions ? 0 : (before?.held[item] ?? 0);
      const own = sendsOf(item, entered[item], turn, { requests, isCacheCold });
      const cached = own.cached + earlier * requests;
      const usd = rates ? own.first * rates.first + cached * rates.cached : 0;
      post(posting, item, entered[item], { tokens: own.first + cached, usd });
      hasEffect ||= own.first !== 0 || cached !== 0;
      held[item] = turn.compactions ? 0 : earlier + entered[item];
    }
    for (const { tokensBefore, tokensAfter, requests } of turn.rolloversInPlace ?? []) {
      // As for a fresh thread, all that stays or is read again has to be written to the cache.
      const kept = Math.min(tokensBefore, tokensAfter + READ_AGAIN_TOKENS);
      const freed = tokensBefore - kept;
      const cached = tokensBefore + (turn.compactions ? 0 : freed * (requests - 1));
      const usd = rates ? cached * rates.cached - kept * rates.first : 0;
      post(posting, 'rollovers', freed, { tokens: cached - kept, usd });
      hasEffect = true;
      if (!turn.compactions) held.rollovers += freed;
    }
    threads.set(key, { held, rates });
    sessionActiveAt.set(turn.sessionId, endedAt);
    account.unknownOutputs += removed.filter((tokens) => tokens === null).length;
    if (hasEffect) account[rates ? 'pricedTurns' : 'unpricedTurns']++;
    if (hasEffect && rates) account.listPrice ||= isListPrice(turn.agentBilling);
    return { ...posting, isPriced: !hasEffect || rates !== null };
  }

  return { account, postTurn, postCalls };
}

function enteredIn(turn: TurnEntry, output: number): Thread['held'] {
  const { briefs, memory, tests } = tokensAdded(turn);
  const rollovers = turn.rollover ? turn.rollover.tokensBefore - freshThreadTokens(turn) : 0;
  return { output, rollovers, briefs: -briefs, memory: -memory, tests: -tests };
}

function sendsOf(
  item: ThreadItem,
  tokens: number,
  turn: TurnEntry,
  { requests, isCacheCold }: { requests: number; isCacheCold: boolean },
): Sends {
  if (requests === 0) return { first: 0, cached: 0 };
  // These arrive after the first request. The log does not say when, so half of the rest are taken to follow.
  if (item === 'output' || item === 'tests') {
    return { first: tokens, cached: tokens * Math.floor(Math.max(0, requests - 2) / 2) };
  }
  const later = tokens * (requests - 1);
  if (item !== 'rollovers' || !turn.rollover || isCacheCold) return { first: tokens, cached: later };
  // The old thread would have been read from the cache, and the fresh one has to be written to it.
  return { first: -freshThreadTokens(turn), cached: turn.rollover.tokensBefore + later };
}

/** An estimate of a fresh thread once it has read its files again. It reads no more than the old one held. */
function freshThreadTokens({ agent, rollover, contextTokens }: TurnEntry): number {
  const { tokensBefore = 0, tokensCarried = 0 } = rollover ?? {};
  const start = Math.min(usualFirstRequest(agent), tokensBefore) + tokensCarried;
  const estimate = start + Math.min(READ_AGAIN_TOKENS, Math.max(0, tokensBefore - start));
  return Math.min(estimate, contextTokens ?? estimate);
}

function noTokens(): Thread['held'] {
  return { output: 0, rollovers: 0, briefs: 0, memory: 0, tests: 0 };
}

function emptyAccount(): Account {
  const row = (): Account['rows'][AccountItem] => ({ firstTokens: 0, tokens: 0, usd: 0 });
  return {
    rows: { output: row(), rollovers: row(), briefs: row(), memory: row(), tests: row(), smallModel: row() },
    net: { tokens: 0, usd: 0 },
    pricedTurns: 0,
    unpricedTurns: 0,
    unknownCalls: 0,
    unknownOutputs: 0,
    listPrice: false,
  };
}

/** The account is shown in one unit, because tokens and dollars can differ in sign. */
export function unitOf({ pricedTurns, unpricedTurns }: Account): keyof Saving {
  return pricedTurns >= unpricedTurns ? 'usd' : 'tokens';
}
