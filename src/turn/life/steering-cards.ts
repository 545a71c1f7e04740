// Steering has a card of its own until the agent is seen to take it, so that no reload or Stop can lose the words.
import type { Store } from '../../session/store';
import type { Turn } from '../turn';
import { latestTurns, removeEntry } from '../turn-store';

/** Only inside `store.locked`. The card may have been held meanwhile, and still reach the agent. */
export async function removeSteeringCard(store: Store, sessionId: string, digest: string): Promise<Turn | undefined> {
  const card = latestTurns(store, sessionId).findLast(
    ({ phase, steeringDigest }) => steeringDigest === digest && (phase === 'steering' || phase === 'held'),
  );
  if (card) await removeEntry(store, card);
  return card;
}
