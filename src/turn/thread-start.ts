// What a hook tells a thread when it starts, is resumed or has been compacted, and what it tells a subagent.
import type { Constraint } from '../constraints/record';
import { type Binding, bindingOf } from '../session/constraints/enforcement';
import { type ProjectRules, projectRules } from '../session/constraints/project';
import { standingIn } from '../session/constraints/standing';
import { contextFor, type InForce } from '../session/context';
import { threadFile } from '../session/layout';
import { latestRemark } from '../session/memory';
import type { Session } from '../session/session';
import { shelve } from '../session/shelf';
import { readSession, writeSession } from '../session/store';
import { threadIn, withTold } from '../session/threads';
import { STORE_FORMAT } from '../workspace/format';
import type { Checkout } from './checkout';
import { exchangeReader } from './exchange';
import { expectedIn, type SeenThread, sessionOfThread } from './life/which-turn';
import { inForceOf, taskIn } from './ruling';
import { isRunning, NO_EFFECTS } from './turn';
import { readTurn } from './turn-store';

export interface ThreadStart extends SeenThread {
  cause: 'fresh' | 'resume' | 'compaction';
  /** What the thread was told at this same start may not have reached it. */
  isRepeat?: boolean;
  /** The most bytes that the hook may add. */
  maxBytes: number;
}

export interface Greeting {
  context: string | null;
  holding: Constraint[];
  hasHandoff: boolean;
}

/** Null when the message that we are sending says it all. */
export async function sightThread(checkout: Checkout, seen: ThreadStart): Promise<Greeting | null> {
  const { store, stateFolder } = checkout;
  const { agent, threadId, cause, isRepeat } = seen;
  if (cause !== 'compaction' && expectedIn(checkout, seen)) return null;
  const [sessionId, project] = await Promise.all([
    sessionOfThread(checkout, seen),
    projectRules(store, checkout.folder),
  ]);
  return store.locked(async () => {
    const saved = readSession(store, sessionId);
    const session = isRepeat && cause === 'fresh' ? withoutThread(saved, threadId) : saved;
    const stored = threadIn(session, threadId);
    const isUntold = stored && (cause === 'compaction' || isRepeat);
    const thread = isUntold ? { ...stored, told: { ...stored.told, constraints: [] } } : stored;
    const { holding, inForce } = inForceNow(checkout, session, project, seen);
    const hasHandoff = cause === 'fresh' && !stored && (session.handoff?.isWaiting ?? false);
    const readExchange = hasHandoff ? exchangeReader(store, sessionId) : null;
    const { text, told } = contextFor({
      // Remarks wait for the next prompt, whose turn keeps them in case its hook is cut off.
      session: { ...session, remarks: [] },
      thread,
      inForce,
      readExchange,
      shelve: (long) => shelve(store, sessionId, long),
    });
    const fits = !hasHandoff || Buffer.byteLength(text ?? '') <= seen.maxBytes;
    const context = fits ? text : throughFile(checkout, session, inForce, text ?? '');

    // A task's constraints end with it, and nobody need announce that.
    const task = holding.filter(({ lasts }) => lasts === 'task').map((each) => each.text);
    const constraints = told.constraints.filter((each) => !task.includes(each));
    const remarks = stored?.told.remarks ?? latestRemark(session);
    await writeSession(store, withTold(session, agent, threadId, { ...told, constraints, remarks }));
    if (bindingOf(stateFolder, agent, threadId)?.sessionId !== sessionId) {
      const binding: Binding = { v: STORE_FORMAT, sessionId, turnId: null, extra: project.applying };
      await store.write(threadFile(agent, threadId), binding);
    }
    return { context, holding, hasHandoff };
  });
}

/** As before the thread's start, so the handoff that it took waits again. */
function withoutThread(session: Session, threadId: string): Session {
  const { handoff, threads } = session;
  const hadHandoff = handoff && threadIn(session, threadId)?.told.handoff;
  const others = threads.filter(({ id }) => id !== threadId);
  return { ...session, threads: others, handoff: hadHandoff ? { ...handoff, isWaiting: true } : handoff };
}

/** A subagent starts with an empty history, so it is told all that holds in its parent's turn. */
export async function subagentContext(checkout: Checkout, parent: SeenThread): Promise<string | null> {
  const session = readSession(checkout.store, await sessionOfThread(checkout, parent));
  const { inForce } = inForceNow(checkout, session, await projectRules(checkout.store, checkout.folder), parent);
  return contextFor({ session, thread: null, inForce, readExchange: null }).text;
}

function inForceNow(
  { store, stateFolder }: Checkout,
  session: Session,
  project: ProjectRules,
  { agent, threadId }: SeenThread,
): { holding: Constraint[]; inForce: InForce } {
  const id = bindingOf(stateFolder, agent, threadId)?.turnId;
  const latest = id ? readTurn(store, { sessionId: session.id, id }) : null;
  const turn = latest && isRunning(latest) ? latest : null;
  const effects = turn?.effects ?? NO_EFFECTS;
  const task = taskIn(turn?.run?.constraints ?? []);
  const lasting = [...project.applying, ...standingIn(session)].map(
    (rule) => task.find(({ id }) => id === rule.id) ?? rule,
  );
  const holding = [...lasting, ...task.filter(({ lasts }) => lasts === 'task')];
  return { holding, inForce: inForceOf(holding, project, effects) };
}

function throughFile({ store }: Checkout, session: Session, inForce: InForce, text: string): string {
  const path = shelve(store, session.id, text);
  if (path === null) return text;
  const constraints = contextFor({ session, thread: null, inForce, readExchange: null }).text;
  const pointer = `PromptPilot has a handoff from earlier work for you in ${path} . Read all of it before you start.`;
  return [pointer, constraints].filter(Boolean).join('\n\n');
}
