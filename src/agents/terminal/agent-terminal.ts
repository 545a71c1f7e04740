import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelReply, ModelRequest } from '../../models/transport';
import { messageOf } from '../../workspace/errors';
import type { Environment } from '../../workspace/state-folder';
import type { Offers } from '../activity';
import type { Choices } from '../driver';
import { DRIVERS } from '../drivers';
import { endedWith } from '../events';
import { assertSendable } from '../images';
import { archived, failure, isArchived } from '../launch';
import { digestOf, messageFor } from '../message';
import { outcomeOf } from '../observed-turn';
import { despitePluginBan } from '../plugin-ban';
import type { Answer } from '../requests';
import type { Signer } from '../signing';
import type { AgentId, AgentOutcome, AgentRequest } from '../turn';
import { type AgentProcess, processInTerminal, recoverProcess } from './agent-process';
import { type FollowUp, type TerminalHandle, waitsForChannel } from './handle';
import type { Observer } from './observer';
import { prepareLaunch, stampOf } from './prepare';
import { type AgentRun, followRun, type RunListeners } from './run';
import { liveProcess, type RunFiles, readProgress, removeAbandonedRuns, removeFolder, runFiles } from './run-folder';
import type { Terminals } from './terminals';

export interface AgentTerminalOptions extends RunListeners {
  /** The workspace's state folder. */
  folder: string;
  env: Environment;
  terminals: Terminals;
  signer: Promise<Signer>;
  /** For a launch that is picked up, if that is worth a longer wait than a new one. */
  earlierSigner?: Promise<Signer>;
}

/** How a prompt went to the agent. A restart gives the reason that the channel could not carry it. */
export interface Delivery {
  how: 'launch' | 'channel' | 'restart';
  reason: string | null;
}

export interface TurnOptions extends Observer {
  onDelivery?(route: Delivery): void;
  /** Aborting stops the turn. */
  signal?: AbortSignal;
  /** Keep the latest handle, and give it to `reattach` after a reload. Nothing is sent until this has resolved. */
  onLaunched?(handle: TerminalHandle): unknown;
  /** Asked before a restart that would end these background tasks. Without a yes nothing is sent. */
  mayRestart?(tasks: string[]): Promise<boolean>;
}

/** A turn that a run has. Without `followUp` it is the one that the run was launched with. */
interface Given {
  run: AgentRun;
  followUp?: FollowUp;
}

export type AgentTerminal = ReturnType<typeof createAgentTerminal>;

const BUSY_CHECK_MS = 50;

/**
 * One terminal for the agent. A follow-up goes through the agent's channel, or else ends the idle process and launches
 * another. Nothing is ever typed into the terminal, where it could join a draft or answer a dialog.
 */
