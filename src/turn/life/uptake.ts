// What words do to their session once the agent has them: its constraints, its threads, and what hooks enforce.
import type { Binding } from '../../session/constraints/enforcement';
import type { ProjectRules } from '../../session/constraints/project';
import { threadFile } from '../../session/layout';
import { titleFrom } from '../../session/memory';
import type { Session } from '../../session/session';
import { readSession, type Store, writeSession } from '../../session/store';
import { leaveThreads, threadIn, withThread, withTold } from '../../session/threads';
import { unique } from '../../text/lists';
import { STORE_FORMAT } from '../../workspace/format';
import { ruleOnPrompt } from '../carry';
import type { Checkout } from '../checkout';
import { boundIn, ruleOnWords, taskIn, type Words } from '../ruling';
import type { BegunTurn } from '../turn';

// All of these run only inside `store.locked`.

/** `before` is the turn without the event. It was taken already if it has only moved to another thread. */
export async function adoptPrompt(
  checkout: Checkout,
  before: BegunTurn,
  taken: BegunTurn,
  project: ProjectRules,
): Promise<BegunTurn> {
  const { store } = checkout;
  const stored = readSession(store, taken.sessionId);
  if (before.run.isTaken) {
    await writeSession(store, withThreadOf(stored, taken));
    return taken;
  }
  const { session, effects, holding } = ruleOnPrompt(checkout, before, stored, project, before.run.cwd);
  const turn = { ...taken, effects, run: { ...taken.run, constraints: holding } };
  const titled = { ...session, title: session.title ?? titleFrom(turn.prompt), updatedAt: Date.now() };
  const remaining = turn.run.freshThread === 'replaces' ? leaveThreads(titled, turn.agent) : titled;
  await writeSession(store, withThreadOf(remaining, turn));
  return turn;
}

function withThreadOf(session: Session, { agent, source, run }: BegunTurn): Session {
  const { threadId, told, constraints, freshThread } = run;
  if (threadId === null) return session;
  const isOurs = source !== 'hook' || (threadIn(session, threadId)?.isOurs ?? false);
  const facts = { isOurs, task: taskIn(constraints), ...(freshThread === 'beside' && { isSpare: true }) };
  const used = withThread(session, agent, threadId, facts);
  return told ? withTold(used, agent, threadId, told.after) : used;
}

/** Takes the constraints in words that arrive, or are understood, after the prompt was taken. */
export async function adoptWords(
  { store, folder, stateFolder }: Checkout,
  turn: BegunTurn,
  words: Pick<Words, 'text' | 'pasted' | 'proposal' | 'isReread'>,
  project: ProjectRules,
): Promise<BegunTurn> {
  const { agent, run, effects } = turn;
  const setting = { turnId: turn.id, root: folder, cwd: run.cwd, task: taskIn(run.constraints), earlier: effects };
  const ruled = ruleOnWords({ ...words, ...setting, stateFolder }, readSession(store, turn.sessionId), project);
  const thread = threadIn(ruled.session, run.threadId);
  // The user has just typed these into the thread, so it need not be told them.
  const stated = ruled.effects.adopted.map(({ text }) => text);
  const told = thread && { ...thread.told, constraints: unique([...thread.told.constraints, ...stated]) };
  await writeSession(store, thread && told ? withTold(ruled.session, agent, thread.id, told) : ruled.session);
  return { ...turn, effects: ruled.effects, run: { ...run, constraints: ruled.holding } };
}

/** Ties the thread to this turn, for the hooks. */
export async function writeBinding(store: Store, { agent, sessionId, id, run }: BegunTurn): Promise<void> {
  const { threadId, constraints, sentBackFor } = run;
  const binding: Binding = { v: STORE_FORMAT, sessionId, turnId: id, extra: boundIn(constraints), sentBackFor };
  if (threadId) await store.write(threadFile(agent, threadId), binding);
}
