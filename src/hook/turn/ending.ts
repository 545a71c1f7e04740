// A turn or a thread ends. A turn that the editor or `prpt` follows is theirs to finish.
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentOutcome } from '../../agents/turn';
import { canBeChecked } from '../../constraints/check';
import { bindingOf, enforcedIn, refusalsOf } from '../../session/constraints/enforcement';
import { unique } from '../../text/lists';
import { brokenIn } from '../../turn/broken';
import type { Checkout } from '../../turn/checkout';
import { writeBinding } from '../../turn/life/feed';
import { finishFromTranscript, isOrphan, settleThread } from '../../turn/life/recovery';
import { transcribed } from '../../turn/outcomes';
import { type BegunTurn, hasBegun, isRunning, promptIdsOf } from '../../turn/turn';
import { readTurn, writeTurn } from '../../turn/turn-store';
import { changesIn } from '../../turn/watch-files';
import { expireSnapshots } from '../../workspace/snapshots/expire';
import type { HookEvent } from '../event';

const TOLD_NOTE = 'A forbidden file changed, and the agent was told before it stopped.';
const NAMED_FILES = 10;
const TRANSCRIPT_WAIT = { tries: 40, milliseconds: 25 };

export async function onStop(event: HookEvent, checkout: Checkout): Promise<object | null> {
  const turn = turnOf(event, checkout);
  if (!turn) return null;
  const { lastMessage } = event;
  const watched = watchedIn(event, turn);
  if (watched.run.constraints.length === 0 && !isOrphan(turn)) return null;
  const outcome = await outcomeUpTo(event, checkout, turn);
  const reason = outcome && (await whatGotPast(checkout, watched, outcome));
  if (reason) return { decision: 'block', reason };
  if (isOrphan(turn)) {
    await finishAfterEarlier(event, checkout, turn, { status: 'finished', ...(lastMessage && { lastMessage }) });
    await expireSnapshots(checkout);
  }
  return null;
}

export function onFailure(event: HookEvent, checkout: Checkout): Promise<null> {
  const error = event.lastMessage ?? event.error;
  return endAs({ status: 'failed', error }, event, checkout);
}

export function onInterrupt(event: HookEvent, checkout: Checkout): Promise<null> {
  return endAs({ status: 'interrupted' }, event, checkout);
}

export async function onSessionEnd({ threadId }: HookEvent, checkout: Checkout): Promise<null> {
  await settleThread(checkout, threadId);
  return null;
}

async function endAs(told: Partial<AgentOutcome>, event: HookEvent, checkout: Checkout): Promise<null> {
  const turn = turnOf(event, checkout);
  if (turn && isRunning(turn) && isOrphan(turn)) await finishAfterEarlier(event, checkout, turn, told);
  return null;
}

async function finishAfterEarlier(
  { threadId }: HookEvent,
  checkout: Checkout,
  turn: BegunTurn,
  told: Partial<AgentOutcome>,
): Promise<void> {
  await settleThread(checkout, threadId, ({ id }) => id === turn.id);
  await finishFromTranscript(checkout, turn, told);
}

function turnOf(event: HookEvent, { store, stateFolder }: Checkout): BegunTurn | null {
  const binding = event.subagentId ? null : bindingOf(stateFolder, event.agent, event.threadId);
  const turn = binding?.turnId ? readTurn(store, { sessionId: binding.sessionId, id: binding.turnId }) : null;
  if (!turn || !hasBegun(turn)) return null;
  const { promptId } = event;
  return isRunning(turn) || promptId === null || promptIdsOf(turn.run).includes(promptId) ? turn : null;
}

/** The turn, with only the constraints that may send its agent back. That happens once, as Codex has no cap. */
function watchedIn({ agent, threadId, stateFolder, settings }: HookEvent, turn: BegunTurn): BegunTurn {
  const binding = bindingOf(stateFolder, agent, threadId);
  const maySendBack = binding && settings.enforceConstraints && !turn.run.sentBackFor;
  const enforced = maySendBack ? enforcedIn(stateFolder, binding).filter(canBeChecked) : [];
  const constraints = turn.run.constraints.filter(({ id }) => enforced.some((each) => each.id === id));
  return { ...turn, run: { ...turn.run, constraints } };
}

/** Waits for the transcript to hold the reply that the hook was given, and with it all usage and tool calls. */
async function outcomeUpTo(
  { lastMessage, transcriptLags }: HookEvent,
  checkout: Checkout,
  turn: BegunTurn,
): Promise<AgentOutcome | null> {
  for (let tries = 1; ; tries++) {
    const outcome = (await transcribed(checkout, turn))?.outcome ?? null;
    const isComplete = !transcriptLags || lastMessage === null || outcome?.lastMessage?.trim() === lastMessage.trim();
    if (isComplete || tries === TRANSCRIPT_WAIT.tries) return outcome;
    await sleep(TRANSCRIPT_WAIT.milliseconds);
  }
}

async function whatGotPast(checkout: Checkout, turn: BegunTurn, outcome: AgentOutcome): Promise<string | null> {
  if (turn.run.constraints.length === 0 || outcome.toolCalls.length === 0) return null;
  const { changes } = await changesIn(checkout, turn, outcome);
  const broken = brokenIn(checkout, turn, changes, refusalsOf(checkout.stateFolder, turn.sessionId, turn.id));
  if (broken.length === 0 || !(await noteSentBack(checkout, turn, unique(broken.map(({ file }) => file))))) return null;
  const lines = broken.slice(0, NAMED_FILES).map(({ file, constraint }) => `- ${JSON.stringify(file)}: ${constraint}`);
  return [
    'PromptPilot: these files changed during this turn, against a constraint.',
    ...lines,
    ...(broken.length > lines.length ? [`- and ${broken.length - lines.length} more`] : []),
    'If your commands changed them, take back just those changes, keep any other uncommitted work in them, and tell the user. You may edit them for that. If not, leave them and say so.',
  ].join('\n');
}

/** False if it could not be stored: the next Stop would not know of it, and would send the agent back again. */
function noteSentBack({ store }: Checkout, ref: BegunTurn, sentBackFor: string[]): Promise<boolean> {
  return store.locked(async () => {
    const turn = readTurn(store, ref);
    if (!turn || !hasBegun(turn)) return false;
    const noted = { ...turn, notes: [...turn.notes, TOLD_NOTE], run: { ...turn.run, sentBackFor } };
    await writeBinding(store, await writeTurn(store, noted));
    return store.whyUnsaved() === null;
  });
}
