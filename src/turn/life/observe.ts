// A prompt that is seen inside an agent, by a hook or in a transcript. However many see it, it is one turn.
import { digestOf } from '../../agents/message';
import { transcriptSize } from '../../agents/read-turns';
import type { AgentId } from '../../agents/turn';
import { bindingOf } from '../../session/constraints/enforcement';
import { type ProjectRules, projectRules } from '../../session/constraints/project';
import { contextFor } from '../../session/context';
import { titleFrom } from '../../session/memory';
import { isDeleted, openCurrent, readSession, writeSession } from '../../session/store';
import { TOLD_NOTHING, threadIn } from '../../session/threads';
import { unique } from '../../text/lists';
import { THIS_PROCESS } from '../../workspace/owner';
import type { Checkout } from '../checkout';
import { sendAsTyped, withMemory } from '../plan';
import { type Ruling, rulingOn } from '../ruling';
import {
  type BegunTurn,
  hasBegun,
  isRunning,
  newTurn,
  promptIdsOf,
  type Run,
  type TurnRef,
  withNextPrompt,
} from '../turn';
import { openTurns, readTurn } from '../turn-store';
import { type Before, snapshotBefore } from '../watch-files';
import { newRun } from './begin';
import { addSteering, bind } from './feed';
import { settleThread } from './recovery';

/** Set in the environment of an agent that we launch, to `<session>/<turn>`, so that its hooks know it. */
export const LAUNCH_VARIABLE = 'PROMPTPILOT_LAUNCH';

export interface SeenThread {
  agent: AgentId;
  threadId: string;
  /** The turn that the agent was launched for, if we launched it. */
  launch: TurnRef | null;
}

export interface Sighting extends SeenThread {
  promptId: string | null;
  prompt: string;
  /** False for a wake-up or another agent's message, with which the thread's latest turn goes on. */
  isUsers: boolean;
  cwd: string;
  /** A hook can add context. The editor cannot, and takes on finishing the turn. */
  by: 'hook' | 'editor';
  startedAt: number;
  transcript?: string | null;
  agentProcess?: string | null;
}

/** `context` is for the hook to add. Only one of several hooks that see the same prompt gets it. */
export interface Sighted {
  turn: BegunTurn | null;
  context: string | null;
}

const RECENT_TURNS = 3;
const COMPARED_LENGTH = 200;
const PATIENCE_MS = 1000;

export const launchValue = ({ sessionId, id }: TurnRef): string => `${sessionId}/${id}`;

export function launchIn({ env }: Checkout): TurnRef | null {
  const [, sessionId, id] = /^([\w-]+)\/([\w-]+)$/.exec(env[LAUNCH_VARIABLE] ?? '') ?? [];
  return sessionId && id ? { sessionId, id } : null;
}

export async function sightPrompt(checkout: Checkout, seen: Sighting): Promise<Sighted> {
  const { store } = checkout;
  const sessionId = await sessionOfThread(checkout, seen);
  const known = await store.locked(() => rejoin(checkout, sessionId, seen));
  if (known?.isSteering) await addSteering(checkout, known.turn, seen.prompt);
  if (known || !seen.isUsers) return { turn: known?.turn ?? null, context: null };

  const id = newTurn({ sessionId, source: 'hook', owner: null, prompt: '' }).id;
  // The prompt waits for a hook, so a finished turn's last figures are read when this turn ends.
  const settling = settleThread(checkout, seen.threadId, ({ phase }) => seen.by === 'hook' && phase === 'finished');
  const [project] = await Promise.all([projectRules(store, checkout.folder), settling]);
  const ruling = (): Ruling => rulingFor(checkout, { sessionId, id }, seen, project);
  const before = await snapshotBefore(checkout, ruling().holding, {
    patienceMs: PATIENCE_MS,
    ...(seen.by === 'hook' ? { isShortLived: true } : { begunAt: seen.startedAt }),
  });
  return store.locked(async () => {
    const meanwhile = await rejoin(checkout, sessionId, seen);
    return meanwhile
      ? { turn: meanwhile.turn, context: null }
      : create(checkout, { sessionId, id }, seen, ruling(), before);
  });
}

/** A thread stays in the session that was current when it began. */
export async function sessionOfThread({ store, stateFolder }: Checkout, seen: SeenThread): Promise<string> {
  const wanted = [bindingOf(stateFolder, seen.agent, seen.threadId)?.sessionId, seen.launch?.sessionId];
  return wanted.find((id) => id && !isDeleted(store, id)) ?? openCurrent(store);
}

/** The turn of ours whose prompt this agent is about to take. */
export function expectedIn({ store }: Checkout, { agent, threadId, launch }: SeenThread): BegunTurn | undefined {
  if (!launch) return undefined;
  // A follow-up that starts a fresh thread in the running agent has only its terminal to be known by.
  const terminalId = readTurn(store, launch)?.run?.terminal?.start.id;
  const isFreshHere = ({ resume, terminal }: Run): boolean =>
    resume === null && terminal?.followUp !== undefined && terminal.start.id === terminalId;
  return openTurns(store)
    .filter(hasBegun)
    .filter((turn) => turn.agent === agent && isRunning(turn) && (turn.source === 'editor' || turn.source === 'cli'))
    .filter(({ run }) => run.promptId === null)
    .find(({ id, run }) =>
      run.threadId ? run.threadId === threadId : id === launch.id || run.resume === threadId || isFreshHere(run),
    );
}

