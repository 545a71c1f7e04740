// The small model's reading of a prompt that did not wait for it: a memory record and constraints.
import type { AgentOutcome } from '../agents/turn';
import type { Decision } from '../routing/decision';
import type { Checkout } from './checkout';
import { addWords } from './life/feed';
import { type Finished, finishTurn } from './life/finish';
import { ownWords } from './plan';
import type { BegunTurn, TurnRef } from './turn';

/** For a turn that has begun. What is lifted was decided before the agent started, and stays as it is. */
export function addLateReading(checkout: Checkout, ref: TurnRef, decision: Decision): Promise<void> {
  return addWords(checkout, ref, (turn) => ({
    text: ownWords(turn),
    proposal: decision.proposal && { ...decision.proposal, lifts: [] },
    change: {
      decision,
      isReadLate: true,
      smallModelCalls: [...turn.smallModelCalls, ...(decision.smallModel ? [decision.smallModel] : [])],
    },
  }));
}

/** Records the turn again if it ended before the reading came, so that memory has it and its cost is counted. */
export async function amendIfLate(
  checkout: Checkout,
  { turn, outcome, event }: Finished<BegunTurn> & { outcome: AgentOutcome },
  decision: Decision,
): Promise<void> {
  if (!decision.smallModel || event.smallModelCalls.length > 0) return;
  const endedAt = turn.run.startedAt + event.milliseconds;
  await finishTurn(checkout, turn, { outcome, after: { changes: turn.changes, warnings: [] }, endedAt });
}
