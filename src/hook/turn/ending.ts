// A turn or a thread ends. A turn that the editor or `prpt` follows is theirs to finish.

import { once } from 'node:events';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Ended, endedWith } from '../../agents/events';
import { sizeOf } from '../../agents/files';
import { markRollover } from '../../agents/hooks/rollover-marks';
import { outcomeOf } from '../../agents/observed-turn';
import type { AgentOutcome } from '../../agents/turn';
import { verdictText } from '../../checks/record';
import { canBeChecked } from '../../constraints/check';
import { bindingOf, enforcedIn, refusalsOf } from '../../session/constraints/enforcement';
import { clipMiddle } from '../../text/clip';
import { unique } from '../../text/lists';
import { brokenIn } from '../../turn/broken';
import type { Checkout } from '../../turn/checkout';
import { checkRound, type Round } from '../../turn/life/checking';
import { move, moveLocked } from '../../turn/life/feed';
import { combined } from '../../turn/life/outcome';
import { endThreadTurns, finishAnnounced, isOrphan } from '../../turn/life/recovery';
import { replay } from '../../turn/life/replay';
import { writeBinding } from '../../turn/life/uptake';
import { candidatesIn, turnFor } from '../../turn/life/which-turn';
import { type BegunTurn, hasBegun, isRunning } from '../../turn/turn';
import { readTurn } from '../../turn/turn-store';
import { changesIn } from '../../turn/watch-files';
import { isExpiryDue } from '../../undo/expire';
import { startJob } from '../background';
import { type HookEvent, isResident } from '../event';
import { endsOpenTurn, telling } from './answers';
import { mayObject } from './objection';

const TOLD_NOTE = 'A forbidden file changed, and the agent was told before it stopped.';
/** The agents end this hook after ten minutes, and cut its answer at 10,000 bytes. */
const CHECKS_MS = 570_000;
const MAX_REASON_LENGTH = 8000;
const NAMED_FILES = 10;
const TRANSCRIPT_WAIT = { tries: 40, milliseconds: 25 };

export async function onStop(event: HookEvent, checkout: Checkout): Promise<object | null> {
  const { lastMessage } = event;
  const announced = announcement(event, { status: 'finished', lastMessage });
  const turn = turnOf(event, announced, checkout);
  if (!turn) return null;
  const watched = watchedIn(event, turn);
  if (watched.run.constraints.length === 0 && !isOrphan(turn)) return null;
  if (isResident(event)) {
    if (await mayObject(checkout, watched).catch(() => true)) event.handBack();
    else if (isOrphan(turn)) await finishAside(event);
    return null;
  }
  const endings = await replayUpTo(event, checkout, turn);
  const outcome = endings.length > 0 && endings.map((each) => each.outcome).reduce(combined);
  const reason = outcome && (await whatGotPast(checkout, watched, { ...outcome, lastMessage }));
  if (reason) return { decision: 'block', reason };
  if (!isOrphan(turn)) return null;
  const checking = { verify: null, signal: AbortSignal.timeout(CHECKS_MS) };
  const { after, failure } = isRunning(turn) ? await checkRound(checkout, turn, checking) : ({} as Round);
  if (failure !== undefined) {
    await move(checkout.store, turn, { kind: 'sentBack', by: 'hook', reply: lastMessage });
    return { decision: 'block', reason: clipMiddle(failure, MAX_REASON_LENGTH) };
  }
  const { checks } = await finishAnnounced(checkout, turn, announced, endings, { after });
  startExpiry(checkout);
  return checks?.state === 'failed' ? telling(event, null, `PromptPilot: ${verdictText(checks)}`) : null;
}

/** What is left of a Stop that has been answered. */
export async function finishStopped(event: HookEvent, checkout: Checkout): Promise<null> {
  const announced = announcement(event, { status: 'finished', lastMessage: event.lastMessage });
  const turn = turnOf(event, announced, checkout);
  if (!turn || !isOrphan(turn)) return null;
  await finishAnnounced(checkout, turn, announced, await replayUpTo(event, checkout, turn));
  startExpiry(checkout);
  return null;
}

/** Lets the agent go on. The next prompt, and the next step that writes, wait for the turn's record. */
async function finishAside({ root, env, args, text, reply }: HookEvent): Promise<void> {
  reply(null);
  await once(startJob({ folder: root, env }, 'finish', args, text), 'exit');
}

