// A session's line of prompts in the editor. It is read from the store, so that every window sees the same one.
import type { Store } from '../../session/store';
import { isInEditor, isRunning, type Turn } from '../turn';
import { openTurns, writeTurn } from '../turn-store';
import { moveLocked } from './feed';

export interface Line {
  /** The turns that have left the queue and not ended. */
  front: Turn[];
  /** The next one first. */
  queued: Turn[];
  steering: Turn[];
  routing: Turn[];
}

export function lineOf(store: Store, sessionId: string): Line {
  const turns = openTurns(store)
    .filter((turn) => turn.sessionId === sessionId && isInEditor(turn))
    .sort(
      (one, other) => Number(other.isUrgent ?? false) - Number(one.isUrgent ?? false) || (one.id < other.id ? -1 : 1),
    );
  return {
    front: turns.filter((turn) => turn.phase === 'starting' || isRunning(turn)),
    queued: turns.filter(({ phase }) => phase === 'queued'),
    steering: turns.filter(({ phase }) => phase === 'steering'),
    routing: turns.filter(({ phase }) => phase === 'routing'),
  };
}

/** Only inside `store.locked`. What was written to follow a turn must not start on work that was left half done. */
export async function holdQueueBehind(store: Store, turn: Turn): Promise<void> {
  if (!isInEditor(turn)) return;
  const { queued, steering, routing } = lineOf(store, turn.sessionId);
  for (const each of [...queued, ...steering]) await moveLocked(store, each, { kind: 'held' });
  for (const each of routing) await writeTurn(store, { ...each, missedHold: true });
}
