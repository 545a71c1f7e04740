// What the agent did in a turn, over all the prompts that it took.
import { outcomeOf } from '../../agents/observed-turn';
import type { AgentOutcome, TurnStatus } from '../../agents/turn';
import { sumIfKnown } from '../../models/prices';
import type { Run, Turn } from '../turn';

/** A turn of which the agent never told the end was interrupted. */
export function outcomeIn({ prompts, threadId, isTaken }: Run): AgentOutcome {
  const outcomes = prompts.flatMap(({ end }) => end?.outcome ?? []);
  const whole = outcomes.length > 0 ? outcomes.reduce(combined) : outcomeOf([], 'interrupted');
  return { ...whole, threadId, taken: isTaken };
}

export function endingOf(run: Run): TurnStatus | 'unsent' {
  const { status } = outcomeIn(run);
  return status === 'interrupted' && !run.isTaken ? 'unsent' : status;
}

/** Oldest first. An agent that is sent back, or woken, replies again, and the first reply is the answer to the user. */
export function earlierReplies({ run, lastMessage }: Turn): string[] {
  const replies = run?.prompts.flatMap(({ firstReply, end }) => [firstReply, end?.outcome.lastMessage]) ?? [];
  const said = replies.filter((reply): reply is string => Boolean(reply));
  return (lastMessage === null ? said : said.slice(0, -1)).filter((reply) => reply !== lastMessage);
}

export function wholeReply(turn: Turn): string | null {
  return [...earlierReplies(turn), turn.lastMessage].filter(Boolean).join('\n\n') || null;
}

export function combined(first: AgentOutcome, second: AgentOutcome): AgentOutcome {
  return {
    ...second,
    lastMessage: second.lastMessage ?? first.lastMessage,
    usage: first.usage || second.usage ? [...(first.usage ?? []), ...(second.usage ?? [])] : null,
    ...([first, second].some(({ usage, isUsagePartial }) => !usage || isUsagePartial) && { isUsagePartial: true }),
    contextTokens: second.contextTokens ?? first.contextTokens,
    replacedOutputs: [...first.replacedOutputs, ...second.replacedOutputs],
    denied: second.denied ?? first.denied,
    compactions: first.compactions + second.compactions,
    reportedCostUsd: sumIfKnown([first.reportedCostUsd, second.reportedCostUsd]),
    quota: second.quota ?? first.quota,
  };
}
