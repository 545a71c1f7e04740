import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../workspace/errors';
import type { Environment } from '../../workspace/state-folder';
import type { Activity } from '../activity';
import { DRIVERS } from '../drivers';
import { textOf } from '../files';
import type { AgentId, AgentOutcome } from '../turn';
import type { TurnRecord } from '../turn-record';
import type { AgentProcess, ProcessState } from './agent-process';
import { concludeTurn } from './conclusion';
import type { TerminalHandle } from './handle';
import { doingIn, type Observer, reporterFor } from './observer';
import { type Progress, type RunFiles, removeFolder, saveProgress } from './run-folder';

/** A turn that the user typed straight into the terminal. It is announced when it starts. */
export interface TypedTurn {
  agent: AgentId;
  prompt: string;
  threadId: string | null;
  promptId: string | null;
  startedAt: number;
  /** False for a wake-up or another session's message. */
  isUsers: boolean;
  outcome: Promise<AgentOutcome>;
  /** Reports what the turn is doing, now and at each change. */
  watch(onActivity: (activity: Activity) => void): void;
}

export interface RunListeners {
  /** The run became busy or idle, or began or ceased to wait for the user. */
  onStateChange(): void;
  onTypedTurn(turn: TypedTurn): void;
  /** A fault in following the agent, which goes on unharmed. */
  onError(error: unknown): void;
}

export type Run = ReturnType<typeof followRun>;

const POLL_MS = 150;
/** An agent that has not taken the prompt by now is showing a dialog, such as for trust or login. */
const START_UP_MS = 4000;

/** Follows one launch of an agent, with all its turns, until the process ends. */
export function followRun(
  launch: { handle: TerminalHandle; files: RunFiles; agentProcess: AgentProcess; progress: Progress; env: Environment },
  listeners: RunListeners,
) {
  const { handle, files, agentProcess, progress } = launch;
  const driver = DRIVERS[handle.agent];
  const agentEnv = { ...launch.env };
  const watcher = driver.watch(handle.start, agentEnv);
  /** The turns that have been announced and have not ended, each with the way to deliver its outcome. */
  const open = new Map<TurnRecord, (outcome: AgentOutcome) => void>();
  const outcomeLater = (turn: TurnRecord) => new Promise<AgentOutcome>((resolve) => open.set(turn, resolve));
  const [launched] = watcher.turns;
  const outcome = progress.outcome ? Promise.resolve(progress.outcome) : outcomeLater(launched);
  const announced = new Set([launched]);
  let state: ProcessState = progress.finalChoices ? { kind: 'ended', code: null } : { kind: 'starting' };
  let wasSeenRunning = false;
  let waiting = false;
  let stopped = false;
  let abandoned = false;
  let lastFault = '';
  let polling = Promise.resolve();

  const isOver = () => state.kind === 'ended' || state.kind === 'never-started';
  const isBusy = () => open.size > 0 || (!isOver() && watcher.isOccupied());
  const choices = () => progress.finalChoices ?? { ...handle.choices, ...watcher.choices() };

  const observers = new Set<() => void>();
  function observe(turn: TurnRecord, observer: Observer): void {
    const report = reporterFor(turn, observer);
    observers.add(() => {
      const kind = watcher.isReady() ? 'approval' : 'start-up';
      if (open.has(turn)) report(waiting ? { waiting: { kind, what: doingIn(turn) } } : {});
    });
  }

  async function look(): Promise<void> {
    const wasStarting = state.kind === 'starting';
    state = await agentProcess.state();
    wasSeenRunning ||= state.kind === 'running';
    if (state.kind === 'starting') return;
    if (wasStarting)
      agentEnv[driver.storageVariable] = (await textOf(files.storage)) ?? agentEnv[driver.storageVariable];
    await watcher.poll(state.kind === 'running' ? state.pid : null);
  }

  function announceTypedTurns(): void {
    for (const turn of watcher.turns) {
      if (turn.prompt === null || announced.has(turn) || turn.startedAt <= progress.reportedUpTo) continue;
      announced.add(turn);
      const { prompt, threadId, promptId, startedAt, isUsers } = turn;
      const watch = (onActivity: Observer['onActivity']) => observe(turn, { onActivity });
      const facts = { agent: handle.agent, prompt, threadId, promptId, startedAt, isUsers };
      listeners.onTypedTurn({ ...facts, outcome: outcomeLater(turn), watch });
    }
  }

  async function deliverEndedTurns(): Promise<void> {
    for (const [turn, deliver] of open) {
      const ended = concludeTurn(turn, state, handle, stopped);
      if (!ended) continue;
      if (turn === launched) progress.outcome = ended;
      progress.reportedUpTo = turn.startedAt;
      await saveProgress(files, progress).catch(report);
      open.delete(turn);
      waiting = false;
      deliver(ended);
    }
  }

  async function poll(): Promise<void> {
    if (isOver() || abandoned) return;
    const before = `${isBusy()} ${waiting}`;
    await look().catch(report);
    if (abandoned) return;
    // Once the process is gone, nothing tells its turns from those of another that resumed the thread.
    if (wasSeenRunning) announceTypedTurns();
    for (const update of observers) update();
    await deliverEndedTurns();
    const isHeldUp = !watcher.isReady() && Date.now() - handle.start.launchedAt > START_UP_MS;
    waiting = isBusy() && (isHeldUp || watcher.awaitsApproval());
    if (before !== `${isBusy()} ${waiting}`) listeners.onStateChange();
    if (!isOver()) return;
    await removeFolder(files.promptFolder);
    await saveProgress(files, { ...progress, finalChoices: choices() });
  }

  /** A lasting fault would otherwise be reported on every poll. */
  function report(error: unknown): void {
    if (messageOf(error) !== lastFault) listeners.onError(error);
    lastFault = messageOf(error);
  }

  function refresh(): Promise<void> {
    polling = polling.then(poll).catch(report);
    return polling;
  }

  async function keepPolling(): Promise<void> {
    for (await refresh(); !isOver() && !abandoned; await refresh()) await sleep(POLL_MS);
  }
  void keepPolling();

  return {
    handle,
    files,
    agentProcess,
    outcome,
    refresh,
    observe: (observer: Observer) => observe(launched, observer),
    live() {
      const threadId = watcher.turns.findLast((turn) => turn.threadId)?.threadId ?? null;
      return state.kind === 'running' ? { agent: handle.agent, threadId, pid: state.pid, hasChannel: false } : null;
    },
    isBusy,
    isWaiting: () => waiting,
    backgroundTasks: () => (isOver() ? [] : watcher.backgroundTasks()),
    choices,
    threadToKeep: watcher.threadToKeep,
    /** Ends the process, then reads what the agent wrote on its way out. */
    async stop(): Promise<void> {
      await refresh();
      stopped = true;
      await agentProcess.end().catch(report);
      await refresh();
    },
    abandon(): void {
      abandoned = true;
    },
  };
}
