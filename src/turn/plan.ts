// The first half of a turn: from what was typed to a decision. Nothing here stores or launches anything.
import * as z from 'zod';
import { estimateTokens } from '../models/tokens';
import { SmallModelCall } from '../models/usage';
import { Clarification, Decision, type RouteRequest } from '../routing/decision';
import { passThrough, type RouteOptions, routePrompt } from '../routing/route';
import { adoptConstraints } from '../session/constraints';
import { backgroundOf } from '../session/context';
import { historyOf } from '../session/memory';
import type { Session } from '../session/session';
import { newEventId } from '../telemetry/log/append';
import { TurnEvent } from '../telemetry/log/events';

export const Plan = z.object({
  /** Also the id of the turn's card and of its event in the log. */
  id: z.string(),
  source: TurnEvent.shape.source,
  prompt: z.string(),
  clarification: Clarification.nullable(),
  memory: TurnEvent.shape.memory,
  decision: Decision,
  /** The user rewrote the brief, so it and not the prompt is their last word. */
  edited: z.boolean(),
  smallModelCalls: z.array(SmallModelCall),
});
export type Plan = z.infer<typeof Plan>;

export interface Typed extends Partial<Omit<RouteRequest, 'history' | 'lastMessage' | 'standingConstraints'>> {
  id?: string;
  source: Plan['source'];
  prompt: string;
  /** One line for each turn that was sent and is not in memory yet. */
  underway?: string[];
}

export async function planTurn(typed: Typed, session: Session, options: RouteOptions): Promise<Plan> {
  const draft = draftOf(typed, session);
  return decided(draft, await routePrompt(requestOf(draft), options));
}

/** A plan that consults no normalizer. */
export function planPassthrough(typed: Typed, session: Session, reason: string): Plan {
  const draft = draftOf(typed, session);
  return decided(draft, passThrough(requestOf(draft), reason));
}

/** Routes the prompt again, together with the user's answer to our question. */
export async function answerQuestion(plan: Plan, answer: string, options: RouteOptions): Promise<Plan> {
  const answers = plan.clarification ? `${plan.clarification.answer}\n${answer}` : answer;
  const draft = { ...plan, clarification: { question: plan.decision.question ?? '', answer: answers } };
  return decided(draft, await routePrompt(requestOf(draft), options));
}

export function sendAsTyped(plan: Plan, reason: string): Plan {
  const { forward, facts } = passThrough(requestOf(plan), reason);
  return overruled(plan, { route: 'passthrough', reason, forward, facts });
}

export function sendAsQuestion(plan: Plan): Plan {
  if (plan.decision.route === 'answer') return plan;
  const asTyped = sendAsTyped(plan, 'You chose to have it answered.');
  const forward = `${asTyped.decision.forward}\n\nAnswer in words. Do not change any file.`;
  return overruled(asTyped, { route: 'answer', forward });
}

/** For a user who wants to add something before the agent starts. */
export function askUser(plan: Plan): Plan {
  const question = 'What should the agent know before it starts?';
  return overruled(plan, { route: 'clarify', reason: 'You chose to add detail.', question, forward: null });
}

export function withEditedBrief(plan: Plan, brief: string): Plan {
  if (plan.decision.route === 'act' && brief === plan.decision.forward) return plan;
  const reason = 'You edited the brief.';
  const { forward, facts, spec } = passThrough({ ...requestOf(plan), prompt: brief, clarification: null }, reason);
  const summarised = { ...plan.decision.spec, memory_record: spec.memory_record };
  return { ...overruled(plan, { route: 'act', reason, forward, facts, spec: summarised }), edited: true };
}

/** The text for the agent, followed by the attachments as they are. Null when nothing is forwarded. */
export function taskOf({ decision, memory }: Plan): string | null {
  return decision.forward === null ? null : withAttachments(decision.forward, memory);
}

export function promptTokens(plan: Plan): { typed: number; forwarded: number } {
  const typed = plan.clarification && !plan.edited ? ownWords(plan) : plan.prompt;
  return { typed: estimateTokens(withAttachments(typed, plan.memory)), forwarded: estimateTokens(taskOf(plan) ?? '') };
}

function withAttachments(text: string, { attachments }: Plan['memory']): string {
  return [text, ...attachments.map((attachment) => attachment.text)].join('\n\n');
}

/** What the user said in this turn, which is where constraints are looked for. */
export function ownWords(plan: Pick<Plan, 'prompt' | 'clarification'> & Partial<Plan>): string {
  if (plan.edited) return plan.decision?.forward ?? plan.prompt;
  return plan.clarification ? `${plan.prompt}\n${plan.clarification.answer}` : plan.prompt;
}

type Draft = Omit<Plan, 'decision'>;

function draftOf(typed: Typed, session: Session): Draft {
  const { id = newEventId(), source, prompt, clarification = null, underway = [] } = typed;
  const { attachments = [], activeFile = null, autonomous = false, letSlmAnswer = false } = typed;
  const memory = {
    history: [...historyOf(session), ...underway],
    lastMessage: session.lastMessage,
    standingConstraints: backgroundOf(adoptConstraints(session, ownWords({ prompt, clarification }))).constraints,
    activeFile,
    attachments,
    autonomous,
    letSlmAnswer,
  };
  return { id, source, prompt, clarification, memory, edited: false, smallModelCalls: [] };
}

function requestOf({ prompt, clarification, memory }: Draft): RouteRequest {
  return { prompt, clarification, ...memory };
}

function decided(draft: Draft, decision: Decision): Plan {
  const smallModelCalls = [...draft.smallModelCalls, ...(decision.smallModel ? [decision.smallModel] : [])];
  return { ...draft, decision, smallModelCalls };
}

function overruled(plan: Plan, change: Partial<Decision>): Plan {
  const cleared = { question: null, options: [], answer: null, corrections: [] };
  return { ...plan, decision: { ...plan.decision, ...cleared, ...change } };
}
