import { noticedOutputs } from '../compress/notice';
import type { Billing, ModelUsage } from '../models/usage';
import type { AgentOutcome, TurnStatus } from './turn';

/** What a transcript has shown of one turn so far. */
export interface TurnRecord {
  /** Null until the prompt shows up. */
  prompt: string | null;
  startedAt: number;
  end: TurnStatus | null;
  threadId: string | null;
  lastMessage: string | null;
  error: string | null;
  /** Usage by reply, so that each counts once. Null for a reply whose usage cannot be read. */
  replies: Map<string, ModelUsage | null>;
  billing: Billing;
  contextTokens: number | null;
  replacedOutputs: Set<string>;
  denied: AgentOutcome['denied'];
}

/** Stands for the prompt of a turn that nobody asked for, such as when a background task ends. */
export const UNPROMPTED = '(The agent went on by itself.)';

export function newTurn(startedAt: number): TurnRecord {
  return {
    prompt: null,
    startedAt,
    end: null,
    threadId: null,
    lastMessage: null,
    error: null,
    replies: new Map(),
    billing: 'unknown',
    contextTokens: null,
    replacedOutputs: new Set(),
    denied: null,
  };
}

/** Counts one transcript's replies. A shortened output counts only once a reply proves that the model received it. */
export function createTally() {
  let unsent: { turn: TurnRecord; id: string }[] = [];
  return {
    toolOutput(turn: TurnRecord, output: unknown): void {
      unsent.push(...noticedOutputs(JSON.stringify(output ?? null)).map((id) => ({ turn, id })));
    },
    reply(turn: TurnRecord, id: string, usage: ModelUsage | null): void {
      // A reply with parallel calls continues after the first result, which it has not seen.
      if (!turn.replies.has(id)) {
        for (const output of unsent) output.turn.replacedOutputs.add(output.id);
        unsent = [];
      }
      turn.replies.set(id, usage);
    },
  };
}

/** The outcome of consecutive records that the user sees as one turn. */
export function outcomeOf(turns: readonly TurnRecord[], status: TurnStatus): AgentOutcome {
  const latest = <K extends keyof TurnRecord>(key: K) => turns.findLast((turn) => turn[key] !== null)?.[key] ?? null;
  return {
    status,
    threadId: latest('threadId'),
    lastMessage: latest('lastMessage'),
    error: status === 'failed' ? latest('error') : null,
    resumeFailed: false,
    usage: totalByModel(turns.flatMap((turn) => [...turn.replies.values()])),
    billing: latest('billing') ?? 'unknown',
    contextTokens: latest('contextTokens'),
    replacedOutputs: turns.flatMap((turn) => [...turn.replacedOutputs]),
    denied: null,
  };
}

/** With one reply unreadable any total would be false, so there is none. */
function totalByModel(replies: (ModelUsage | null)[]): ModelUsage[] | null {
  const totals = new Map<string, ModelUsage>();
  for (const reply of replies) {
    if (!reply) return null;
    const total = totals.get(reply.model);
    totals.set(reply.model, {
      model: reply.model,
      inputTokens: reply.inputTokens + (total?.inputTokens ?? 0),
      cachedInputTokens: reply.cachedInputTokens + (total?.cachedInputTokens ?? 0),
      cacheWriteTokens: reply.cacheWriteTokens + (total?.cacheWriteTokens ?? 0),
      outputTokens: reply.outputTokens + (total?.outputTokens ?? 0),
    });
  }
  return totals.size > 0 ? [...totals.values()] : null;
}
