// Applies an event to a stored turn, under the store's lock, with all that follows from it for the turn's session.
import type { AgentEvent, OnEvent } from '../../agents/events';
import { digestOf } from '../../agents/message';
import { type ProjectRules, projectRules } from '../../session/constraints/project';
import type { Store } from '../../session/store';
import { messageOf } from '../../workspace/errors';
import type { Checkout } from '../checkout';
import { pinApprovedPlan } from '../pinned-plan';
import { appendSteps } from '../steps/log';
import { hasBegun, isRunning, type Turn, type TurnRef } from '../turn';
import { readTurn, writeTurn } from '../turn-store';
import { type LifeEvent, type OwnEvent, reduce } from './reducer';
import { removeSteeringCard } from './steering-cards';
import { adoptPrompt, adoptWords, writeBinding } from './uptake';

/** Null if the turn is gone, or the event changed nothing. */
export async function feed(checkout: Checkout, ref: TurnRef, event: AgentEvent): Promise<Turn | null> {
  const { store, folder } = checkout;
  if (event.kind === 'step') appendSteps(checkout, ref, event.steps);
  if (event.kind === 'step') await pinApprovedPlan(store, ref.sessionId, event.steps);
  if (event.kind === 'usage') appendSteps(checkout, ref, [], event.requests);
  if (event.kind === 'step' || event.kind === 'usage') return null;
  const project = await projectRules(store, folder);
  return store.locked(async () => {
    const turn = readTurn(store, ref);
    return turn && applyAgentEvent(checkout, turn, event, project);
  });
}

/** Only inside `store.locked`. The turn is written last, so that after a crash the event can be applied again. */
export async function applyAgentEvent(
  checkout: Checkout,
  before: Turn,
  event: LifeEvent,
  project: ProjectRules,
): Promise<Turn | null> {
  const { store } = checkout;
  const reduced = reduce(before, event);
  if (!reduced || !hasBegun(reduced) || !hasBegun(before)) return null;
  let turn = reduced;
  const isNewlyTaken = turn.run.isTaken && (!before.run.isTaken || turn.run.threadId !== before.run.threadId);
  if (isNewlyTaken) turn = await adoptPrompt(checkout, before, turn, project);
  if (event.kind === 'steered' && turn.steering.length > before.steering.length) {
    const card = await removeSteeringCard(store, turn.sessionId, digestOf(event.text));
    const withImages = { ...turn, images: [...turn.images, ...(card?.images ?? [])] };
    turn = await adoptWords(checkout, withImages, { text: event.text, pasted: card?.pasted, proposal: null }, project);
  }
  if (isNewlyTaken || (isRunning(turn) && event.kind !== 'waiting' && event.kind !== 'ended')) {
    await writeBinding(store, turn);
  }
  return writeTurn(store, turn);
}

/** Applies all of these or none. Null if the turn is gone, or is in no phase for them. */
export function move(store: Store, ref: TurnRef, ...events: OwnEvent[]): Promise<Turn | null> {
  return store.locked(() => moveLocked(store, readTurn(store, ref), ...events));
}

/** Only inside `store.locked`. */
export async function moveLocked(store: Store, before: Turn | null, ...events: OwnEvent[]): Promise<Turn | null> {
  const turn = events.reduce<Turn | null>((each, event) => each && reduce(each, event), before);
  return turn && writeTurn(store, turn);
}

/** Feeds all that `work` reports, in order. A fault in storing an event never stops the agent. */
export async function feeding<Result>(
  checkout: Checkout,
  ref: TurnRef,
  work: (onEvent: OnEvent) => Promise<Result>,
): Promise<Result> {
  let fed: Promise<unknown> = Promise.resolve();
  return work((event) => {
    fed = fed.then(() => feed(checkout, ref, event)).catch((error) => checkout.store.warn(messageOf(error)));
  }).finally(() => fed);
}
