// A prompt that is seen inside an agent, by a hook or in a transcript. However many see it, it is one turn.

import type { Taken } from '../../agents/events';
import { digestOf } from '../../agents/message';
import { transcriptSize } from '../../agents/read-turns';
import { type ProjectRules, projectRules } from '../../session/constraints/project';
import { contextFor } from '../../session/context';
import { readSession } from '../../session/store';
import { TOLD_NOTHING, threadIn } from '../../session/threads';
import { newTurnId } from '../../session/turn-ids';
import { unique } from '../../text/lists';
import { THIS_PROCESS } from '../../workspace/owner';
import { isInRepository } from '../../workspace/snapshots/take';
import { ruleOnPrompt } from '../carry';
import type { Checkout } from '../checkout';
import { sendAsTyped, withMemory } from '../plan';
import { noteReverts } from '../reverts';
import { type BegunTurn, hasBegun, isSentByUs, newRun, newTurn, type TurnRef } from '../turn';
import { type Before, snapshotBefore } from '../watch-files';
import { applyAgentEvent } from './feed';
import { endThreadTurns } from './recovery';
import { type LifeEvent, reduce } from './reducer';
import { removeSteeringCard } from './steering-cards';
import { candidatesIn, sessionOfThread, turnFor } from './which-turn';

export interface SeenPrompt extends Taken {
  threadId: string;
  cwd: string;
  /** The turn that the agent was launched for, if we launched it. */
  launch: TurnRef | null;
}

export interface Observed {
  turn: BegunTurn | null;
  /** This call made the turn. Only one of those that see a prompt does, and a hook then adds the turn's context. */
  isNew: boolean;
}

const SNAPSHOT_PATIENCE_MS = 1000;
const LATE_STEERING = 'The turn before had no step left to steer, so this became a turn of its own.';

export async function observePrompt(checkout: Checkout, seen: SeenPrompt): Promise<Observed> {
  const { store, folder } = checkout;
  const isHook = seen.seenBy === 'hook';
  const [sessionId, project] = await Promise.all([sessionOfThread(checkout, seen), projectRules(store, folder)]);
  const join = (): Promise<BegunTurn | null> => joinTurn(checkout, sessionId, seen, project);
  const known = await store.locked(join);
  if (known || !seen.isUsers) return { turn: known, isNew: false };

  // The prompt waits for a hook, so a finished turn's last figures are read when this turn ends.
  await endThreadTurns(checkout, seen.threadId, { except: ({ phase }) => isHook && phase === 'finished' });
  if (isHook) await noteReverts(checkout, sessionId);
  const typed = typedTurn(checkout, sessionId, seen);
  const { holding } = ruleOnPrompt(checkout, typed, readSession(store, sessionId), project, seen.cwd);
  // A hook leaves the snapshot to another process only in a repository.
  const timing = {
    patienceMs: SNAPSHOT_PATIENCE_MS,
    ...(isHook ? { isShortLived: true, hasHooks: isInRepository(checkout) } : { begunAt: seen.at }),
  };
  const before = await snapshotBefore(checkout, holding, { ...timing, isByHand: seen.launch === null });
  return store.locked(async () => {
    const meanwhile = await join();
    return { turn: meanwhile ?? (await create(checkout, typed, seen, project, before)), isNew: !meanwhile };
  });
}

async function joinTurn(
  checkout: Checkout,
  sessionId: string,
  seen: SeenPrompt,
  project: ProjectRules,
): Promise<BegunTurn | null> {
  const candidates = candidatesIn(checkout, sessionId, seen);
  // A terminal's driver has told our prompts from typed ones already.
  const turn = turnFor(seen, seen.seenBy === 'hook' ? candidates : { ...candidates, expected: undefined });
  if (!turn) return null;
  const joined = await applyAgentEvent(checkout, turn, promptOrSteering(turn, seen), project);
  return joined && hasBegun(joined) ? joined : turn;
}

/** A hook gets steering as a prompt with the running turn's id. The first words that it sees there are the prompt. */
function promptOrSteering(turn: BegunTurn, seen: SeenPrompt): LifeEvent {
  const { prompts, hookedDigest, typedDigest } = turn.run;
  const text = seen.prompt ?? '';
  const digest = digestOf(text);
  const isKnownId = prompts.some(({ id }) => id !== null && id === seen.promptId);
  const isPrompt = digest === hookedDigest || digest === typedDigest || (hookedDigest === null && isSentByUs(turn));
  const isSteering = seen.seenBy === 'hook' && seen.isUsers && isKnownId && !isPrompt;
  return isSteering ? { ...seen, kind: 'steered', text, key: `${seen.at}` } : seen;
}

function typedTurn({ store }: Checkout, sessionId: string, seen: SeenPrompt): BegunTurn {
  const { agent, threadId, launch, seenBy, cwd, at } = seen;
  const typed = newTurn({
    sessionId,
    id: newTurnId(store),
    source: launch ? 'terminal' : 'hook',
    owner: seenBy === 'hook' ? null : THIS_PROCESS,
    prompt: seen.prompt?.trim() ? seen.prompt : '(no text)',
  });
  const decided = sendAsTyped(withMemory(typed, readSession(store, sessionId)), 'Typed in the agent itself.');
  return { ...decided, agent, run: { ...newRun(cwd, at), threadId, typedDigest: digestOf(seen.prompt ?? '') } };
}

async function create(
  checkout: Checkout,
  typed: BegunTurn,
  seen: SeenPrompt,
  project: ProjectRules,
  before: Before,
): Promise<BegunTurn | null> {
  const { store, env } = checkout;
  const { agent, threadId, cwd } = seen;
  const isHook = seen.seenBy === 'hook';
  const card = seen.launch && (await removeSteeringCard(store, typed.sessionId, digestOf(seen.prompt ?? '')));
  const ruled = ruleOnPrompt(
    checkout,
    { ...typed, pasted: card?.pasted },
    readSession(store, typed.sessionId),
    project,
    cwd,
  );
  const { session, inForce, effects } = ruled;
  const thread = threadIn(session, threadId);
  const known = thread?.told ?? TOLD_NOTHING;
  const telling = isHook ? contextFor({ session, thread, inForce, readExchange: null }) : null;
  const stated = effects.adopted.map(({ text }) => text);
  const after = telling?.told ?? { ...known, constraints: unique([...known.constraints, ...stated]) };
  const run = {
    ...typed.run,
    ...before.run,
    resume: thread?.lastTurnAt ? threadId : null,
    // A driver sees a prompt only once the transcript has it.
    offset: isHook ? await transcriptSize(agent, threadId, env).catch(() => 0) : 0,
    told: { before: known, after },
  };
  const late = card && { source: card.source, images: card.images, pasted: card.pasted, notes: [LATE_STEERING] };
  const change = { ...late, context: telling?.text ?? null, run, warnings: [...ruled.warnings, ...before.warnings] };
  const sent = reduce(typed, { kind: 'sent', change });
  const taken = sent && (await applyAgentEvent(checkout, sent, seen, project));
  return taken && hasBegun(taken) ? taken : null;
}
