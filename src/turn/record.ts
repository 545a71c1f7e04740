// A turn's traces: its receipt, its event in the log and its line in memory.

import { findConstraints } from '../constraints/wording';
import { sumIfKnown } from '../models/prices';
import { estimateTokens } from '../models/tokens';
import { isBareReply } from '../routing/offline/instant';
import { type FinishedTurn, recordTurn, withThread } from '../session/memory';
import type { Session } from '../session/session';
import { appendEvent, type Unstamped } from '../telemetry/log/append';
import type { TurnEvent } from '../telemetry/log/events';
import { type Receipt, receiptFor } from '../telemetry/report/receipt';
import { receiptLines, verifyLine } from '../telemetry/report/receipt-lines';
import type { Line } from '../telemetry/report/wording';
import { oneLine } from '../text/clip';
import { sentencesOf } from '../text/sentences';
import { messageOf } from '../workspace/errors';
import type { Pilot } from './pilot';
import { ownWords, type Plan, promptTokens, taskOf } from './plan';
import { pathsOf, type Work } from './work';

export interface Recorded {
  event: Unstamped<TurnEvent>;
  receipt: Receipt;
  receiptLines: Line[];
  /** Whatever could not be seen or saved during the turn, with the cause. */
  warnings: string[];
}

type Remember = (session: Session, spent: Pick<FinishedTurn, 'costUsd' | 'milliseconds'>) => Session;

/** The agents' commands that are no work on the project, so that "it" in the next prompt cannot mean them. */
const HOUSEKEEPING = /^\s*\/(clear|compact|context|cost|help|model|status|usage)(\s|$)/;
const QUESTION_LENGTH = 200;

/** For a turn that ends at our question or at the small model's answer. */
export async function recordOwnTurn(pilot: Pilot, plan: Plan): Promise<Recorded> {
  const { answer } = plan.decision;
  const event = eventFor(plan, (await pilot.store.read()).id);
  const memory = { summary: summaryOf(plan), files: [], lastMessage: answer, thread: null, contextTokens: null };
  return record(
    pilot,
    event,
    answer === null ? null : (session, spent) => recordTurn(session, { ...memory, ...spent }),
    [],
  );
}

export function recordAgentTurn(pilot: Pilot, work: Work): Promise<Recorded> {
  const { turn, outcome, changes, verify, retryTokens } = work;
  const { plan, agent, context } = turn;
  const { status, threadId, lastMessage, contextTokens } = outcome;
  const routed = eventFor(plan, turn.sessionId);
  const event = {
    ...routed,
    milliseconds: routed.milliseconds + Date.now() - turn.startedAt,
    context,
    tokens: {
      ...routed.tokens,
      context: estimateTokens(context ?? ''),
      ...(retryTokens > 0 && { sentBack: retryTokens }),
    },
    status,
    agent,
    threadId,
    resumed: turn.resume !== null,
    agentUsage: outcome.usage,
    agentBilling: outcome.billing,
    contextTokens,
    filesChanged: changes && pathsOf(work),
    replacedOutputs: outcome.replacedOutputs,
    verify,
  };
  const stated = findConstraints(ownWords(plan));
  const memory = {
    summary: summaryOf(plan),
    constraints: turn.constraints.filter((text) => !stated.includes(text)),
    files: pathsOf(work),
    thread: threadId === null ? null : { agent, id: threadId },
    carriedContext: context !== null,
    status,
    lastMessage,
    contextTokens,
  };
  const remember: Remember = (session, spent) => {
    // A restart or a new session has ended the thread while this turn ran in it.
    const known = turn.resume !== null && !session.threads[agent] ? { ...memory, thread: null } : memory;
    return HOUSEKEEPING.test(plan.prompt) ? withThread(session, known) : recordTurn(session, { ...known, ...spent });
  };
  return record(pilot, event, remember, turn.warnings);
}

/** The turn's line in memory. A bare "yes" would say nothing later, so it keeps the question that it answered. */
export function summaryOf({ prompt, clarification, memory, decision }: Plan): string {
  const isReply = !clarification && isBareReply(prompt);
  const question = isReply && sentencesOf(memory.lastMessage ?? '').findLast((part) => part.endsWith('?'));
  return question
    ? `Replied "${prompt.trim()}" to: ${oneLine(question, QUESTION_LENGTH)}`
    : decision.spec.memory_record;
}

async function record(
  pilot: Pilot,
  event: Unstamped<TurnEvent>,
  remember: Remember | null,
  earlier: string[],
): Promise<Recorded> {
  const warnings = [...earlier];
  const receipt = await receiptFor(event, pilot, (message) => warnings.push(message));
  try {
    appendEvent(pilot.stateFolder, pilot.settings, event);
  } catch (error) {
    warnings.push(`This turn is missing from telemetry: ${messageOf(error)}`);
  }
  if (remember) {
    const costUsd = sumIfKnown([receipt.agent, receipt.smallModel].map((spent) => (spent ? spent.costUsd : 0)));
    await pilot.store
      .update((session) => remember(session, { costUsd, milliseconds: event.milliseconds }))
      .catch((error: unknown) => warnings.push(`This turn is missing from memory. ${messageOf(error)}`));
  }
  return { event, receipt, receiptLines: [...receiptLines(receipt), ...verifyLine(event.verify)], warnings };
}

function eventFor(plan: Plan, sessionId: string): Unstamped<TurnEvent> {
  const { id, source, prompt, clarification, memory, decision, smallModelCalls } = plan;
  const { normalizer, route, reason, spec, facts, corrections } = decision;
  return {
    type: 'turn',
    id,
    source,
    sessionId,
    milliseconds: smallModelCalls.reduce((sum, call) => sum + call.milliseconds, 0),
    prompt,
    clarification,
    memory,
    normalizer,
    route,
    reason,
    spec,
    facts,
    corrections,
    forward: taskOf(plan),
    context: null,
    tokens: { ...promptTokens(plan), context: 0 },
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
