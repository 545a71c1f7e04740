import { noticedOutputs } from '../compress/notice';
import type { Billing, ModelUsage } from '../models/usage';
import type { ModelRequest, Step } from './steps';
import type { AgentOutcome, TurnStatus } from './turn';

/** One call of a tool. A background command's lasts until the command ends. */
export interface ToolCall {
  what: string;
  /** The files that it edits. */
  files: string[];
  from: number;
  to: number | null;
  isBackground: boolean;
}

/** What a transcript has shown of one turn so far. */
export interface ObservedTurn {
  /** Null until the prompt shows up. */
  prompt: string | null;
  promptId: string | null;
  /** False for a wake-up or another session's message. */
  isUsers: boolean;
  /** For a launch this is earlier than `takenAt`. */
  startedAt: number;
  takenAt: number | null;
  lastRowAt: number;
  end: TurnStatus | null;
  /** The status that the turn gets if the transcript ends here. */
  statusSoFar: TurnStatus;
  threadId: string | null;
  lastMessage: string | null;
  error: string | null;
  /** Usage by reply, so that each counts once. Null for a reply whose usage cannot be read. */
  replies: Map<string, ModelUsage[] | null>;
  billing: Billing;
  contextTokens: number | null;
  replacedOutputs: Set<string>;
  denied: AgentOutcome['denied'];
  steering: string[];
  /** These two only grow, so that a reader can go on from where it stopped. A later entry replaces one with its id. */
  steps: Step[];
  requests: ModelRequest[];
  calls: ToolCall[];
  compactions: number;
  limit: AgentOutcome['limit'];
  quota: AgentOutcome['quota'];
  cacheExpiresAt: number | null;
}

/** Stands for the prompt of a turn that nobody asked for, such as when a background task ends. */
export const UNPROMPTED = '(The agent went on by itself.)';

/** A background command that the previous turn left running goes on in the new one. */
export function newObservedTurn(startedAt: number, previous?: ObservedTurn): ObservedTurn {
  return {
    prompt: null,
    promptId: null,
    isUsers: true,
    startedAt,
    takenAt: null,
    lastRowAt: startedAt,
    end: null,
    statusSoFar: 'interrupted',
    threadId: null,
    lastMessage: null,
    error: null,
    replies: new Map(),
    billing: 'unknown',
    contextTokens: null,
    replacedOutputs: new Set(),
    denied: null,
    steering: [],
    steps: [],
    requests: [],
    calls: previous?.calls.filter((call) => call.isBackground && call.to === null) ?? [],
    compactions: 0,
    limit: null,
    quota: null,
    cacheExpiresAt: null,
  };
}

/** Counts one transcript's replies. A shortened output counts only once a reply proves that the model received it. */
export function createTally() {
  let unsent: { turn: ObservedTurn; id: string }[] = [];
  return {
    toolOutput(turn: ObservedTurn, output: unknown): void {
      unsent.push(...noticedOutputs(JSON.stringify(output ?? null)).map((id) => ({ turn, id })));
    },
    reply(turn: ObservedTurn, id: string, usage: ModelUsage[] | null): void {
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
export function outcomeOf(turns: readonly ObservedTurn[], status: TurnStatus): AgentOutcome {
  const latest = <K extends keyof ObservedTurn>(key: K) => turns.findLast((turn) => turn[key] !== null)?.[key] ?? null;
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
    promptId: turns.find((turn) => turn.promptId !== null)?.promptId ?? null,
    taken: turns.some((turn) => turn.prompt !== null || turn.replies.size > 0),
    steering: turns.flatMap((turn) => turn.steering),
    toolCalls: mergeWindows(turns.flatMap(windowsOf)),
    compactions: turns.reduce((sum, turn) => sum + turn.compactions, 0),
    limit: status === 'failed' ? latest('limit') : null,
    reportedCostUsd: null,
    quota: latest('quota'),
    cacheExpiresAt: latest('cacheExpiresAt'),
  };
}

type Windows = AgentOutcome['toolCalls'];

function windowsOf({ calls, startedAt }: ObservedTurn): Windows {
  return calls.map(({ from, to }) => ({ from: Math.max(from, startedAt), to: to ?? Date.now() }));
}

function mergeWindows(windows: Windows): Windows {
  const merged: Windows = [];
  for (const window of windows.toSorted((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last && window.from <= last.to) last.to = Math.max(last.to, window.to);
    else merged.push(window);
  }
  return merged;
}

/** With one reply unreadable any total would be false, so there is none. */
function totalByModel(replies: (ModelUsage[] | null)[]): ModelUsage[] | null {
  const totals = new Map<string, ModelUsage>();
  for (const reply of replies.flat()) {
    if (!reply) return null;
    const total = totals.get(reply.model);
    const cacheWrite1hTokens = (reply.cacheWrite1hTokens ?? 0) + (total?.cacheWrite1hTokens ?? 0);
    totals.set(reply.model, {
      model: reply.model,
      inputTokens: reply.inputTokens + (total?.inputTokens ?? 0),
      cachedInputTokens: reply.cachedInputTokens + (total?.cachedInputTokens ?? 0),
      cacheWriteTokens: reply.cacheWriteTokens + (total?.cacheWriteTokens ?? 0),
      ...(cacheWrite1hTokens > 0 && { cacheWrite1hTokens }),
      outputTokens: reply.outputTokens + (total?.outputTokens ?? 0),
    });
  }
  return totals.size > 0 ? [...totals.values()] : null;
}
