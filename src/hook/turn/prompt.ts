// The user has sent a prompt in the agent. It is never blocked, changed or held for a model.

import { markRollover } from '../../agents/hooks/rollover-marks';
import { digestOf } from '../../agents/message';
import { PROFILES } from '../../agents/profiles';
import { bindingOf } from '../../session/constraints/enforcement';
import { currentId, readSession, updateSession } from '../../session/store';
import { rolloverOf, threadIn, withThread } from '../../session/threads';
import type { Checkout } from '../../turn/checkout';
import { observePrompt } from '../../turn/life/observe';
import { mayHaveReverts } from '../../turn/reverts';
import type { BegunTurn } from '../../turn/turn';
import { noteHooked } from '../../turn/unenforced';
import { isDue, markDue } from '../../turn/watch/due-snapshot';
import { filesOf } from '../../turn/watch/looks';
import { putOffSnapshot, snapshotAlongside } from '../../turn/watch-files';
import { ownerOf } from '../../workspace/owner';
import { isFirstSnapshot, isInRepository, isSmall } from '../../workspace/snapshots/take';
import { startJob } from '../background';
import { type HookEvent, isResident, unlessUnwritable } from '../event';
import { endsOpenTurn, telling, threadOf } from './answers';

export async function onPrompt(event: HookEvent, checkout: Checkout): Promise<object | null> {
  const { prompt, promptId, cwd, transcript, agentPid } = event;
  if (event.subagentId || !prompt) return null;
  if (isResident(event) && needsMuchMemory(event, checkout) && event.handBack()) return null;
  const { turn, isNew } = await observePrompt(checkout, {
    ...threadOf(event, checkout),
    kind: 'taken',
    seenBy: 'hook',
    promptId,
    prompt: prompt.text,
    isUsers: prompt.isUsers,
    cwd,
    at: event.at,
    transcript,
    agentProcess: agentPid === null ? null : ownerOf(agentPid),
  });
  if (turn) noteHooked(checkout, event.agent, true);
  const rollsOver = turn?.source === 'hook' && checkout.settings.rollover === 'auto';
  if (turn) unlessUnwritable(event, () => markRollover(event.env, event.threadId, rollsOver), undefined);
  const isUnanswered = event.isRepeat && turn?.run.typedDigest === digestOf(prompt.text);
  if (!turn || !(isNew || isUnanswered)) return null;
  if (turn.run.snapshot === null) event.afterReply(() => startSnapshot(event, checkout, turn));
  return telling(event, turn.context, await rolloverLine(checkout, turn));
}

function needsMuchMemory(event: HookEvent, checkout: Checkout): boolean {
  if (endsOpenTurn(event, checkout)) return true;
  if (!checkout.settings.undo || !isInRepository(checkout) || isSmall(checkout)) return false;
  const { store, stateFolder } = checkout;
  const sessionId = bindingOf(stateFolder, event.agent, event.threadId)?.sessionId ?? currentId(store);
  return isFirstSnapshot(checkout) || (sessionId !== null && mayHaveReverts(checkout, sessionId));
}

/** A checkout's first snapshot that was too slow for the prompt is completed for the sake of later turns only. */
async function startSnapshot(event: HookEvent, checkout: Checkout, turn: BegunTurn): Promise<void> {
  const files = filesOf(checkout, turn);
  if (!checkout.settings.undo || !isInRepository(checkout) || (event.isRepeat && isDue(files))) return;
  if (isResident(event) && isSmall(checkout)) {
    putOffSnapshot(checkout, turn);
    return snapshotAlongside(checkout, turn);
  }
  const forTurn = isFirstSnapshot(checkout) ? [] : [turn.sessionId, turn.id];
  const { pid } = startJob(checkout, 'snapshot', forTurn);
  if (pid && forTurn.length > 0) markDue(files, ownerOf(pid));
}

/** Said once in a thread that the user started, since we cannot give that one a fresh thread. */
async function rolloverLine(
  { store, settings }: Checkout,
  { sessionId, agent, source, run }: BegunTurn,
): Promise<string | null> {
  const thread = threadIn(readSession(store, sessionId), run.threadId);
  if (source !== 'hook' || !thread?.contextTokens || thread.wasAdvised) return null;
  if (rolloverOf(thread, 'native', settings).action === 'keep') return null;
  await updateSession(store, sessionId, (session) => withThread(session, agent, thread.id, { wasAdvised: true }));
  const size = thread.contextTokens.toLocaleString('en');
  return `PromptPilot: each request here now carries ${size} tokens. To go on in a small thread, run Restart Session (or prpt restart) and then /clear. To keep threads small, ${PROFILES[agent].rolloverByHand}.`;
}
