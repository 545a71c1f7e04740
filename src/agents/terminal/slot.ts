import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../workspace/errors';
import type { Environment } from '../../workspace/state-folder';
import type { Offers } from '../activity';
import type { Choices } from '../driver';
import { DRIVERS } from '../drivers';
import { failure } from '../launch';
import type { AgentId, AgentOutcome, AgentRequest } from '../turn';
import { outcomeOf } from '../turn-record';
import { type AgentProcess, processInTerminal, recoverProcess } from './agent-process';
import type { TerminalHandle } from './handle';
import type { Observer } from './observer';
import { prepareLaunch } from './prepare';
import { followRun, type Run, type RunListeners } from './run';
import { type RunFiles, readProgress, removeAbandonedRuns, removeFolder, runFiles } from './run-folder';
import type { Terminals } from './terminals';

interface SlotOptions extends RunListeners {
  /** The workspace's state folder. */
  folder: string;
  env: Environment;
  terminals: Terminals;
}

/** How a prompt went to the agent. A restart gives the reason that the channel could not carry it. */
export interface Route {
  how: 'launch' | 'channel' | 'restart';
  reason: string | null;
}

export interface TurnOptions extends Observer {
  onDelivery?(route: Route): void;
  /** Aborting stops the turn. */
  signal?: AbortSignal;
  /** Keep the handle, and give it to `reattach` after a reload. */
  onLaunched?(handle: TerminalHandle): void;
  /** Whether the agent is waiting for the user in its terminal: for an approval, trust or a login. */
  onWaiting?(waiting: boolean): void;
}

export type TerminalSlot = ReturnType<typeof createTerminalSlot>;

const BUSY_CHECK_MS = 100;

