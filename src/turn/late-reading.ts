// The small model's reading of a prompt that did not wait for it: a memory record and constraints.
import type { Decision } from '../routing/decision';
import { projectRules } from '../session/constraints/project';
import type { Checkout } from './checkout';
import { finishTurn } from './life/finish';
import { logUnsent } from './life/unsent';
import { adoptWords, writeBinding } from './life/uptake';
import { ownWords } from './plan';
import { hasBegun, isRunning, type TurnRef } from './turn';
import { readTurn, writeTurn } from './turn-store';

/** What is lifted was decided without it, and stays as it is. */
export async function addLateReading(checkout: Checkout, ref: TurnRef, reading: Decision): Promise<void> {
  const { store, folder } = checkout;
  const project = await projectRules(store, folder);
  const proposal = reading.proposal && { ...reading.proposal, lifts: [] };
  const turn = await store.locked(async () => {
    const stored = readTurn(store, ref);
    if (!stored) return null;
    const smallModelCalls = [...stored.smallModelCalls, ...(reading.smallModel ? [reading.smallModel] : [])];
    const read = { ...stored, decision: { ...reading, proposal }, isReadLate: true, smallModelCalls };
    // Its constraints are then adopted with the prompt's own, when the agent takes it.
    if (!hasBegun(read) || !read.run.isTaken) return writeTurn(store, read);
    const ruled = await adoptWords(
      checkout,
      read,
      { text: ownWords(read), pasted: read.pasted, proposal, isReread: true },
      project,
    );
    if (isRunning(ruled)) await writeBinding(store, ruled);
    return writeTurn(store, ruled);
  });
  if (turn?.phase === 'unsent' || turn?.phase === 'held') logUnsent(checkout, turn);
  // A turn that has ended is recorded again, so that memory has the reading and its cost is counted.
  if (turn && hasBegun(turn) && turn.run.counted && !isRunning(turn) && reading.smallModel) {
    await finishTurn(checkout, turn, { after: { changes: turn.changes, warnings: [] } });
  }
}
