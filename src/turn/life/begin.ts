// What is decided before a prompt of ours goes to the agent: its thread, its context and a snapshot. The session is
// left as it is, because the agent may never take the prompt.

import { holderOf, transcriptSize } from '../../agents/read-turns';
import { estimateTokens } from '../../agents/tokens';
import { isAgentCommand } from '../../routing/offline/instant';
import { projectRules } from '../../session/constraints/project';
import type { Session } from '../../session/session';
import { readSession, updateSession } from '../../session/store';
import { resumable } from '../../session/threads';
import { unique } from '../../text/lists';
import { NOT_READY } from '../../workspace/snapshots/take';
import { carryFor, ruleOnPrompt, type Start } from '../carry';
import type { Checkout } from '../checkout';
import { noteReverts } from '../reverts';
import { type BegunTurn, type DecidedTurn, hasBegun, isRunning, newRun, type Run, type Turn } from '../turn';
import { openTurns, readTurn } from '../turn-store';
import { wasLastHooked } from '../unenforced';
import { putOffSnapshot, snapshotBefore } from '../watch-files';
import { move, moveLocked } from './feed';

/** How many of a session's threads are tried before a fresh one is taken. */
const TRIED_THREADS = 3;
const SHUT_OUT_NOTE = "The session's thread is in use elsewhere, so this turn has its own, with the memory.";

/**
 * A store or a snapshot that cannot be used gives a warning, and never holds the prompt back. Null if the turn was
 * cancelled meanwhile.
 */
export async function beginTurn(checkout: Checkout, turn: DecidedTurn, start: Start): Promise<BegunTurn | null> {
  const { store } = checkout;
  const startedAt = Date.now();
  const project = await projectRules(store, checkout.folder);
  const early = readSession(store, turn.sessionId);
  const { holding } = ruleOnPrompt(checkout, turn, early, project, start.cwd);
  const hasHooks = !isAgentCommand(turn.prompt) && expectsHooks(checkout, early, start);
  const [unheld, before] = await Promise.all([
    unheldThreads(checkout, early, start),
    snapshotBefore(checkout, holding, { patienceMs: start.patienceMs, hasHooks }),
    noteReverts(checkout, turn.sessionId),
  ]);
  const sent = await store.locked(async () => {
    const session = readSession(store, turn.sessionId);
    const others = openTurns(store).filter((other) => other.id !== turn.id && isRunning(other));
    const isBusy = (id: string): boolean => others.some(({ run }) => run?.resume === id || run?.threadId === id);
    const candidates = resumable(session, start.agent);
    const free = unheld.flatMap((id) => candidates.find((thread) => thread.id === id && !isBusy(id)) ?? []);
    const ruled = ruleOnPrompt(checkout, turn, session, project, start.cwd);
    const { thread, left, context, told, notes } = carryFor(checkout, turn, ruled, free[0] ?? null, start);

    const resume = thread?.id ?? null;
    const offset = resume ? await transcriptSize(start.agent, resume, checkout.env).catch(() => 0) : 0;
    const isShutOut = candidates.length > 0 && free.length === 0 && start.memory !== 'bounded';
    const run: Run = {
      ...newRun(start.cwd, startedAt),
      ...before.run,
      resume,
      offset,
      told,
      constraints: ruled.holding,
      freshThread: left ? 'replaces' : isShutOut ? 'beside' : undefined,
    };
    const isRollover = left?.contextTokens && start.memory !== 'bounded';
    const tokensCarried = estimateTokens(context ?? '', start.agent);
    const change = {
      agent: start.agent,
      context,
      rollover: isRollover ? { from: left.id, tokensBefore: left.contextTokens ?? 0, tokensCarried } : null,
      run,
      error: null,
      notes: isShutOut ? [SHUT_OUT_NOTE, ...notes] : notes,
      warnings: [...ruled.warnings, ...before.warnings],
    };
    // `prpt` stores its turn only now.
    const stored = turn.phase === 'routing' ? turn : readTurn(store, turn);
    return begun(await moveLocked(store, stored, { kind: 'sent', change }));
  });
  if (sent && hasHooks && sent.run.whyNoSnapshot === NOT_READY) putOffSnapshot(checkout, sent);
  return sent;
}

/** A running agent keeps the hooks that it started with. */
function expectsHooks(checkout: Checkout, { id: sessionId, records }: Session, { agent, liveThread }: Start): boolean {
  const { turnId, threadId } = records.at(-1) ?? {};
  if (!liveThread || threadId !== liveThread || !turnId) return wasLastHooked(checkout, agent);
  return Boolean(readTurn(checkout.store, { sessionId, id: turnId })?.run?.hookedDigest);
}

/** For a turn whose thread the agent no longer has. */
export async function beginAfresh(checkout: Checkout, turn: BegunTurn, start: Start): Promise<BegunTurn> {
  const { store } = checkout;
  const project = await projectRules(store, checkout.folder);
  const session = await updateSession(store, turn.sessionId, (stored) => ({
    ...stored,
    threads: stored.threads.filter(({ id }) => id !== turn.run.resume),
  }));
  const ruled = ruleOnPrompt(checkout, turn, session, project, start.cwd);
  const { context, told, notes } = carryFor(checkout, turn, ruled, null, start);
  const note = "The agent's earlier thread could not be resumed, so a fresh one got the recent dialogue.";
  const run = { ...(readTurn(store, turn)?.run ?? turn.run), resume: null, offset: 0, told };
  const change = { context, run, notes: unique([...turn.notes, note, ...notes]) };
  await move(store, turn, { kind: 'sentAfresh', change });
  return { ...turn, ...change };
}

const begun = (turn: Turn | null): BegunTurn | null => (turn && hasBegun(turn) ? turn : null);

/** The ids of the threads that no other live agent has open, the best first. */
async function unheldThreads({ env }: Checkout, session: Session, { agent, liveThread }: Start): Promise<string[]> {
  const ids = resumable(session, agent).map(({ id }) => id);
  if (liveThread && ids.includes(liveThread)) return [liveThread];
  const tried = ids.slice(0, TRIED_THREADS);
  const holders = await Promise.all(tried.map((id) => holderOf(agent, id, env).catch(() => null)));
  return tried.filter((_, index) => holders[index] === null);
}