/** Only inside `store.locked`. Finds the turn that the prompt belongs to, if there is one already. */
async function rejoin(
  checkout: Checkout,
  sessionId: string,
  seen: Sighting,
): Promise<{ turn: BegunTurn; isSteering: boolean } | null> {
  const { threadId, promptId, prompt, isUsers, by } = seen;
  const recent = recentTurns(checkout, sessionId, seen);
  const isSameText = (turn: BegunTurn): boolean => digestOf(turn.prompt) === digestOf(prompt);
  const same = recent.find((turn) =>
    promptId === null ? isRunning(turn) && isSameText(turn) : promptIdsOf(turn.run).includes(promptId),
  );
  const next = by === 'hook' && expectedIn(checkout, seen);
  const expected = next && (!isUsers || mayOpen(next, seen)) && next;
  // A wake-up just ahead of our prompt, as after a restart, is answered along with it.
  const turn = same ?? (isUsers ? expected : !expected && recent[0]);
  if (!turn) return null;
  // Words that are typed while the Stop hook runs carry a finished turn on.
  if (same && !isRunning(same) && (by === 'editor' || isSameText(same))) return { turn, isSteering: false };

  const isOurs = turn.source === 'editor' || turn.source === 'cli';
  const digest = digestOf(prompt);
  // The first words that a hook sees under a turn's id are its prompt, in whatever form they were delivered.
  const isOpening = turn.run.hookedDigest === null ? isOurs || isSameText(turn) : turn.run.hookedDigest === digest;
  const isSteering = same !== undefined && by === 'hook' && isUsers && !isOpening && !isSameText(turn);
  const isWakeUp = !same && !isUsers;
  const run = isWakeUp
    ? withNextPrompt(turn.run, promptId)
    : { ...turn.run, promptId: same ? turn.run.promptId : promptId };
  const owner = by === 'editor' ? THIS_PROCESS : isRunning(turn) ? turn.owner : null;
  const hookedDigest = run.hookedDigest ?? (by === 'hook' ? digest : null);
  const going = { ...turn, owner, phase: isRunning(turn) ? turn.phase : ('running' as const) };
  const { transcript = run.transcript, agentProcess = run.agentProcess } = seen;
  return {
    turn: await bind(checkout.store, going, { ...run, threadId, transcript, agentProcess, hookedDigest }),
    isSteering,
  };
}

/** While a follow-up is on its way, the agent can take another prompt first: late steering, or one typed there. */
function mayOpen({ id, decision, run }: BegunTurn, { launch, prompt }: Sighting): boolean {
  // A command, failing tests and a launch's message by file do not reach the hook in the task's words.
  if (id === launch?.id || run.earlierPromptIds.length > 0 || prompt.startsWith('/')) return true;
  const squeezed = (text: string): string => text.replace(/\s+/g, '');
  return squeezed(prompt).includes(squeezed(decision.forward ?? '').slice(0, COMPARED_LENGTH));
}

/** The thread's latest turns, newest first. */
function recentTurns(
  { store, stateFolder }: Checkout,
  sessionId: string,
  { agent, threadId }: SeenThread,
): BegunTurn[] {
  const recorded = readSession(store, sessionId).records.filter((record) => record.threadId === threadId);
  const ids = [bindingOf(stateFolder, agent, threadId), ...recorded.slice(-RECENT_TURNS).reverse()];
  return unique(ids.flatMap((each) => each?.turnId ?? []))
    .flatMap((id) => readTurn(store, { sessionId, id }) ?? [])
    .filter(hasBegun);
}

function rulingFor({ store, folder }: Checkout, ref: TurnRef, seen: Sighting, project: ProjectRules): Ruling {
  const session = readSession(store, ref.sessionId);
  const task = threadIn(session, seen.threadId)?.task ?? [];
  const words = { text: seen.prompt, turnId: ref.id, root: folder, cwd: seen.cwd, proposal: null, task };
  return rulingOn(words, session, project);
}

async function create(
  checkout: Checkout,
  ref: TurnRef,
  seen: Sighting,
  ruled: Ruling,
  before: Before,
): Promise<Sighted> {
  const { agent, threadId, promptId, by, transcript = null, agentProcess = null } = seen;
  const { session, inForce, effects } = ruled;
  const prompt = seen.prompt.trim() ? seen.prompt : '(no text)';
  const thread = threadIn(session, threadId);
  const known = thread?.told ?? TOLD_NOTHING;
  const telling = by === 'hook' ? contextFor({ session, thread, inForce, readExchange: null }) : null;
  const stated = effects.adopted.map(({ text }) => text);
  const after = telling?.told ?? { ...known, constraints: unique([...known.constraints, ...stated]) };

  const source = seen.launch ? 'terminal' : 'hook';
  const typed = newTurn({ ...ref, source, owner: by === 'editor' ? THIS_PROCESS : null, prompt });
  const decided = sendAsTyped(withMemory(typed, session), 'Typed in the agent itself.');
  const run = {
    ...newRun(seen.cwd, seen.startedAt),
    ...before.run,
    resume: thread?.lastTurnAt ? threadId : null,
    // The editor sees a prompt only once the transcript has it.
    offset: by === 'hook' ? await transcriptSize(agent, threadId, checkout.env).catch(() => 0) : 0,
    hookedDigest: by === 'hook' ? digestOf(seen.prompt) : null,
    constraints: ruled.holding,
    told: { before: known, after },
  };
  const context = telling?.text ?? null;
  const warnings = [...ruled.warnings, ...before.warnings];
  const begun = { ...decided, phase: 'running' as const, agent, context, effects, run, warnings };
  await writeSession(checkout.store, { ...session, title: session.title ?? titleFrom(prompt), updatedAt: Date.now() });
  return { turn: await bind(checkout.store, begun, { threadId, promptId, transcript, agentProcess }), context };
}