/** Expiry reads every turn of the project. */
function startExpiry({ stateFolder, env }: Checkout): void {
  if (isExpiryDue({ stateFolder })) startJob({ folder: dirname(process.execPath), env }, 'expire', [stateFolder]);
}

export function onFailure(event: HookEvent, checkout: Checkout): Promise<null> {
  return endAs({ status: 'failed', error: event.lastMessage ?? event.error }, event, checkout);
}

export function onInterrupt(event: HookEvent, checkout: Checkout): Promise<null> {
  return endAs({ status: 'interrupted' }, event, checkout);
}

export async function onSessionEnd(event: HookEvent, checkout: Checkout): Promise<null> {
  const { threadId, env } = event;
  if (endsOpenTurn(event, checkout) && event.handBack()) return null;
  await endThreadTurns(checkout, threadId);
  markRollover(env, threadId, false);
  return null;
}

async function endAs(told: Partial<AgentOutcome>, event: HookEvent, checkout: Checkout): Promise<null> {
  const announced = announcement(event, told);
  const turn = turnOf(event, announced, checkout);
  if (!turn || !isRunning(turn) || !isOrphan(turn)) return null;
  if (isResident(event)) await finishAside(event);
  else await finishAnnounced(checkout, turn, announced, await replay(checkout, turn));
  return null;
}

function announcement({ agent, threadId, promptId }: HookEvent, told: Partial<AgentOutcome>): Ended {
  const outcome = { ...outcomeOf([], 'finished'), threadId, promptId, taken: true, ...told };
  return { ...endedWith(agent, outcome), seenBy: 'hook', basis: 'announced' };
}

function turnOf({ agent, threadId, subagentId }: HookEvent, ended: Ended, checkout: Checkout): BegunTurn | undefined {
  const binding = subagentId ? null : bindingOf(checkout.stateFolder, agent, threadId);
  if (!binding) return undefined;
  return turnFor(ended, candidatesIn(checkout, binding.sessionId, { agent, threadId, launch: null }));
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
async function replayUpTo(event: HookEvent, checkout: Checkout, turn: BegunTurn): Promise<Ended[]> {
  const { lastMessage, transcriptLags, transcript } = event;
  let read = { bytes: -1, endings: [] as Ended[] };
  for (let tries = 1; ; tries++) {
    const bytes = await sizeOf(transcript ?? '');
    if (bytes !== read.bytes) read = { bytes, endings: await replay(checkout, turn) };
    const reply = read.endings.at(-1)?.outcome.lastMessage;
    const isComplete = !transcriptLags || lastMessage === null || reply?.trim() === lastMessage.trim();
    if (isComplete || tries === TRANSCRIPT_WAIT.tries) return read.endings;
    await sleep(TRANSCRIPT_WAIT.milliseconds);
  }
}

async function whatGotPast(checkout: Checkout, turn: BegunTurn, outcome: AgentOutcome): Promise<string | null> {
  if (turn.run.constraints.length === 0) return null;
  const { changes } = await changesIn(checkout, turn, outcome);
  const broken = brokenIn(checkout, turn, changes, refusalsOf(checkout.stateFolder, turn.sessionId, turn.id));
  const files = unique(broken.map(({ file }) => file));
  if (files.length === 0 || !(await noteSentBack(checkout, turn, files, outcome.lastMessage))) return null;
  const lines = broken.slice(0, NAMED_FILES).map(({ file, constraint }) => `- ${JSON.stringify(file)}: ${constraint}`);
  return [
    'PromptPilot: these files changed during this turn, against a constraint.',
    ...lines,
    ...(broken.length > lines.length ? [`- and ${broken.length - lines.length} more`] : []),
    'If your commands changed them, take back just those changes, keep any other uncommitted work in them, and tell the user. You may edit them for that. If not, leave them and say so.',
  ].join('\n');
}

/** False if it could not be stored: the next Stop would not know of it, and would send the agent back again. */
function noteSentBack(
  { store }: Checkout,
  ref: BegunTurn,
  sentBackFor: string[],
  reply: string | null,
): Promise<boolean> {
  return store.locked(async () => {
    const turn = readTurn(store, ref);
    if (!turn?.run) return false;
    const change = { notes: [...turn.notes, TOLD_NOTE], run: { ...turn.run, sentBackFor } };
    const sentBack = await moveLocked(store, turn, { kind: 'sentBack', by: 'hook', reply, change });
    if (!sentBack || !hasBegun(sentBack)) return false;
    await writeBinding(store, sentBack);
    return store.whyUnsaved() === null;
  });
}
