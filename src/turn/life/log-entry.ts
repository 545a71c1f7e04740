// A turn as the log has it, and as its one line in memory.

import type { ModelRequest, Step } from '../../agents/steps';
import { estimateTokens } from '../../agents/tokens';
import type { AgentOutcome } from '../../agents/turn';
import { isBareReply } from '../../routing/offline/instant';
import type { RefusalRecord } from '../../session/constraints/enforcement';
import type { Unstamped } from '../../telemetry/log/append';
import type { TurnEvent } from '../../telemetry/log/events';
import { oneLine } from '../../text/clip';
import { sentencesOf } from '../../text/sentences';
import { maskStored } from '../../workspace/known-secrets';
import { ownFiles } from '../changes';
import { promptTokens, requestOf, taskOf } from '../plan';
import type { BegunTurn, DecidedTurn } from '../turn';

const QUESTION_LENGTH = 200;

/** Masked together with what the user sent, since a reply repeats a secret without its label. */
export function wordsToRemember(
  stateFolder: string,
  turn: DecidedTurn,
  reply: string | null,
): { summary: string; asked: string; lastMessage: string | null } {
  const sent = [turn.prompt, turn.clarification, turn.steering, turn.attachments];
  return maskStored(stateFolder, { sent, kept: { summary: summaryOf(turn), asked: turn.prompt, lastMessage: reply } })
    .kept;
}

/** A bare "yes" would say nothing later, so it keeps the question that it answered. */
function summaryOf({ prompt, clarification, memory, decision }: DecidedTurn): string {
  const isReply = !clarification && isBareReply(prompt);
  const question = isReply && sentencesOf(memory?.lastMessage ?? '').findLast((part) => part.endsWith('?'));
  return question
    ? `Replied "${prompt.trim()}" to: ${oneLine(question, QUESTION_LENGTH)}`
    : decision.spec.memory_record;
}

export function routedEvent(turn: DecidedTurn): Unstamped<TurnEvent> {
  const { id, source, sessionId, decision, smallModelCalls } = turn;
  const { prompt, ownLength, pasted, clarification, attachments, ...memory } = requestOf(turn);
  const { normalizer, route, reason, spec, facts, corrections } = decision;
  return {
    type: 'turn',
    id,
    source,
    sessionId,
    milliseconds: turn.isReadLate ? 0 : smallModelCalls.reduce((sum, call) => sum + call.milliseconds, 0),
    prompt,
    clarification,
    memory: { ...memory, attachments: attachments.map(({ path, text }) => ({ path, text })) },
    normalizer,
    route,
    reason,
    spec,
    facts,
    corrections,
    forward: taskOf(turn),
    context: null,
    tokens: { ...promptTokens(turn), context: 0 },
    smallModelCalls,
    status: decision.answer === null ? 'asked' : 'answered',
    agent: null,
    threadId: null,
    resumed: false,
    agentUsage: null,
    agentBilling: 'unknown',
    contextTokens: null,
    filesChanged: [],
    replacedOutputs: [],
    verify: null,
  };
}

/** Of the thread itself, without its subagents. */
export function requestFigures(log: {
  steps: Step[];
  requests: ModelRequest[];
}): Pick<TurnEvent, 'requests' | 'rolloversInPlace'> {
  const requests = log.requests.filter(({ parent }) => !parent);
  const rolloversInPlace = log.steps.flatMap((step) => {
    if (step.kind !== 'rollover' || step.parent || step.tokensBefore === null) return [];
    const later = requests.filter(({ at }) => at >= step.at);
    const tokensAfter = later[0]?.usage?.[0]?.inputTokens;
    return tokensAfter ? { tokensBefore: step.tokensBefore, tokensAfter, requests: later.length } : [];
  });
  return { requests: requests.length || null, ...(rolloversInPlace.length > 0 && { rolloversInPlace }) };
}

export function agentEvent(
  turn: BegunTurn,
  outcome: AgentOutcome,
  refusals: RefusalRecord[],
  endedAt: number,
): Unstamped<TurnEvent> {
  const { agent, context, run, changes, verify, broken, rollover } = turn;
  const { status, threadId, contextTokens, replacedOutputs, reportedCostUsd, quota, compactions, limit } = outcome;
  const routed = routedEvent(turn);
  const sentBack = run.retryTokens > 0 && { sentBack: run.retryTokens };
  return {
    ...routed,
    // A running agent does not tell a mod who pays, but its transcript does.
    smallModelCalls: routed.smallModelCalls.map((call) =>
      call.isByAgent ? { ...call, billing: outcome.billing } : call,
    ),
    milliseconds: routed.milliseconds + Math.max(0, endedAt - run.startedAt),
    context,
    tokens: { ...routed.tokens, context: estimateTokens(context ?? '', agent), ...sentBack },
    status,
    agent,
    threadId,
    resumed: run.resume !== null,
    agentUsage: outcome.usage,
    ...(outcome.isUsagePartial && { isUsagePartial: true }),
    agentBilling: outcome.billing,
    contextTokens,
    filesChanged: changes && ownFiles(changes),
    ...(changes && changes.leftOut.length + changes.commits.length > 0 && { mayHaveChangedMore: true }),
    replacedOutputs,
    verify,
    reportedCostUsd,
    quota,
    compactions,
    limit: limit && { resetsAt: limit.resetsAt },
    rollover: rollover && { tokensBefore: rollover.tokensBefore, tokensCarried: rollover.tokensCarried },
    refusals: refusals
      .filter((each) => !each.wasAllowed && !each.wasAsked)
      .map(({ constraint, subject }) => ({ constraint, target: subject })),
    broken,
  };
}
