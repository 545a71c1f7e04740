// What the agent did in a turn, when that took several prompts or must be read from its transcript.
import { readTurns } from '../agents/read-turns';
import type { AgentOutcome } from '../agents/turn';
import { sumIfKnown } from '../models/prices';
import type { Checkout } from './checkout';
import { type BegunTurn, promptIdsOf } from './turn';

export interface Transcribed {
  outcome: AgentOutcome;
  hasEnded: boolean;
  endedAt: number;
}

/** Null if the transcript does not have the turn. */
export async function transcribed({ env }: Checkout, { agent, run }: BegunTurn): Promise<Transcribed | null> {
  const { transcript, offset, cwd, startedAt } = run;
  const threadId = run.threadId ?? run.resume;
  if (threadId === null) return null;
  const all = await readTurns({ agent, threadId, transcript, offset, since: startedAt, cwd }, env);
  const ids = promptIdsOf(run);
  const named = all.filter(({ promptId }) => promptId !== null && ids.includes(promptId));
  // Without an id, the first prompt since the turn began is taken for it.
  const isUnnamed = run.promptId === null || all.every(({ promptId }) => promptId === null);
  const own = [...named, ...(isUnnamed ? all.filter((each) => !named.includes(each)).slice(0, 1) : [])];
  const last = own.at(-1);
  if (!last) return null;
  const isAwaited = run.promptId !== null && last.promptId !== null && last.promptId !== run.promptId;
  const hasEnded = !isAwaited && (last.ended || last !== all.at(-1));
  return { outcome: own.map(({ outcome }) => outcome).reduce(combined), hasEnded, endedAt: last.lastRowAt };
}

/** `last` is the outcome of the turn's latest prompt. Those before it are in the transcript alone. */
export async function wholeOutcome(checkout: Checkout, turn: BegunTurn, last: AgentOutcome): Promise<AgentOutcome> {
  const { earlierPromptIds, retryTokens } = turn.run;
  if (earlierPromptIds.length === 0 && retryTokens === 0) return last;
  const run = {
    ...turn.run,
    promptId: earlierPromptIds.at(-1) ?? null,
    earlierPromptIds: earlierPromptIds.slice(0, -1),
  };
  const earlier = run.promptId === null ? null : await transcribed(checkout, { ...turn, run });
  // Half of a turn's usage would be a false figure.
  return earlier ? combined(earlier.outcome, last) : { ...last, usage: null };
}

export function combined(first: AgentOutcome, second: AgentOutcome): AgentOutcome {
  return {
    ...second,
    threadId: second.threadId ?? first.threadId,
    lastMessage: second.lastMessage ?? first.lastMessage,
    usage: first.usage && second.usage && [...first.usage, ...second.usage],
    contextTokens: second.contextTokens ?? first.contextTokens,
    replacedOutputs: [...first.replacedOutputs, ...second.replacedOutputs],
    denied: second.denied ?? first.denied,
    steering: [...first.steering, ...second.steering],
    toolCalls: [...first.toolCalls, ...second.toolCalls],
    compactions: first.compactions + second.compactions,
    reportedCostUsd: sumIfKnown([first.reportedCostUsd, second.reportedCostUsd]),
    quota: second.quota ?? first.quota,
  };
}
