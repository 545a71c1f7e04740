// Whose change a file is: the turn's if it was made during one of its tool calls, and nothing else explains it better.
import type { AgentOutcome } from '../agents/turn';
import { isSessionId, SESSIONS } from '../session/layout';
import { readSession } from '../session/store';
import { hasOriginal } from '../workspace/snapshots/originals';
import type { ChangedFile } from '../workspace/snapshots/schema';
import type { Checkout } from './checkout';
import { replay } from './life/replay';
import { type BegunTurn, hasBegun, isRunning } from './turn';
import { openTurns, readTurn } from './turn-store';

export type Period = AgentOutcome['toolCalls'][number];
type Author = 'turn' | 'user' | 'other';

/** An agent may write a call's row a moment after the call has begun. A result's row always follows its work. */
const SLACK_MS = { before: 750, after: 100 };

/** `testRuns` are our own runs of the tests during the turn. What they leave behind is not the agent's work. */
export async function authorsIn(
  checkout: Checkout,
  turn: BegunTurn,
  outcome: AgentOutcome,
  testRuns: Period[],
): Promise<(file: ChangedFile) => Author> {
  const { id, run } = turn;
  // Without usage the transcript could not be read, so any moment may have been in a tool call.
  const own = outcome.usage === null ? [{ from: run.startedAt, to: Date.now() }] : outcome.toolCalls;
  const rivals = await Promise.all(
    overlapping(checkout, turn).map(async (other) => ({ id: other.id, calls: await callsOf(checkout, other) })),
  );

  return ({ path, changedAt }) => {
    if (run.savedByUser.includes(path)) return 'user';
    if (changedAt === null) return own.length > 0 ? 'turn' : 'other';
    const ownFit = fitOf(own, changedAt);
    if (ownFit === Number.POSITIVE_INFINITY || testRuns.some(({ from, to }) => changedAt >= from && changedAt <= to))
      return 'other';
    if (hasOriginal(checkout.stateFolder, id, path)) return 'turn';
    const isExplained = rivals.some((rival) => {
      const fit = fitOf(rival.calls, changedAt);
      return fit <= ownFit || (Number.isFinite(fit) && hasOriginal(checkout.stateFolder, rival.id, path));
    });
    return isExplained ? 'other' : 'turn';
  };
}

/**
 * Lower is better, and infinite is no fit. A call that holds the moment beats one that is only near it, and a short call
 * beats a long one: an edit made while another agent runs its test suite is the editor's.
 */
function fitOf(calls: Period[], at: number): number {
  const fits = calls
    .filter(({ from, to }) => at >= from - SLACK_MS.before && at <= to + SLACK_MS.after)
    .map(({ from, to }) => (at < from ? from - at : at > to ? at - to : -1 / (to - from + 1)));
  return Math.min(...fits);
}

/** The other turns of the project that ran while this one did. */
function overlapping({ store }: Checkout, { id, run }: BegunTurn): BegunTurn[] {
  const found = new Map(openTurns(store).map((turn) => [turn.id, turn]));
  for (const sessionId of store.list(SESSIONS).filter(isSessionId)) {
    const { records, lastTurnAt } = readSession(store, sessionId);
    for (const { turnId } of (lastTurnAt ?? 0) >= run.startedAt ? records.toReversed() : []) {
      const turn = turnId === null ? null : readTurn(store, { sessionId, id: turnId });
      if (!turn || turn.updatedAt < run.startedAt) break;
      found.set(turn.id, turn);
    }
  }
  return [...found.values()].filter(hasBegun).filter((turn) => turn.id !== id);
}

async function callsOf(checkout: Checkout, turn: BegunTurn): Promise<Period[]> {
  if (!isRunning(turn)) return turn.run.toolCalls;
  return (await replay(checkout, turn).catch(() => [])).flatMap(({ outcome }) => outcome.toolCalls);
}
