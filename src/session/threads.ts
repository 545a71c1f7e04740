// A session's threads: what each has been told, and which one the next turn continues.
import type { AgentId } from '../agents/turn';
import type { SharedSettings } from '../workspace/shared-settings';
import type { MemoryMode } from './memory';
import { type RolloverAdvice, rolloverFor } from './rollover-rule';
import type { Session, Thread, Told } from './session';

const MAX_THREADS = 40;

export const TOLD_NOTHING: Told = { constraints: [], turns: 0, remarks: 0, handoff: false };

export function newThread(agent: AgentId, id: string): Thread {
  const unmeasured = { lastTurnAt: null, contextTokens: null, model: null, cacheExpiresAt: null };
  return { agent, id, isOurs: false, state: 'open', told: TOLD_NOTHING, task: [], ...unmeasured };
}

export function threadIn(session: Session, id: string | null): Thread | null {
  return session.threads.find((thread) => thread.id === id) ?? null;
}

/** Adds the thread if it is new, and makes it the one used last. */
export function withThread(session: Session, agent: AgentId, id: string, change: Partial<Thread>): Session {
  const thread = { ...(threadIn(session, id) ?? newThread(agent, id)), ...change };
  const threads = [...session.threads.filter((other) => other.id !== id), thread];
  if (threads.length <= MAX_THREADS) return { ...session, threads };
  // Many short runs by hand must not push out the thread that the sidebar continues.
  const spare = threads.find(
    (other) => other !== thread && !resumable(session, other.agent).slice(0, 1).includes(other),
  );
  return { ...session, threads: threads.filter((other) => other !== spare) };
}

export function withTold(session: Session, agent: AgentId, id: string, told: Told): Session {
  const { handoff } = session;
  const isTaken = handoff?.isWaiting && told.handoff;
  return withThread(isTaken ? { ...session, handoff: { ...handoff, isWaiting: false } } : session, agent, id, { told });
}

/** The threads that a turn of ours may continue, the one used last first, and spare ones after the others. */
export function resumable(session: Session, agent: AgentId): Thread[] {
  return session.threads
    .filter((thread) => thread.agent === agent && thread.isOurs && thread.state !== 'left')
    .reverse()
    .sort((one, other) => Number(one.isSpare ?? false) - Number(other.isSpare ?? false));
}

/** The next turn of ours starts a fresh thread: on this agent, or else on either. */
export function leaveThreads(session: Session, agent?: AgentId): Session {
  const leave = (thread: Thread): Thread => (agent && thread.agent !== agent ? thread : { ...thread, state: 'left' });
  return { ...session, threads: session.threads.map(leave) };
}

/** Undoes a rollover. The thread then hears of the turns that it has missed. */
export function goBackTo(session: Session, id: string): Session {
  const thread = threadIn(session, id);
  if (!thread) throw new Error('That thread is no longer known to this session.');
  return withThread(leaveThreads(session, thread.agent), thread.agent, id, { state: 'kept' });
}

export function rolloverOf(thread: Thread, memory: MemoryMode, { rollover }: SharedSettings): RolloverAdvice {
  const advice = rolloverFor({ ...thread, memory, rollover, now: Date.now() });
  const isOverruled = thread.state === 'kept' && advice.action === 'take' && memory !== 'bounded';
  return isOverruled ? { ...advice, action: 'offer' } : advice;
}
