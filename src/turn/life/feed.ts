// Ties a running turn to the agent's thread, so that hooks, recovery and later turns can find it.
import type { Taken } from '../../agents/turn';
import type { Proposal } from '../../constraints/proposal';
import type { Binding } from '../../session/constraints/enforcement';
import { projectRules } from '../../session/constraints/project';
import { threadFile } from '../../session/layout';
import type { Session } from '../../session/session';
import { readSession, type Store, writeSession } from '../../session/store';
import { threadIn, withThread, withTold } from '../../session/threads';
import { unique } from '../../text/lists';
import { STORE_FORMAT } from '../../workspace/format';
import { redactSecrets } from '../../workspace/secrets';
import type { Checkout } from '../checkout';
import { rulingOn, taskIn } from '../ruling';
import { type BegunTurn, hasBegun, isRunning, type Run, type Turn, type TurnRef } from '../turn';
import { readTurn, writeTurn } from '../turn-store';

/** The agent has taken a prompt of ours. */
export function markTaken({ store }: Checkout, ref: TurnRef, { threadId, promptId }: Taken): Promise<void> {
  return store.locked(async () => {
    const turn = readTurn(store, ref);
    if (!turn || !hasBegun(turn) || !isRunning(turn)) return;
    await bind(store, turn, { threadId, promptId: promptId ?? turn.run.promptId });
  });
}

/** Only inside `store.locked`. */
export async function bind(
  store: Store,
  turn: BegunTurn,
  seen: Partial<Run> & { threadId: string },
): Promise<BegunTurn> {
  const bound = { ...turn, run: { ...turn.run, ...seen } };
  if (turn.run.threadId !== seen.threadId) {
    await writeSession(store, withThreadOf(readSession(store, turn.sessionId), turn, seen.threadId));
  }
  await writeBinding(store, bound);
  return writeTurn(store, bound);
}

/** The session once the thread has the turn's prompt and context. */
export function withThreadOf(session: Session, { agent, source, run }: BegunTurn, threadId: string): Session {
  const isOurs = source !== 'hook' || (threadIn(session, threadId)?.isOurs ?? false);
  const used = withThread(session, agent, threadId, { isOurs, task: taskIn(run.constraints) });
  return run.told ? withTold(used, agent, threadId, run.told.after) : used;
}

/** Only inside `store.locked`. */
export async function writeBinding(store: Store, { agent, sessionId, id, run, effects }: BegunTurn): Promise<void> {
  const extra = run.constraints.filter(({ lasts }) => lasts !== 'session');
  const binding: Binding = {
    v: STORE_FORMAT,
    sessionId,
    turnId: id,
    extra,
    lifted: effects.lifted.map(({ id }) => id),
    ...(run.sentBackFor && { sentBackFor: run.sentBackFor }),
  };
  if (run.threadId) await store.write(threadFile(agent, run.threadId), binding);
}

/** Words that the user sent into a turn. Whoever sees them may call this: they are taken once. */
export async function addSteering(checkout: Checkout, ref: TurnRef, text: string): Promise<void> {
  const isKnown = ({ steering }: Turn): boolean =>
    steering.some((each) => redactSecrets(each).trim() === redactSecrets(text).trim());
  await addWords(checkout, ref, (turn) =>
    isKnown(turn) ? null : { text, change: { steering: [...turn.steering, text] } },
  );
}

interface MoreWords {
  text: string;
  proposal?: Proposal | null;
  change: Partial<Turn>;
}

/** Takes the constraints in words that arrive, or are understood, after the turn began. */
export async function addWords(
  checkout: Checkout,
  ref: TurnRef,
  more: (turn: BegunTurn) => MoreWords | null,
): Promise<void> {
  const { store, folder } = checkout;
  const project = await projectRules(store, folder);
  await store.locked(async () => {
    const turn = readTurn(store, ref);
    const words = turn && hasBegun(turn) && more(turn);
    if (!words) return;
    const { agent, run, effects } = turn;
    const setting = { turnId: turn.id, root: folder, cwd: run.cwd, task: taskIn(run.constraints), earlier: effects };
    const ruled = rulingOn({ proposal: null, ...words, ...setting }, readSession(store, turn.sessionId), project);
    const thread = threadIn(ruled.session, run.threadId);
    // The thread has these from the user's own lips.
    const stated = ruled.effects.adopted.map(({ text }) => text);
    const told = thread && { ...thread.told, constraints: unique([...thread.told.constraints, ...stated]) };
    await writeSession(store, thread && told ? withTold(ruled.session, agent, thread.id, told) : ruled.session);
    const changed = { ...turn, ...words.change, effects: ruled.effects, run: { ...run, constraints: ruled.holding } };
    if (hasBegun(changed) && isRunning(changed)) await writeBinding(store, changed);
    await writeTurn(store, changed);
  });
}
