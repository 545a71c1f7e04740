// A turn's traces: its receipt, its event in the log and its line in memory.
import { sumIfKnown } from '../models/prices';
import { estimateTokens } from '../models/tokens';
import { type FinishedTurn, recordTurn } from '../session/memory';
import { appendEvent, type Unstamped } from '../telemetry/append';
import type { TurnEvent } from '../telemetry/events';
import { type Receipt, receiptFor } from '../telemetry/receipt';
import { receiptLines, verifyLine } from '../telemetry/receipt-lines';
import type { Line } from '../telemetry/wording';
import { messageOf } from '../workspace/errors';
import type { Pilot } from './pilot';
import { type Plan, promptTokens, taskOf } from './plan';
import { pathsOf, type Work } from './work';

export interface Recorded {
  event: Unstamped<TurnEvent>;
  receipt: Receipt;
  receiptLines: Line[];
  /** Whatever could not be seen or saved during the turn, with the cause. */
  warnings: string[];
}

type Memory = Omit<FinishedTurn, 'costUsd' | 'milliseconds'>;

/** For a turn that ends at our question or at the small model's answer. */
export async function recordOwnTurn(pilot: Pilot, plan: Plan): Promise<Recorded> {
  const { answer, spec } = plan.decision;
  const event = eventFor(plan, (await pilot.store.read()).id);
  const memory = { summary: spec.memory_record, files: [], lastMessage: answer, thread: null, contextTokens: null };
  return record(pilot, event, answer === null ? null : memory, []);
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
    tokens: { ...routed.tokens, context: estimateTokens(context ?? '') + retryTokens },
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
  const memory = {
    summary: plan.decision.spec.memory_record,
    files: pathsOf(work),
    thread: threadId === null ? null : { agent, id: threadId },
    carriedContext: context !== null,
    status,
    lastMessage,
    contextTokens,
  };
  return record(pilot, event, memory, turn.warnings);
}

async function record(
  pilot: Pilot,
  event: Unstamped<TurnEvent>,
  memory: Memory | null,
  earlier: string[],
): Promise<Recorded> {
  const warnings = [...earlier];
  const receipt = await receiptFor(event, pilot);
  try {
    appendEvent(pilot.stateFolder, pilot.settings, event);
  } catch (error) {
    warnings.push(`This turn is missing from telemetry: ${messageOf(error)}`);
  }
  if (memory) {
    const costUsd = sumIfKnown([receipt.agent, receipt.smallModel].map((spent) => (spent ? spent.costUsd : 0)));
    await pilot.store
      .update((session) => recordTurn(session, { ...memory, costUsd, milliseconds: event.milliseconds }))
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
