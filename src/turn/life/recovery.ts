// Finishes the turns whose owner has died, or which have none. Whoever comes next does it, from the transcript.

import { outcomeOf } from '../../agents/observed-turn';
import { holderOf } from '../../agents/read-turns';
import type { AgentOutcome } from '../../agents/turn';
import { openMarker } from '../../session/layout';
import { messageOf } from '../../workspace/errors';
import { isAlive } from '../../workspace/owner';
import type { Checkout } from '../checkout';
import { transcribed } from '../outcomes';
import { type BegunTurn, hasBegun, isRunning, isUnderway, type Turn } from '../turn';
import { openRefs, openTurns, readTurn, updateTurn } from '../turn-store';
import { finishTurn } from './finish';

export const NEVER_SENT = 'PromptPilot was closed before this prompt was sent.';

export function isOrphan({ owner }: Turn): boolean {
  return owner === null || !isAlive(owner);
}

/** Returns those that it has ended. One whose agent is still at work is left for later. Never rejects. */
export async function settleOpenTurns(
  checkout: Checkout,
  isSpared: (turn: Turn) => boolean = () => false,
): Promise<Turn[]> {
  const { store } = checkout;
  const ended: Turn[] = [];
  for (const ref of openRefs(store)) {
    try {
      const turn = readTurn(store, ref);
      const settled = turn && isOrphan(turn) && !isSpared(turn) && (await settle(checkout, turn, false));
      if (settled && isUnderway(turn)) ended.push(settled);
      // Its writer died between the marker and the turn.
      if (!turn)
        await store.locked(async () => readTurn(store, ref) ?? store.remove(openMarker(ref.sessionId, ref.id)));
    } catch (error) {
      store.warn(`An earlier turn could not be finished: ${messageOf(error)}`);
    }
  }
  return ended;
}

/** The thread has gone on to another prompt, or has closed, so its open turn is over whatever the transcript says. */
export async function settleThread(
  checkout: Checkout,
  threadId: string,
  isSpared: (turn: Turn) => boolean = () => false,
): Promise<void> {
  for (const turn of openTurns(checkout.store)) {
    if (turn.run?.threadId === threadId && isOrphan(turn) && !isSpared(turn)) await settle(checkout, turn, true);
  }
}

/** For a hook that is told of the end. `told` is what that hook knows, which the transcript may not have yet. */
export async function finishFromTranscript(
  checkout: Checkout,
  turn: BegunTurn,
  told: Partial<AgentOutcome>,
): Promise<Turn> {
  const read = await transcribed(checkout, turn);
  const outcome = { ...(read?.outcome ?? unknownOutcome(turn)), ...told };
  return (await finishTurn(checkout, turn, { outcome, isProvisional: !read?.hasEnded })).turn;
}

async function settle(checkout: Checkout, turn: Turn, isOver: boolean): Promise<Turn | null> {
  if (!hasBegun(turn) || turn.phase === 'queued' || turn.phase === 'routing') return leaveUnsent(checkout, turn);
  const read = await transcribed(checkout, turn);
  if (!isOver && !read?.hasEnded && (await isAgentAlive(checkout, turn))) return null;
  // Another process may have claimed it, or finished it, while the transcript was being read.
  if (readTurn(checkout.store, turn)?.updatedAt !== turn.updatedAt) return null;
  const isOurs = turn.source === 'editor' || turn.source === 'cli';
  if (!read && isOurs && turn.run.threadId === null) return leaveUnsent(checkout, turn);

  const outcome = read?.outcome ?? unknownOutcome(turn);
  if (isRunning(turn)) return (await finishTurn(checkout, turn, { outcome, endedAt: read?.endedAt })).turn;
  // It was finished before its transcript was complete, so only its figures can have changed.
  const status = turn.phase === 'failed' || turn.phase === 'interrupted' ? turn.phase : 'finished';
  const amended = { ...outcome, status, lastMessage: turn.lastMessage ?? outcome.lastMessage } as const;
  const after = { changes: turn.changes, warnings: [] };
  return (await finishTurn(checkout, turn, { outcome: amended, after, endedAt: read?.endedAt })).turn;
}

function leaveUnsent({ store }: Checkout, turn: Turn): Promise<Turn | null> {
  return updateTurn(store, turn, (stored) => {
    if (!isOrphan(stored)) return null;
    return isUnderway(stored) ? { phase: 'unsent', error: NEVER_SENT, run: null } : { isProvisional: false };
  });
}

async function isAgentAlive({ env }: Checkout, { agent, run }: BegunTurn): Promise<boolean> {
  if (run.agentProcess !== null) return isAlive(run.agentProcess);
  const threadId = run.threadId ?? run.resume;
  return threadId !== null && (await holderOf(agent, threadId, env)) !== null;
}

function unknownOutcome({ run }: BegunTurn): AgentOutcome {
  return { ...outcomeOf([], 'interrupted'), threadId: run.threadId, taken: true };
}
