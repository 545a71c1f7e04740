// What goes to the agent with a prompt, and in which thread. Nothing here stores anything.
import type { AgentId } from '../agents/turn';
import { type ProjectRules, projectRules } from '../session/constraints/project';
import { contextFor } from '../session/context';
import type { MemoryMode } from '../session/memory';
import type { Session, Thread } from '../session/session';
import { resumable, rolloverOf, TOLD_NOTHING, threadIn } from '../session/threads';
import type { Checkout } from './checkout';
import { exchangeReader } from './exchange';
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
  return carryFor(checkout, turn, ruled, resumable(session, start.agent)[0] ?? null, start).context;
}

/** What the turn's prompt does to this session's constraints. */
export function ruleOnPrompt(
  checkout: Checkout,
  turn: DecidedTurn,
  session: Session,
  project: ProjectRules,
  cwd: string,
): Ruling {
  const where = { turnId: turn.id, root: checkout.folder, cwd };
  if (turn.continues) {
    const before = readTurn(checkout.store, { sessionId: turn.sessionId, id: turn.continues });
    // No agent got the words of that turn, so they take effect with this one.
    if (before && hasBegun(before) && !before.run.isTaken) {
      return ruleOnPrompt(checkout, { ...before, id: turn.id }, session, project, cwd);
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
}

export function carryFor(
  checkout: Checkout,
  turn: DecidedTurn,
  ruled: Ruling,
  latest: Thread | null,
  start: Start,
): Carry {
  // A command such as /compact is about the current thread, and would take our block for its argument.
  if (isTypedCommand(turn)) return { thread: latest, left: null, context: null, told: null };
  const leaves =
    latest && (turn.wants.freshThread || rolloverOf(latest, start.memory, checkout.settings).action === 'take');
  const thread = leaves ? null : latest;
  const readExchange = exchangeReader(checkout.store, turn.sessionId);
  const { text, told } = contextFor({ session: ruled.session, thread, inForce: ruled.inForce, readExchange });
  const before = thread?.told ?? TOLD_NOTHING;
  return { thread, left: leaves ? latest : null, context: text, told: { before, after: told } };
}
