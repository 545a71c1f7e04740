// Finishes the turns whose owner has died, or which have none. Whoever comes next does it, from the transcript.
import { type Ended, endedWith } from '../../agents/events';
import { outcomeOf } from '../../agents/observed-turn';
import { holderOf } from '../../agents/read-turns';
import { openMarker } from '../../session/layout';
import { messageOf } from '../../workspace/errors';
import { isAlive } from '../../workspace/owner';
import type { Checkout } from '../checkout';
import { type BegunTurn, hasBegun, isRunning, isUnderway, type Turn } from '../turn';
import { openRefs, openTurns, readTurn, updateTurn } from '../turn-store';
import { feed, moveLocked } from './feed';
import { type Ending, finishTurn } from './finish';
import { replay } from './replay';
import { logUnsent } from './unsent';

export const NEVER_SENT = 'PromptPilot was closed before this prompt was sent.';

interface Exception {
  except?(turn: Turn): boolean;
}

export function isOrphan({ owner }: Turn): boolean {
  return owner === null || !isAlive(owner);
}

/** Returns those that it has ended. One whose agent is still at work is left for later. Never rejects. */
export async function endOrphans(checkout: Checkout, { except }: Exception = {}): Promise<Turn[]> {
  const { store } = checkout;
  const ended: Turn[] = [];
  for (const ref of openRefs(store)) {
    try {
      const turn = readTurn(store, ref);
      const recovered = turn && isOrphan(turn) && !except?.(turn) && (await recover(checkout, turn, false));
      if (recovered && isUnderway(turn)) ended.push(recovered);
      // The marker is written first, so a crash can leave one without its turn.
      if (!turn)
        await store.locked(async () => readTurn(store, ref) ?? store.remove(openMarker(ref.sessionId, ref.id)));
    } catch (error) {
      store.warn(`An earlier turn could not be finished: ${messageOf(error)}`);
    }
  }
  return ended;
}

/** The thread has gone on to another prompt, or has closed, so its open turn is over whatever the transcript says. */
export async function endThreadTurns(checkout: Checkout, threadId: string, { except }: Exception = {}): Promise<void> {
  for (const turn of openTurns(checkout.store)) {
    if (turn.run?.threadId === threadId && isOrphan(turn) && !except?.(turn)) await recover(checkout, turn, true);
  }
}

/** For a hook that is told of the end. The figures come from `endings`, which the transcript gave. */
export async function finishAnnounced(
  checkout: Checkout,
  turn: BegunTurn,
  announced: Ended,
  endings: Ended[],
  ending: Ending = {},
): Promise<Turn> {
  if (announced.threadId) await endThreadTurns(checkout, announced.threadId, { except: ({ id }) => id === turn.id });
  const open = endings.at(-1)?.basis === 'recorded' ? undefined : endings.at(-1);
  for (const ended of endings) if (ended !== open) await feed(checkout, turn, ended);
  const { status, error, lastMessage } = announced.outcome;
  const figures = open?.outcome ?? announced.outcome;
  const outcome = { ...figures, status, error, lastMessage: lastMessage ?? figures.lastMessage };
  await feed(checkout, turn, { ...announced, outcome });
  return (await finishTurn(checkout, turn, ending)).turn;
}

/** After a fault of ours. What the agent has done by now can still be listed, priced and undone. */
export async function finishBroken(checkout: Checkout, turn: BegunTurn, error: string | null): Promise<Turn> {
  const endings = await replay(checkout, turn).catch(() => []);
  const outcome = { ...outcomeOf([], 'failed'), error, usage: null };
  const finished = await finishAnnounced(
    checkout,
    turn,
    { ...endedWith(turn.agent, outcome), basis: 'announced' },
    endings,
  );
  if (error === null || finished.error === error) return finished;
  // The agent's own ending stands, and would hide the fault.
  return (await updateTurn(checkout.store, turn, ({ warnings }) => ({ warnings: [...warnings, error] }))) ?? finished;
}

async function recover(checkout: Checkout, turn: Turn, isOver: boolean): Promise<Turn | null> {
  const { store } = checkout;
  if (!hasBegun(turn) || (isUnderway(turn) && !isRunning(turn))) return keepUnsent(checkout, turn);
  const endings = await replay(checkout, turn);
  const now = readTurn(store, turn);
  if (!now || !hasBegun(now) || !isOrphan(now)) return null;
  const last = now.run.prompts.at(-1);
  const isRecorded = ({ promptId, basis }: Ended): boolean =>
    basis === 'recorded' && (promptId ?? last?.id) === last?.id;
  const hasEnded = last?.end?.basis === 'recorded' || endings.some(isRecorded);
  if (!isOver && !hasEnded && (await isAgentAtWork(checkout, now))) return null;

  for (const ended of endings) await feed(checkout, turn, ended);
  const isSilent = endings.length === 0 && last?.end?.basis !== 'recorded';
  if (isSilent) await feed(checkout, turn, cutOff(now));
  // A turn that was finished before its transcript was complete can only have other figures.
  const ending = isRunning(now) ? {} : { after: { changes: now.changes, warnings: [] } };
  return (await finishTurn(checkout, now, ending)).turn;
}

function cutOff({ agent, run }: BegunTurn): Ended {
  const outcome = { ...outcomeOf([], 'interrupted'), error: run.isTaken ? null : NEVER_SENT };
  return { ...endedWith(agent, outcome), basis: 'cut-off' };
}

function keepUnsent(checkout: Checkout, ref: Turn): Promise<Turn | null> {
  const { store } = checkout;
  return store.locked(async () => {
    const turn = readTurn(store, ref);
    if (!turn || !isOrphan(turn)) return null;
    logUnsent(checkout, turn);
    const held = await moveLocked(store, turn, { kind: 'held' });
    return held ?? moveLocked(store, turn, { kind: 'dropped', change: { error: NEVER_SENT } });
  });
}

async function isAgentAtWork({ env }: Checkout, { agent, source, run }: BegunTurn): Promise<boolean> {
  // The terminal is stored before anything is sent to it. An agent that has the thread open is then merely idle.
  if (source === 'editor' && !run.terminal && !run.isTaken) return false;
  if (run.agentProcess !== null) return isAlive(run.agentProcess);
  const threadId = run.threadId ?? run.resume;
  return threadId !== null && (await holderOf(agent, threadId, env)) !== null;
}
