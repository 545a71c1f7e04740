// What goes to the agent with a prompt, and in which thread. Nothing here changes the session.
import type { AgentId } from '../agents/turn';
import { isBareReply } from '../routing/offline/instant';
import { type ProjectRules, projectRules } from '../session/constraints/project';
import { contextFor, MASK_WARNING } from '../session/context';
import type { MemoryMode } from '../session/memory';
import type { Session, Thread } from '../session/session';
import { shelfPath, shelve } from '../session/shelf';
import { resumable, rolloverOf, TOLD_NOTHING, threadIn } from '../session/threads';
import type { Checkout } from './checkout';
import { exchangeReader } from './exchange';
import { asTyped } from './masked';
import { isTypedCommand, ownWords } from './plan';
import { type Ruling, ruleOnWords, taskIn } from './ruling';
import { type DecidedTurn, hasBegun, NO_EFFECTS, type Run } from './turn';
import { readTurn } from './turn-store';

export interface Start {
  agent: AgentId;
  cwd: string;
  memory: MemoryMode;
  /** The thread that the caller's own agent has open. */
  liveThread?: string | null;
  /** A thread that must be continued, because no fresh one could be given its mode. */
  keptThread?: string | null;
  /** How long a snapshot may hold the prompt up. */
  patienceMs?: number;
}

/** The context that the turn would carry, without storing anything. */
export async function previewContext(
  checkout: Checkout,
  turn: DecidedTurn,
  session: Session,
  start: Start,
): Promise<string | null> {
  if (turn.decision.forward === null) return null;
  const ruled = ruleOnPrompt(checkout, turn, session, await projectRules(checkout.store, checkout.folder), start.cwd);
  return carryFor(checkout, turn, ruled, resumable(session, start.agent)[0] ?? null, start, shelfPath).context;
}

/** What the turn's prompt does to this session's constraints. */
export function ruleOnPrompt(
  checkout: Checkout,
  turn: DecidedTurn,
  session: Session,
  project: ProjectRules,
  cwd: string,
): Ruling {
  const where = { turnId: turn.id, root: checkout.folder, stateFolder: checkout.stateFolder, cwd };
  if (turn.continues) {
    const before = readTurn(checkout.store, { sessionId: turn.sessionId, id: turn.continues });
    // No agent got the words of that turn, so they take effect with this one.
    if (before && hasBegun(before) && !before.run.isTaken) {
      return ruleOnPrompt(checkout, { ...asTyped(before), id: turn.id }, session, project, cwd);
    }
    const task = taskIn(before?.run?.constraints ?? []);
    return ruleOnWords({ ...where, text: '', proposal: null, task, earlier: NO_EFFECTS }, session, project);
  }
  const task = threadIn(session, turn.run?.threadId ?? session.records.at(-1)?.threadId ?? null)?.task ?? [];
  return ruleOnWords(
    { ...where, text: ownWords(turn), pasted: turn.pasted, proposal: turn.decision.proposal, task },
    session,
    project,
  );
}

interface Carry extends Pick<Run, 'told'> {
  /** The thread to continue, or the one that is left for a fresh one. */
  thread: Thread | null;
  left: Thread | null;
  context: string | null;
  /** For the turn's card. */
  notes: string[];
}

export function carryFor(
  checkout: Checkout,
  turn: DecidedTurn,
  ruled: Ruling,
  latest: Thread | null,
  start: Start,
  save: typeof shelve = shelve,
): Carry {
  // A command such as /compact is about the current thread, and would take our block for its argument.
  if (isTypedCommand(turn)) return { thread: latest, left: null, context: null, notes: [], told: null };
  const wouldLeave =
    latest && (turn.wants.freshThread || rolloverOf(latest, start.memory, checkout.settings).action === 'take');
  const leaves = wouldLeave && latest.id !== start.keptThread;
  const thread = leaves ? null : latest;
  const { text, told } = contextFor({
    session: ruled.session,
    thread,
    inForce: ruled.inForce,
    readExchange: exchangeReader(checkout.store, turn.sessionId),
    goesOn: turn.continues !== undefined || isBareReply(turn.prompt),
    shelve: (long) => save(checkout.store, turn.sessionId, long),
  });
  const notes = [
    wouldLeave && !leaves && 'The thread is kept while it is in Plan, since a fresh one would not be.',
    text?.includes(MASK_WARNING) &&
      'A secret in the earlier turns or a constraint went masked, and the agent was told to find it or ask.',
  ].filter((note) => typeof note === 'string');
  const before = thread?.told ?? TOLD_NOTHING;
  return { thread, left: leaves ? latest : null, context: text, notes, told: { before, after: told } };
}
