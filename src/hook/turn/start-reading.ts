// With `routeInAgent`, the small model reads a typed prompt in a process of its own, while the agent works.
// Only a prompt that the offline rules would question is held for it.

import { digestOf } from '../../agents/message';
import type { Offer } from '../../agents/typed/letters';
import { offerFor, takeOffer } from '../../agents/typed/offer';
import { isAgentCommand, isBareReply } from '../../routing/offline/instant';
import { routeOffline } from '../../routing/offline/router';
import { bindingOf } from '../../session/constraints/enforcement';
import { beginReading, isBeingRead } from '../../session/reading';
import type { Checkout } from '../../turn/checkout';
import { requestOf } from '../../turn/plan';
import type { Turn } from '../../turn/turn';
import { readTurn } from '../../turn/turn-store';
import { startJob } from '../background';
import type { HookEvent } from '../event';

export function startReading({ agent, threadId, subagentId, prompt }: HookEvent, checkout: Checkout): void {
  const { stateFolder, store, settings, env } = checkout;
  if (!settings.routeInAgent || subagentId || !prompt?.isUsers) return;
  if (isAgentCommand(prompt.text) || isBareReply(prompt.text)) return;
  const binding = bindingOf(stateFolder, agent, threadId);
  const turn = binding?.turnId && readTurn(store, { sessionId: binding.sessionId, id: binding.turnId });
  // Steering has another digest, and a prompt that we sent has none.
  if (!turn || turn.run?.typedDigest !== digestOf(prompt.text) || turn.isReadLate) return;
  if (isBeingRead({ ...turn, stateFolder })) return;
  const offer = offerFor(threadId, env);
  const holdsPrompt = offer !== null && wouldBeQuestioned(turn, offer);
  if (settings.normalizer === 'heuristic' && !holdsPrompt) return;
  beginReading({ ...turn, stateFolder });
  if (offer) takeOffer(offer, holdsPrompt, env);
  startJob(checkout, 'read', [turn.sessionId, turn.id, JSON.stringify(offer)]);
}

function wouldBeQuestioned(turn: Turn, { canAsk, hasEarlierTurns }: Offer): boolean {
  const request = requestOf(turn);
  // The thread may be older than the hooks, and the agent then knows what "it" is.
  if (!canAsk || (hasEarlierTurns && request.history.length === 0)) return false;
  // It may also know which file is open in the editor, which "this" then means.
  return routeOffline({ ...request, activeFile: 'unknown' }, null).route === 'clarify';
}
