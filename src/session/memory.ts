import * as z from 'zod';
import type { AgentId, TurnStatus } from '../agents/turn';
import { findConstraints } from '../constraints/wording';
import { clipMiddle, oneLine } from '../text/clip';
import { unique } from '../text/lists';
import { count, plural } from '../text/numbers';
import { redactSecrets } from '../workspace/secrets';
import { emptySession, type Session, type TurnRecord } from './session';

export const MemoryMode = z.enum(['auto', 'bounded', 'native']);
export type MemoryMode = z.infer<typeof MemoryMode>;

/** The window that goes to the normalizer and to a fresh thread. */
export const CARRIED_TURNS = 8;
/** What a checkpoint can draw on. */
const STORED_TURNS = 50;
const STORED_FILES = 100;
const CARRIED_FILES = 8;
const SUMMARY_LENGTH = 300;
const LAST_MESSAGE_LENGTH = 4000;
const LONG_PAUSE_HOURS = 4;
export const HEAVY_CONTEXT_TOKENS = 100_000;

const AUTO_RESUMES: Record<AgentId, boolean> = { claude: true, codex: false };

export interface FinishedTurn {
  /** The normalizer's `memory_record`. */
  summary: string;
  files: string[];
  /** Null keeps the earlier message, so that "yes" can be said again after a failure. */
  lastMessage: string | null;
  /** Null when no agent ran, or its thread is not known. */
  thread: { agent: AgentId; id: string } | null;
  contextTokens: number | null;
  /** Null when it is not known. */
  costUsd: number | null;
  milliseconds: number;
  status?: TurnStatus;
  /** False when the prompt went without `contextFor`'s block, as one typed into the agent's terminal does. */
  carriedContext?: boolean;
  /** The standing constraints when the turn began. The user may have dropped one since. */
  constraints?: string[];
  at?: Date;
}

export function recordTurn(session: Session, turn: FinishedTurn): Session {
  const { thread, status = 'finished', carriedContext = true, at = new Date() } = turn;
  const seenBy = thread ? [thread.agent] : [];
  // A turn that did not finish may never have reached the model, so its context is sent again.
  const caughtUp = thread && carriedContext && status === 'finished' ? markSeen(session, thread.agent) : session;
  const files = turn.files.slice(0, STORED_FILES);
  const summary = withoutConstraints(oneLine(redactSecrets(turn.summary), SUMMARY_LENGTH));
  const record = { summary, status, files, moreFiles: turn.files.length - files.length, seenBy };
  const { totals } = session;
  return {
    ...withThread(caughtUp, turn),
    records: [...caughtUp.records, record].slice(-STORED_TURNS),
    ...(turn.lastMessage?.trim() && {
      lastMessage: clipMiddle(redactSecrets(turn.lastMessage), LAST_MESSAGE_LENGTH),
      lastMessageSeenBy: seenBy,
    }),
    lastTurnAt: at.toISOString(),
    totals: {
      turns: totals.turns + 1,
      unpricedTurns: totals.unpricedTurns + (turn.costUsd === null ? 1 : 0),
      costUsd: totals.costUsd + (turn.costUsd ?? 0),
      milliseconds: totals.milliseconds + turn.milliseconds,
    },
  };
}

/** Notes the turn's thread and its size, and nothing of what was said. */
export function withThread(
  session: Session,
  { thread, contextTokens, constraints = [] }: Pick<FinishedTurn, 'thread' | 'contextTokens' | 'constraints'>,
): Session {
  if (!thread) return session;
  const { agent, id } = thread;
  const earlier = (session.threads[agent] === id && session.toldConstraints[agent]) || [];
  const told = unique([...earlier, ...constraints, ...session.constraints]);
  return {
    ...session,
    threads: { ...session.threads, [agent]: id },
    toldConstraints: { ...session.toldConstraints, [agent]: told },
    contextTokens,
  };
}

/** A summary that quotes the prompt would repeat "don't commit yet", or a retired constraint, to every later turn. */
function withoutConstraints(summary: string): string {
  let rest = summary;
  for (const constraint of findConstraints(summary)) {
    // In "why is it slow? don't fix it" the question is the task.
    const start = rest.indexOf(constraint.replace(/^.*\? /, ''));
    const end = rest.indexOf(constraint) + constraint.length;
    if (start < 0 || end <= start) continue;
    const before = rest.slice(0, start).replace(/[\s,;:(–—-]*(?:\b(?:and|but|also),? )*$/i, '');
    const after = rest.slice(end).replace(/^\)/, '');
    rest = /(?:^|[.!?])$/.test(before) ? before + after.replace(/^[.!,;]+/, '') : before + after;
  }
  return rest === summary ? summary : rest.trim() || 'Stated a constraint';
}