export function createAgentTerminal(options: AgentTerminalOptions) {
  const { folder, env, terminals } = options;
  const remembered = new Map<AgentId, { args: string[]; choices: Choices }>();
  let current: AgentRun | null = null;
  let runOfEndedSession: AgentRun | null = null;
  let queue: Promise<unknown> = Promise.resolve();
  let queued = 0;

  /** Launching, reattaching and closing each replace the current run, so they take turns. */
  function inOrder<T>(step: () => Promise<T>): Promise<T> {
    queued++;
    const result = queue.then(step).finally(() => queued--);
    queue = Promise.allSettled([result]).then(options.onStateChange);
    return result;
  }

  async function follow(
    handle: TerminalHandle,
    files: RunFiles,
    agentProcess: AgentProcess,
    signing = options.signer,
  ): Promise<AgentRun> {
    const [progress, signer] = await Promise.all([readProgress(files), signing]);
    current = followRun({ handle, files, agentProcess, progress, env, signer }, options);
    return current;
  }

  /** A thread that the next turn must continue, because it is in a mode that no argument can select. */
  function threadToKeep(): string | null {
    return current && current !== runOfEndedSession && !current.agentProcess.isTerminalClosed()
      ? current.threadToKeep()
      : null;
  }

  async function vacate(): Promise<void> {
    const run = current;
    if (!run) return;
    await run.end();
    // What the user picked in a terminal goes when the user closes it.
    const wasClosed = run.agentProcess.isTerminalClosed();
    remembered.set(run.handle.agent, { args: run.handle.args, choices: wasClosed ? {} : run.choices() });
    run.agentProcess.closeTerminal();
    current = null;
    await removeFolder(run.files.folder).catch(options.onError);
  }

  async function launch(request: AgentRequest, turn: TurnOptions, channelProblem?: string): Promise<Given | null> {
    await vacate();
    // A change to the user's arguments is newer than anything picked before it.
    const earlier = remembered.get(request.agent.id);
    const choices = earlier && JSON.stringify(earlier.args) === JSON.stringify(request.args) ? earlier.choices : {};
    const picked = DRIVERS[request.agent.id].choicesFor(request.model ?? null, request.mode ?? null);

    const { handle, command } = await prepareLaunch(
      request,
      { ...choices, ...picked },
      { folder, env, channelProblem, publicKey: (await options.signer).publicKey },
    );
    const files = runFiles(handle.parent, handle.start.id);
    if (!waitsForChannel(handle)) await turn.onLaunched?.(handle);
    const terminal = terminals.open(request.agent.name, command);
    terminal.show(false);
    const run = await follow(handle, files, processInTerminal(files, terminal));
    removeAbandonedRuns(folder).catch(options.onError);
    if (!waitsForChannel(handle)) return { run };
    const sent = await send(run, request, turn);
    if (typeof sent !== 'string') return sent;
    const hasQuit = run.exitCode() === 0 || run.exitCode() === null;
    if (!hasQuit && !turn.signal?.aborted) return launch(request, turn, sent);
    await run.end();
    return null;
  }

  /** Gives the reason if the channel cannot carry the request. */
  async function send(run: AgentRun, request: AgentRequest, turn: TurnOptions): Promise<Given | string> {
    const { resume, slashCommand, images = [], model = null, mode = null } = request;
    const text = messageFor(request, DRIVERS[request.agent.id]);
    const followUp = { id: randomUUID(), sentAt: Date.now(), digest: digestOf(text) };
    await turn.onLaunched?.({ ...run.handle, followUp });
    const message = { id: followUp.id, text, images, model, mode, isCommand: slashCommand, thread: resume };
    const receipt = await run.send(message, followUp, turn, turn.signal);
    return receipt.kind === 'refused' ? receipt.reason : { run, followUp };
  }

  async function deliver(asked: AgentRequest, turn: TurnOptions): Promise<Given | null> {
    const { signal } = turn;
    await assertSendable(asked.images ?? [], DRIVERS[asked.agent.id].maxImageBytes);
    await current?.refresh();
    while (current?.isBusy() && !signal?.aborted) await sleep(BUSY_CHECK_MS);
    if (signal?.aborted) return null;
    const run = current?.handle.agent === asked.agent.id ? current : null;
    const request = { ...asked, resume: asked.resume ?? (run ? threadToKeep() : null) };

    const sent = run?.live() ? (whyNotSent(run, request) ?? (await send(run, request, turn))) : null;
    if (sent && typeof sent !== 'string') {
      turn.onDelivery?.({ how: 'channel', reason: null });
      return sent;
    }
    if (sent && request.slashCommand && run && 'problem' in run.handle.channel)
      DRIVERS[request.agent.id].assertRunsCommands();
    const tasks = current?.backgroundTasks() ?? [];
    if (signal?.aborted || (tasks.length > 0 && (await turn.mayRestart?.(tasks)) === false)) return null;
    // The user may have typed a turn meanwhile.
    while (current?.isBusy() && !signal?.aborted) await sleep(BUSY_CHECK_MS);
    if (signal?.aborted) return null;
    turn.onDelivery?.({ how: sent ? 'restart' : 'launch', reason: sent });
    return launch(request, turn);
  }

  function pickUp(handle: TerminalHandle): Promise<AgentRun | null> {
    const files = runFiles(handle.parent, handle.start.id);
    return inOrder(async () => {
      if (current?.handle.start.id === handle.start.id) return current;
      if (!existsSync(files.folder)) return null;
      await vacate();
      return follow(handle, files, await recoverProcess(files, terminals), options.earlierSigner);
    });
  }

  async function outcomeOfTurn(starting: Promise<Given | null>, turn: TurnOptions): Promise<AgentOutcome> {
    const given = await starting;
    if (!given) return outcomeOf([], 'interrupted');
    const stop = () => void given.run.stop();
    if (turn.signal?.aborted) stop();
    turn.signal?.addEventListener('abort', stop);
    return given.run.outcome(given.followUp, turn).finally(() => turn.signal?.removeEventListener('abort', stop));
  }

  async function attempt(request: AgentRequest, turn: TurnOptions): Promise<AgentOutcome> {
    let isGone = false;
    const starting = inOrder(async () => {
      isGone = await isArchived(request, env);
      return isGone ? null : deliver(request, turn);
    });
    const outcome = await outcomeOfTurn(starting, turn);
    return isGone ? archived(request) : outcome;
  }

  async function ending(
    agent: AgentId,
    running: Promise<AgentOutcome>,
    turn: TurnOptions,
    whatFailed: string,
  ): Promise<AgentOutcome> {
    const outcome = await running.catch((error) => failure(`${whatFailed}: ${messageOf(error)}`));
    turn.onEvent?.(endedWith(agent, outcome));
    return outcome;
  }

  return {
    /** Runs one turn, after any that is under way. Never rejects. */
    async run(request: AgentRequest, turn: TurnOptions = {}): Promise<AgentOutcome> {
      const onBan = (reason: string) => turn.onDelivery?.({ how: 'restart', reason });
      const running = despitePluginBan(request, env, (tried) => attempt(tried, turn), onBan);
      return ending(request.agent.id, running, turn, `Cannot send this to ${request.agent.name}`);
    },

    /** Picks a launch up after a reload, and gives the outcome of the turn that the handle came with. Never rejects. */
    reattach(handle: TerminalHandle, turn: TurnOptions = {}): Promise<AgentOutcome> {
      const { followUp } = handle;
      const starting = pickUp(handle).then((run) => run && { run, followUp });
      return ending(handle.agent, outcomeOfTurn(starting, turn), turn, 'Lost track of the terminal');
    },

    /** Picks a launch up without awaiting a turn, and resolves once its state is known. */
    async adopt(handle: TerminalHandle): Promise<void> {
      await (await pickUp(handle))?.refresh();
    },

    live: () => current?.live() ?? null,
    offers: (): Offers | null => current?.offers() ?? null,
    canSteer: (): boolean => current?.canSteer() ?? false,
    /** Resolves once the text has entered the running turn, or with false if it was not delivered. */
    steer: async (text: string, images: string[] = []): Promise<boolean> =>
      (await current?.steer(text, images).catch(options.onError)) ?? false,
    /** Does nothing if that request is no longer open. */
    answer: async (requestId: string, answer: Answer): Promise<void> => current?.answer(requestId, answer),
    /** Asks a small model through the running agent. Null if that is another agent, or cannot be asked. */
    complete: async (agent: AgentId, model: string, request: ModelRequest): Promise<ModelReply | null> =>
      current?.handle.agent === agent ? current.complete(model, request) : null,
    isBusy: (): boolean => queued > 0 || (current?.isBusy() ?? false),
    isWaiting: (): boolean => current?.isWaiting() ?? false,
    threadToKeep,
    isHidden: (): boolean => Boolean(current?.live() && current.agentProcess.isHidden()),
    /** Descriptions of what a restart would end. */
    backgroundTasks: (): string[] => current?.backgroundTasks() ?? [],
    show: (): void => current?.agentProcess.show(),

    /** Stops the turn under way, also one that the user typed. */
    async stop(): Promise<void> {
      await current?.stop();
    },

    /** Ends the agent with its turn, and with whatever it has queued. The terminal stays. */
    async end(): Promise<void> {
      await current?.end();
    },

    /** Leaves the agent running, but no later turn continues its thread. */
    leaveThread(): void {
      runOfEndedSession = current;
    },

    /** Ends the agent and closes its terminal. */
    async close(): Promise<void> {
      await current?.end();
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

function whyNotSent(run: AgentRun, request: AgentRequest): string | null {
  const { channel } = run.handle;
  if (run.agentProcess.isHidden()) return 'Its terminal was in another window.';
  if ('problem' in channel) return channel.problem;
  if (channel.stamp !== stampOf(request)) return 'Its arguments, hooks or folder have changed.';
  const isElsewhere = request.resume !== null && request.resume !== run.live()?.threadId;
  return isElsewhere ? 'Its terminal was showing another thread.' : null;
}

/** Resolves once it is known whether this window has the terminal of a launch. */
export async function hasTerminalOf(handle: TerminalHandle, terminals: Terminals): Promise<boolean> {
  const launcher = await liveProcess(runFiles(handle.parent, handle.start.id), 'launcherPid');
  return launcher !== null && (await terminals.find(launcher)) !== null;
}
