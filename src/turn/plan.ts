// The first half of a turn: from what was typed to a decision. Nothing here stores or launches anything.
import { quotedFor } from '../agents/quoted';
import { estimateTokens } from '../agents/tokens';
import type { Decision, RouteRequest } from '../routing/decision';
import { passThrough, type RouteOptions, routePrompt, withBrief } from '../routing/route';
import { standingIn } from '../session/constraints/standing';
import { historyOf } from '../session/memory';
import type { Session } from '../session/session';
import { isSlashCommand } from '../text/slash-command';
import type { DecidedTurn, Turn } from './turn';

/** What a normalizer is told besides the session. */
export interface Surroundings extends Partial<Pick<RouteRequest, 'activeFile' | 'autonomous' | 'letSlmAnswer'>> {
  /** One line for each turn that was sent and is not in memory yet. */
  underway?: string[];
  /** The words of the project's constraints. */
  project?: string[];
}

export function withMemory(turn: Turn, session: Session, around: Surroundings = {}): Turn {
  const { underway = [], project = [], activeFile = null, autonomous = false, letSlmAnswer = false } = around;
  const history = [...historyOf(session), ...underway];
  const standingConstraints = [...project, ...standingIn(session).map(({ text }) => text)];
  const { lastMessage } = session;
  return { ...turn, memory: { history, lastMessage, standingConstraints, activeFile, autonomous, letSlmAnswer } };
}

export async function decide(turn: Turn, options: RouteOptions): Promise<DecidedTurn> {
  const decision = await routePrompt(requestOf(turn), options);
  const smallModelCalls = [...turn.smallModelCalls, ...(decision.smallModel ? [decision.smallModel] : [])];
  const { intent, scope, risk } = decision.spec;
  const isWeighty = decision.smallModel !== null && intent === 'act' && (scope === 'broad' || risk === 'high');
  const offer = isWeighty && turn.source === 'editor' && turn.wants.mode !== 'plan' && { offersPlan: true };
  return { ...turn, decision: { ...decision, ...offer }, smallModelCalls, edited: false };
}

/** Consults no normalizer. */
export function sendAsTyped(turn: Turn, reason: string): DecidedTurn {
  const asTyped = passThrough(requestOf(turn), reason);
  const { route, forward, facts } = asTyped;
  const decided = { ...turn, decision: turn.decision ?? asTyped, edited: false };
  return overruled(decided, { route, reason, forward, facts, brief: null });
}

/** Adds the user's answer to our question. The turn is then decided again. */
export function withAnswer(turn: Turn, answer: string): Turn {
  const answers = turn.clarification ? `${turn.clarification.answer}\n${answer}` : answer;
  return { ...turn, clarification: { question: turn.decision?.question ?? '', answer: answers } };
}

export function sendAsQuestion(turn: DecidedTurn): DecidedTurn {
  if (turn.decision.route === 'answer') return turn;
  const asTyped = sendAsTyped(turn, 'You chose to have it answered.');
  const forward = `${asTyped.decision.forward}\n\nAnswer in words. Do not change any file.`;
  return overruled(asTyped, { route: 'answer', forward });
}

/** For a user who wants to add something before the agent starts. */
export function askUser(turn: DecidedTurn): DecidedTurn {
  const question = 'What should the agent know before it starts?';
  return overruled(turn, { route: 'clarify', reason: 'You chose to add detail.', question, forward: null });
}

export function withEditedBrief(turn: DecidedTurn, brief: string): DecidedTurn {
  const decision = withBrief(turn.decision, requestOf(turn), brief);
  return decision === turn.decision ? turn : { ...turn, decision, edited: decision.brief !== null };
}

/** The text for the agent, followed by the attachments. Null when nothing is forwarded. */
export function taskOf(turn: DecidedTurn): string | null {
  const { prompt, ownLength = prompt.length, decision, agent } = turn;
  if (decision.forward === null) return null;
  const withPiped = prompt.slice(0, ownLength) + quotedFor(agent, prompt.slice(ownLength));
  return withAttachments(
    decision.forward.replace(prompt, () => withPiped),
    turn,
  );
}

export function promptTokens(turn: DecidedTurn): { typed: number; forwarded: number } {
  const typed = [turn.prompt, turn.clarification?.answer].filter(Boolean).join('\n');
  const agent = turn.agent ?? undefined;
  return {
    typed: estimateTokens(withAttachments(typed, turn), agent),
    forwarded: estimateTokens(taskOf(turn) ?? '', agent),
  };
}

/** What the user wrote in this turn, without attachments and piped text. Constraints are looked for in it. */
export function ownWords({ prompt, ownLength, clarification, edited, decision }: Turn): string {
  return [prompt.slice(0, ownLength), clarification?.answer, edited && decision?.brief].filter(Boolean).join('\n');
}

export function isTypedCommand({ prompt, decision }: DecidedTurn): boolean {
  return decision.forward === prompt && isSlashCommand(prompt);
}

export function requestOf({
  prompt,
  ownLength,
  pasted,
  clarification,
  attachments,
  images,
  memory,
}: Turn): RouteRequest {
  const none = { history: [], lastMessage: null, standingConstraints: [], activeFile: null };
  const hasImages = images.length > 0;
  // The small model is told that something is attached, but never shown it.
  const letSlmAnswer = Boolean(memory?.letSlmAnswer) && !hasImages && attachments.length === 0;
  const typed = { prompt, ownLength, pasted, clarification, attachments, hasImages };
  return { ...none, autonomous: false, ...memory, letSlmAnswer, ...typed };
}

export function withAttachments(words: string, { attachments, agent }: Pick<Turn, 'attachments' | 'agent'>): string {
  return [words, ...attachments.map(({ text }) => quotedFor(agent, text))].join('\n\n');
}

function overruled(turn: DecidedTurn, change: Partial<Decision>): DecidedTurn {
  const cleared = { question: null, options: [], answer: null, corrections: [] };
  return { ...turn, decision: { ...turn.decision, ...cleared, ...change } };
}