function markSeen(session: Session, agent: AgentId): Session {
  const withAgent = (seenBy: AgentId[]): AgentId[] => (seenBy.includes(agent) ? seenBy : [...seenBy, agent]);
  return {
    ...session,
    records: session.records.map((record) => ({ ...record, seenBy: withAgent(record.seenBy) })),
    lastMessageSeenBy: withAgent(session.lastMessageSeenBy),
    toldConstraints: { ...session.toldConstraints, [agent]: [] },
    handoff: session.handoff && { ...session.handoff, seenBy: withAgent(session.handoff.seenBy) },
  };
}

/** One line for each turn that a fresh thread is told about, oldest first. */
export function carriedTurns(session: Session): string[] {
  return session.records.slice(-CARRIED_TURNS).map(lineFor);
}

/** What the normalizer is told: the carried turns, after a line about the handoff if the session began with one. */
export function historyOf(session: Session): string[] {
  if (!session.handoff) return carriedTurns(session);
  const { goal, openItems } = session.handoff.content;
  const open = openItems.length > 0 ? ` Open items: ${oneLine(openItems.join('; '), 2 * SUMMARY_LENGTH)}` : '';
  return [`Started from a handoff. Goal: ${oneLine(goal, SUMMARY_LENGTH)}${open}`, ...carriedTurns(session)];
}

export function lineFor({ summary, status, files, moreFiles }: TurnRecord): string {
  const outcome = status === 'finished' ? summary : `${summary} (${status})`;
  if (files.length === 0) return outcome;
  const named = files.slice(0, CARRIED_FILES).map((file) => oneLine(file, SUMMARY_LENGTH));
  const more = files.length - named.length + moreFiles;
  const stop = /[.!?…]$/.test(outcome) ? '' : '.';
  return `${outcome}${stop} Files: ${named.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

export function threadToResume(session: Session, agent: AgentId, mode: MemoryMode): string | null {
  const resumes = mode === 'auto' ? AUTO_RESUMES[agent] : mode === 'native';
  return resumes ? (session.threads[agent] ?? null) : null;
}

interface SessionAdvice {
  action: 'new-session' | 'restart';
  message: string;
}

/** An offer to the user. Nothing expires by itself. */
export function sessionAdvice(session: Session, now: Date): SessionAdvice | null {
  const hours = session.lastTurnAt ? Math.floor((now.getTime() - Date.parse(session.lastTurnAt)) / 3_600_000) : 0;
  if (hours >= LONG_PAUSE_HOURS) {
    const pause = hours < 48 ? plural(hours, 'hour') : plural(Math.floor(hours / 24), 'day');
    const message = `The last turn was ${pause} ago and is still remembered. Start a new session if this is other work.`;
    return { action: 'new-session', message };
  }
  if (session.contextTokens !== null && session.contextTokens >= HEAVY_CONTEXT_TOKENS) {
    const tokens = count(session.contextTokens);
    const message = `The agent's context has grown to ${tokens} tokens. A restart continues from a short handoff.`;
    return { action: 'restart', message };
  }
  return null;
}

/** The records of `now` that were added after `then` was read. */
export function recordsSince(then: Session, now: Session): TurnRecord[] {
  const added = now.totals.turns - then.totals.turns;
  return added > 0 ? now.records.slice(-added) : [];
}

/** A new session that holds only the turns recorded after `then` was read, and no thread. */
export function remainderSince(then: Session, now: Session): Session {
  const records = recordsSince(then, now).map((record) => ({ ...record, seenBy: [] }));
  const since = (name: keyof Session['totals']): number => now.totals[name] - then.totals[name];
  return {
    ...emptySession(),
    records,
    ...(records.length > 0 && { lastMessage: now.lastMessage, lastTurnAt: now.lastTurnAt }),
    constraints: now.constraints.filter((text) => !then.constraints.includes(text)),
    totals: {
      turns: since('turns'),
      unpricedTurns: since('unpricedTurns'),
      costUsd: since('costUsd'),
      milliseconds: since('milliseconds'),
    },
  };
}