/** One terminal for the agent. A follow-up ends the idle process and launches another, since typing into it is unsafe. */
export function createTerminalSlot(options: SlotOptions) {
  const { folder, env, terminals } = options;
  const remembered = new Map<AgentId, { args: string[]; choices: Choices }>();
  let current: Run | null = null;
  let runOfEndedSession: Run | null = null;
  let onWaiting: TurnOptions['onWaiting'];
  let queue: Promise<unknown> = Promise.resolve();
  let queued = 0;

  /** Launching, reattaching and closing each replace the current run, so they take turns. */
  function inOrder<T>(step: () => Promise<T>): Promise<T> {
    queued++;
    const result = queue.then(step).finally(() => queued--);
    queue = Promise.allSettled([result]).then(options.onStateChange);
    return result;
  }

  async function follow(handle: TerminalHandle, files: RunFiles, agentProcess: AgentProcess): Promise<Run> {
    let waiting = false;
    const onStateChange = () => {
      if (waiting !== run.isWaiting()) onWaiting?.(run.isWaiting());
      waiting = run.isWaiting();
      options.onStateChange();
    };
    const progress = await readProgress(files);
    const run = followRun({ handle, files, agentProcess, progress, env }, { ...options, onStateChange });
    current = run;
    return run;
  }

  /** Returns the thread that the next turn has to continue to keep the user's mode, if any. */
  async function vacate(): Promise<string | null> {
    const run = current;
    if (!run) return null;
    await run.stop();
    // What the user picked in a terminal goes when the user closes it.
    const wasClosed = run.agentProcess.isTerminalClosed();
    remembered.set(run.handle.agent, { args: run.handle.args, choices: wasClosed ? {} : run.choices() });
    run.agentProcess.closeTerminal();
    current = null;
    await removeFolder(run.files.folder).catch(options.onError);
    return wasClosed || run === runOfEndedSession ? null : run.threadToKeep();
  }

  async function launch(request: AgentRequest, { signal, onLaunched, onDelivery }: TurnOptions): Promise<Run | null> {
    await current?.refresh();
    while (current?.isBusy() && !signal?.aborted) await sleep(BUSY_CHECK_MS);
    if (signal?.aborted) return null;
    const isSameAgent = current?.handle.agent === request.agent.id;
    const how = isSameAgent && current?.live() ? 'restart' : 'launch';
    const keptThread = await vacate();
    const resume = request.resume ?? (isSameAgent ? keptThread : null);
    // A change to the user's arguments is newer than anything picked before it.
    const earlier = remembered.get(request.agent.id);
    const choices = earlier && JSON.stringify(earlier.args) === JSON.stringify(request.args) ? earlier.choices : {};
    const picked = DRIVERS[request.agent.id].choicesFor(request.model ?? null, request.mode ?? null);

    const { handle, command } = await prepareLaunch({ ...request, resume }, { ...choices, ...picked }, options);
    const files = runFiles(handle.parent, handle.start.id);
    const terminal = terminals.open(request.agent.name, command);
    terminal.show(false);
    const run = await follow(handle, files, processInTerminal(files, terminal));
    onLaunched?.(handle);
    onDelivery?.({ how, reason: null });
    removeAbandonedRuns(folder).catch(options.onError);
    return run;
  }

  async function outcomeOfTurn(starting: Promise<Run | null>, turn: TurnOptions): Promise<AgentOutcome> {
    const run = await starting;
    if (!run) return outcomeOf([], 'interrupted');
    const stop = () => void run.stop();
    if (turn.signal?.aborted) stop();
    turn.signal?.addEventListener('abort', stop);
    onWaiting = turn.onWaiting;
    run.observe(turn);
    const outcome = await run.outcome;
    turn.signal?.removeEventListener('abort', stop);
    if (onWaiting === turn.onWaiting) onWaiting = undefined;
    return outcome;
  }

  return {
    /** Runs one turn, after any that is under way. Never rejects. */
    run: (request: AgentRequest, turn: TurnOptions = {}): Promise<AgentOutcome> =>
      outcomeOfTurn(
        inOrder(() => launch(request, turn)),
        turn,
      ).catch((error) => failure(`Cannot start ${request.agent.name}: ${messageOf(error)}`)),

    /** Picks a launch up after a reload, and gives the outcome of the turn that it was launched with. Never rejects. */
    reattach(handle: TerminalHandle, turn: TurnOptions = {}): Promise<AgentOutcome> {
      const files = runFiles(handle.parent, handle.start.id);
      const starting = inOrder(async () => {
        if (current?.handle.start.id === handle.start.id) return current;
        if (!existsSync(files.folder)) return null;
        await vacate();
        return follow(handle, files, await recoverProcess(files, terminals));
      });
      return outcomeOfTurn(starting, turn).catch((error) => failure(`Lost track of the terminal: ${messageOf(error)}`));
    },

    live: () => current?.live() ?? null,
    offers: (): Offers | null => null,
    canSteer: (): boolean => false,
    /** Sends text into the running turn. False if it was not delivered. */
    steer: async (_text: string, _images: string[] = []): Promise<boolean> => false,
    isBusy: (): boolean => queued > 0 || (current?.isBusy() ?? false),
    isWaiting: (): boolean => current?.isWaiting() ?? false,
    /** Descriptions of what a follow-up would end. */
    backgroundTasks: (): string[] => current?.backgroundTasks() ?? [],
    show: (): void => current?.agentProcess.show(),

    /** Stops the turn under way, also one that the user typed. */
    async stop(): Promise<void> {
      if (current?.isBusy()) await current.stop();
    },

    /** Leaves the agent running, but no later turn continues its thread. */
    leaveThread(): void {
      runOfEndedSession = current;
    },

    /** Ends the agent and closes its terminal. */
    async close(): Promise<void> {
      await current?.stop();
      await inOrder(vacate);
    },

    /** Stops watching and leaves the agent running, for a window reload. */
    dispose(): void {
      current?.abandon();
      // There the terminal does not come back, so the agent would run on unseen.
      if (process.platform === 'win32') current?.agentProcess.closeTerminal();
    },
  };
}
