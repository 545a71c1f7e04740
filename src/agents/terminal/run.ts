import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelReply, ModelRequest } from '../../models/transport';
import { messageOf } from '../../workspace/errors';
import type { Environment } from '../../workspace/state-folder';
import type { Activity } from '../activity';
import { type Acknowledgement, type Message, refused } from '../channel';
import { DRIVERS } from '../drivers';
import { endedWith, type OnEvent, originOf, type Taken } from '../events';
import { textOf } from '../files';
import { doingIn, type ObservedTurn } from '../observed-turn';
import type { Answer } from '../requests';
import type { Signer } from '../signing';
import type { AgentOutcome } from '../turn';
import type { AgentProcess, ProcessState } from './agent-process';
import { concludeTurn } from './conclusion';
import type { FollowUp, TerminalHandle } from './handle';
import { type Observer, reporterFor } from './observer';
import type { OpenTurn } from './open-turns';
import { trackTurns } from './open-turns';
import { type Progress, type RunFiles, removeFolder, saveProgress } from './run-folder';

/** A turn that the user typed straight into the terminal. It is announced when it starts. */
export interface TypedTurn {
  taken: Taken;
  /** Reports the turn's events from its first, and what it is doing. */
  follow(observer: Observer): Promise<AgentOutcome>;
}

export interface RunListeners {
  /** The run became busy or idle, began or ceased to wait for the user, or has other offers. */
  onStateChange(): void;
  onTypedTurn(turn: TypedTurn): void;
  /** A fault in following the agent, which goes on unharmed. */
  onError(error: unknown): void;
}

export interface Launched {
  handle: TerminalHandle;
  files: RunFiles;
  agentProcess: AgentProcess;
  progress: Progress;
  env: Environment;
  signer: Signer;
}

export type AgentRun = ReturnType<typeof followRun>;

const POLL_MS = 150;
/** An agent that has run this long without taking the prompt is showing a dialog, such as for trust or login. */
const START_UP_MS = 8000;
/** If the channel has not ended a turn by now, the process is ended. */
const INTERRUPT_MS = 8000;

