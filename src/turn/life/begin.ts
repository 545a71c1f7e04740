// What is settled before a prompt of ours goes to the agent: constraints, the thread, the context and a snapshot.
import { holderOf, transcriptSize } from '../../agents/read-turns';
import { estimateTokens } from '../../models/tokens';
import { projectRules } from '../../session/constraints/project';
import { titleFrom } from '../../session/memory';
import type { Session } from '../../session/session';
import { readSession, writeSession } from '../../session/store';
import { leaveThreads, resumable } from '../../session/threads';
import { carryFor, ruling, type Start } from '../carry';
import type { Checkout } from '../checkout';
import { type BegunTurn, type DecidedTurn, isRunning, type Run } from '../turn';
import { openTurns, readTurn, updateTurn, writeTurn } from '../turn-store';
import { snapshotBefore } from '../watch-files';

/** How many of a session's threads are tried before a fresh one is taken. */
const TRIED_THREADS = 3;

/** A store or a snapshot that cannot be used gives a warning. It never holds the prompt back. */
export async function beginTurn(checkout: Checkout, turn: DecidedTurn, start: Start): Promise<BegunTurn> {
  const { store } = checkout;
  const startedAt = Date.now();
  const project = await projectRules(store, checkout.folder);
  const early = readSession(store, turn.sessionId);
  const [unheld, before] = await Promise.all([
    unheldThreads(checkout, early, start),
    snapshotBefore(checkout, ruling(checkout, turn, early, project, start).holding, { patienceMs: start.patienceMs }),
  ]);
  return store.locked(async () => {
    const session = readSession(store, turn.sessionId);
    const others = openTurns(store).filter((other) => other.id !== turn.id && isRunning(other));
    const isBusy = (id: string): boolean => others.some(({ run }) => run?.resume === id || run?.threadId === id);
    const candidates = resumable(session, start.agent);
    const free = unheld.flatMap((id) => candidates.find((thread) => thread.id === id && !isBusy(id)) ?? []);
    const ruled = ruling(checkout, turn, session, project, start);
    const { thread, left, context, told } = carryFor(checkout, turn, ruled, free[0] ?? null, start);

    const title = session.title ?? titleFrom(turn.prompt);
    const after = left ? leaveThreads(ruled.session, start.agent) : ruled.session;
    await writeSession(store, { ...after, title, updatedAt: Date.now() });
    const resume = thread?.id ?? null;
    const offset = resume ? await transcriptSize(start.agent, resume, checkout.env).catch(() => 0) : 0;
    const run = { ...newRun(start.cwd, startedAt), resume, offset, told, ...before.run, constraints: ruled.holding };
    const isRollover = left?.contextTokens && start.memory !== 'bounded';
    const tokensCarried = estimateTokens(context ?? '', start.agent);
    const isShutOut = candidates.length > 0 && free.length === 0 && start.memory !== 'bounded';
    return writeTurn(store, {
      ...turn,
      phase: 'running',
      agent: start.agent,
      context,
      effects: ruled.effects,
      rollover: isRollover ? { from: left.id, tokensBefore: left.contextTokens ?? 0, tokensCarried } : null,
      run,
      error: null,
      notes: isShutOut ? ["The session's thread is in use elsewhere, so this turn has its own, with the memory."] : [],
      warnings: [...ruled.warnings, ...before.warnings],
    });
  });
}

/** For a turn whose thread the agent no longer has. */
export async function beginAfresh(checkout: Checkout, turn: BegunTurn, start: Start): Promise<BegunTurn> {
  const { store } = checkout;
  const project = await projectRules(store, checkout.folder);
  const session = await store.locked(async () => {
    const stored = readSession(store, turn.sessionId);
    const without = { ...stored, threads: stored.threads.filter(({ id }) => id !== turn.run.resume) };
    await writeSession(store, without);
    return without;
  });
  const { context, told } = carryFor(checkout, turn, ruling(checkout, turn, session, project, start), null, start);
  const note = "The agent's earlier thread could not be resumed, so a fresh one got the recent dialogue.";
  const unbound = { resume: null, threadId: null, promptId: null, transcript: null, offset: 0, told };
  const run = { ...(readTurn(store, turn)?.run ?? turn.run), ...unbound };
  const change = { context, run, notes: [...turn.notes, note] };
  await updateTurn(store, turn, () => change);
  return { ...turn, ...change };
}

export function newRun(cwd: string, startedAt: number): Run {
  return {
    cwd,
    startedAt,
    resume: null,
    threadId: null,
    transcript: null,
    offset: 0,
    promptId: null,
    earlierPromptIds: [],
    hookedDigest: null,
    agentProcess: null,
    terminal: null,
    snapshot: null,
    constraints: [],
    told: null,
    savedByUser: [],
    toolCalls: [],
    retryTokens: 0,
    counted: null,
  };
}

/** The ids of the threads that no other live agent has open, the best first. */
async function unheldThreads({ env }: Checkout, session: Session, { agent, liveThread }: Start): Promise<string[]> {
  const ids = resumable(session, agent).map(({ id }) => id);
  if (liveThread && ids.includes(liveThread)) return [liveThread];
  const tried = ids.slice(0, TRIED_THREADS);
  const holders = await Promise.all(tried.map((id) => holderOf(agent, id, env).catch(() => null)));
  return tried.filter((_, index) => holders[index] === null);
}