/** Follows one launch of an agent, with all its turns, until the process ends. */
export function followRun(launch: Launched, listeners: RunListeners) {
  const { handle, files, agentProcess, progress } = launch;
  const driver = DRIVERS[handle.agent];
  const agentEnv = { ...launch.env };
  const watcher = driver.watch(handle.start, agentEnv);
  const turns = trackTurns(launch, watcher.turns);
  const over = new AbortController();
  let state: ProcessState = progress.finalChoices ? { kind: 'ended', code: null } : { kind: 'starting' };
  let runningSince: number | null = null;
  let waiting: Activity['waiting'] = null;
  let stopped = false;
  let abandoned = false;
  let announced = '';
  let lastFault = '';
  let polling = Promise.resolve();

  const isOver = () => state.kind === 'ended' || state.kind === 'never-started';
  const isBusy = () => turns.open.size > 0 || (!isOver() && watcher.isOccupied());
  const choices = () => progress.finalChoices ?? { ...handle.choices, ...watcher.choices() };
  const args = () => driver.argsWithChoices(handle.args, choices());
  const place = {
    folder: files.channel,
    cwd: handle.start.cwd,
    args,
    signer: launch.signer,
    onChange: () => void refresh(),
  };
  const channel =
    'stamp' in handle.channel ? driver.openChannel({ ...place, waitsForChannel: turns.awaitsFirstMessage }) : null;
  const threadId = () => channel?.threadId() ?? watcher.threadId();
  const hasChannel = () => state.kind === 'running' && (channel?.isOpen() ?? false);
  const runningPromptId = () => (hasChannel() ? turns.latestPromptId() : null);

  function observe(turn: OpenTurn, observer: Observer): void {
    const report = reporterFor(handle.agent, observer);
    const update = (): void => {
      const isLatest = turn.record === watcher.turns.at(-1) && !turn.record.end;
      report(turn.record, { ...(isLatest && channel?.activity()), waiting });
    };
    turn.reporters.push(update);
    // A short turn can be over before its observer comes, and no later poll would report it.
    if (turn.record.prompt !== null) update();
  }

  async function look(): Promise<void> {
    const wasStarting = state.kind === 'starting';
    state = await agentProcess.state();
    if (state.kind === 'running') runningSince ??= Date.now();
    if (state.kind === 'starting') return;
    if (wasStarting)
      agentEnv[driver.storageVariable] = (await textOf(files.storage)) ?? agentEnv[driver.storageVariable];
    await watcher.poll(state.kind === 'running' ? (state.serverPid ?? state.pid) : null);
    // Not sooner: Codex names its requests to the model after the first client, which must be its terminal.
    if (state.kind === 'running' && watcher.threadId() !== null) await channel?.poll();
  }

  function announce(turn: OpenTurn): void {
    const { prompt, isUsers, startedAt } = turn.record;
    const from = originOf(handle.agent, turn.record);
    async function follow(observer: Observer): Promise<AgentOutcome> {
      observe(turn, observer);
      const outcome = await turn.outcome;
      observer.onEvent?.({ ...endedWith(handle.agent, outcome), ...from });
      return outcome;
    }
    listeners.onTypedTurn({ taken: { ...from, kind: 'taken', prompt, isUsers, at: startedAt }, follow });
  }

  function waitingNow(): Activity['waiting'] {
    if (!isBusy() || isOver()) return null;
    if (!watcher.isReady()) {
      return runningSince && Date.now() - runningSince > START_UP_MS ? { kind: 'start-up', what: null } : null;
    }
    const request = channel?.request();
    if (request) return { kind: 'approval', what: null, request };
    const live = channel?.activity() ?? {};
    if (!(live.waiting === undefined ? watcher.awaitsApproval() : live.waiting)) return null;
    const latest = watcher.turns.at(-1);
    if (!latest || latest.end) return { kind: 'dialog', what: null };
    return { kind: 'approval', what: live.waiting?.what ?? live.doing ?? doingIn(latest) };
  }

  function conclude(record: ObservedTurn): AgentOutcome | null {
    const outcome = concludeTurn(record, state, handle, stopped);
    // Only a reply from the model brings the limits up to date.
    return outcome?.usage?.length ? { ...outcome, quota: outcome.quota ?? channel?.quota?.() ?? null } : outcome;
  }

  async function poll(): Promise<void> {
    if (abandoned || (isOver() && turns.open.size === 0)) return;
    await look().catch(report);
    if (abandoned) return;
    turns.findSent(channel?.isIdle() ?? true);
    // Once the process is gone, nothing tells its turns from those of another that resumed the thread.
    if (runningSince !== null) turns.takeTyped().forEach(announce);
    waiting = waitingNow();
    for (const turn of turns.open) for (const update of turn.reporters) update();
    await turns.deliverEnded(conclude).catch(report);
    waiting = waitingNow();
    const now = JSON.stringify([isBusy(), waiting !== null, runningPromptId() !== null, channel?.offers()]);
    if (now !== announced) listeners.onStateChange();
    announced = now;
    if (!isOver()) return;
    letGo();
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

  function letGo(): void {
    over.abort();
    channel?.close();
  }

  /** Ends the process, then reads what the agent wrote on its way out. */
  async function end(): Promise<void> {
    await refresh();
    stopped = true;
    await agentProcess.end().catch(report);
    await refresh();
  }

  async function interruptByChannel(): Promise<boolean> {
    const [turn, promptId] = [[...turns.open].at(-1), runningPromptId()];
    if (!channel || !turn || !promptId) return false;
    const interrupted = channel.interrupt(promptId).then((isDone) => isDone && turn.outcome.then(() => true));
    return Promise.race([interrupted.catch(() => false), sleep(INTERRUPT_MS, false, { ref: false })]);
  }

  async function keepPolling(): Promise<void> {
    for (await refresh(); !isOver() && !abandoned; await refresh()) await sleep(POLL_MS);
  }
  void keepPolling();

  return {
    handle,
    files,
    agentProcess,
    refresh,
    isBusy,
    choices,
    end,
    /** The outcome of the turn that a handle stands for. */
    outcome(followUp: FollowUp | undefined, observer: Observer): Promise<AgentOutcome> {
      const turn = turns.ownTurn(followUp);
      observe(turn, observer);
      return turn.outcome;
    },
    /** Sends a message through the channel. If that is refused, `outcome` must not be asked for. */
    async send(
      message: Message,
      followUp: FollowUp,
      observer: Observer,
      signal?: AbortSignal,
    ): Promise<Acknowledgement> {
      if (!channel) return refused('It has no channel.');
      const sending = turns.expect(followUp, message.isCommand);
      // Until the receipt comes, the message can only be waiting for a dialog to close.
      const onEvent: OnEvent = (event) => event.kind === 'waiting' && observer.onEvent?.(event);
      observe(sending, { onActivity: observer.onActivity, onEvent });
      const either = AbortSignal.any([over.signal, ...(signal ? [signal] : [])]);
      const receipt = await channel.send(message, either).catch((error) => refused(`${messageOf(error)}.`));
      sending.reporters = [];
      // After a reload the turn is the next window's, which finds out from the transcript what became of it.
      if (abandoned) return { kind: 'taken', promptId: '' };
      await refresh();
      const acknowledged = await turns.acknowledge(sending, receipt, threadId());
      void refresh();
      return acknowledged;
    },
    async steer(text: string, images: string[]): Promise<boolean> {
      const promptId = runningPromptId();
      return promptId !== null && (await channel?.steer(promptId, text, images, over.signal)) === true;
    },
    async complete(model: string, request: ModelRequest): Promise<ModelReply | null> {
      const signal = AbortSignal.any([over.signal, request.signal]);
      return channel && hasChannel() ? channel.complete(model, { ...request, signal }).catch(() => null) : null;
    },
    answer: (requestId: string, answer: Answer) => channel?.answer(requestId, answer),
    /** Ends the turn under way, and the process only if the channel cannot do that. */
    async stop(): Promise<void> {
      await refresh();
      if (isBusy() && !(await interruptByChannel())) await end();
    },
    live: () =>
      state.kind === 'running'
        ? { agent: handle.agent, threadId: threadId(), pid: state.pid, hasChannel: hasChannel() }
        : null,
    exitCode: () => (state.kind === 'ended' ? state.code : undefined),
    canSteer: () => runningPromptId() !== null,
    offers: () => (hasChannel() ? (channel?.offers() ?? null) : null),
    isWaiting: () => waiting !== null,
    backgroundTasks: () => (isOver() || channel?.runsNothing?.() ? [] : watcher.backgroundTasks()),
    threadToKeep: watcher.threadToKeep,
    abandon(): void {
      abandoned = true;
      letGo();
    },
  };
}
