// One session's agent in this window: its terminal, and its turns from waiting in line to their end.

import { once } from 'node:events';
import * as vscode from 'vscode';
import type { LaunchHooks } from '../../agents/hooks/runtime';
import { digestOf } from '../../agents/message';
import { type AgentTerminal, createAgentTerminal, type Delivery } from '../../agents/terminal/agent-terminal';
import type { TerminalHandle } from '../../agents/terminal/handle';
import type { TypedTurn } from '../../agents/terminal/run';
import type { AgentId, AgentOutcome, InstalledAgent } from '../../agents/turn';
import { verifying } from '../../checks/verify-loop';
import type { Decision } from '../../routing/decision';
import { newEventId } from '../../telemetry/log/append';
import { finishTurn } from '../../turn/life/finish';
import { sightPrompt } from '../../turn/life/observe';
import { carryOn, type Runner, runTurn, takenListener } from '../../turn/life/run';
import { wholeOutcome } from '../../turn/outcomes';
import { withAttachments } from '../../turn/plan';
import { Queue } from '../../turn/queue';
import { type BegunTurn, type DecidedTurn, isRunning, type Turn, type TurnRef } from '../../turn/turn';
import { updateTurn } from '../../turn/turn-store';
import { THIS_PROCESS } from '../../workspace/owner';
import { expireSnapshots } from '../../workspace/snapshots/expire';
import { log, logError } from '../log';
import { problemOf } from '../problems';
import { agentArgs, memoryMode, verifySettings } from '../settings';
import { editorTerminals } from '../terminal';
import type { AgentChoices, Live } from './agent-choices';
import type { Draft } from './cards';
import { checkoutOf, type EditorFolder, requireAgent } from './editor-folder';
import { launchAdvice } from './launch-advice';
import { turnObserver } from './turn-observer';

export type AgentState = 'idle' | 'working' | 'waiting';

export interface RunListener {
  onAgentState(): void;
  onLaunch(agent: InstalledAgent): void;
  /** A turn has ended, or needs the user. */
  onNews(turn: Turn): void;
  /** The hooks that our launches load without an install. */
  launchHooks(): Promise<LaunchHooks | null>;
}

/** A first snapshot of a large project may take longer. The turn then goes ahead, and cannot be undone. */
const SNAPSHOT_PATIENCE_MS = 1000;
const LATE_STEERING = 'The turn before had no step left to steer, so this became a turn of its own.';

/** The user held a prompt back after its turn had begun, as by declining a restart. */
class HeldBack extends Error {}

export class AgentRuns implements vscode.Disposable {
  /** Turns and session changes, so that each turn starts from the memory that the one before it left. */
  private readonly queue = new Queue();
  private readonly typedTurns = new Map<string, Promise<void>>();
  /** Digests of what was sent into a running turn. */
  private readonly steered = new Set<string>();
  /** The turn that the agent has, whoever typed it. */
  private active: TurnRef | null = null;
  private slot: AgentTerminal | undefined;

  constructor(
    private readonly editorFolder: EditorFolder,
    readonly sessionId: string,
    private readonly listener: RunListener,
    private readonly choices: AgentChoices,
  ) {}

  get state(): AgentState {
    if (this.slot?.isWaiting()) return 'waiting';
    return this.queue.isEmpty && !this.slot?.isBusy() ? 'idle' : 'working';
  }

  get hasTerminal(): boolean {
    return this.slot !== undefined;
  }

  get liveThread(): string | null {
    return this.slot?.live()?.threadId ?? null;
  }

  get steers(): AgentId | null {
    return (this.active && this.slot?.canSteer() && this.slot.live()?.agent) || null;
  }

  get live(): Live | null {
    const [agent, offers] = [this.slot?.live()?.agent, this.slot?.offers()];
    return agent && offers ? { agent, offers, sessionId: this.sessionId } : null;
  }

  has(id: string): boolean {
    return this.queue.has(id) || this.active?.id === id;
  }

  /** Never rejects: whatever goes wrong ends on the card. */
  async dispatch(decided: DecidedTurn, later?: Promise<Decision>): Promise<void> {
    const turn: DecidedTurn = { ...decided, owner: THIS_PROCESS, phase: 'queued', error: null };
    const queuing = this.state === 'idle' ? null : this.change(turn, turn);
    this.editorFolder.history.showObstacle(turn.id, null);
    await this.enqueue(turn.id, (signal) =>
      this.onCard(turn, async () => {
        const checkout = checkoutOf(this.editorFolder);
        const [agent] = await Promise.all([requireAgent(turn.wants.agent), queuing]);
        await this.typedTurnsEnd(signal);
        if (signal.aborted) return null;
        const wants = { ...this.choices.wants(agent.id, this.live), ...turn.wants };
        return (await runTurn(checkout, { ...turn, wants }, { ...(await this.runner(turn, agent, signal)), later }))
          .turn;
      }),
    );
  }

  /** Carries on with a turn that was running when the window reloaded. */
  async resume(turn: BegunTurn, terminal: TerminalHandle): Promise<void> {
    const slot = this.terminal();
    await this.enqueue(turn.id, (signal) =>
      this.onCard(turn, async () => {
        const checkout = checkoutOf(this.editorFolder);
        this.active = turn;
        const last = await slot.reattach(terminal, {
          ...this.observer(turn),
          onTaken: takenListener(checkout, turn),
          signal,
        });
        const runner = await this.runner(turn, await requireAgent(turn.agent), signal);
        const verify = turn.run.retryTokens > 0 ? null : runner.verify;
        return (await carryOn(checkout, turn, await wholeOutcome(checkout, turn, last), { ...runner, verify })).turn;
      }),
    );
  }

  /** Takes back an idle terminal after a reload, so that the next turn reuses it. */
  async adopt(terminal: TerminalHandle): Promise<void> {
    await this.terminal().reattach(terminal, {});
  }

  /** False if the agent did not get it. The transcript says on which card it belongs: late words start a turn. */
  async steer({ text, attachments, images }: Pick<Draft, 'text' | 'attachments' | 'images'>): Promise<boolean> {
    const { active, slot } = this;
    const agent = slot?.live()?.agent;
    if (!active || !agent) return false;
    const paths = images.map(({ path }) => path);
    const message = withAttachments(text, { attachments, agent });
    this.steered.add(digestOf(message));
    const isTaken = await slot.steer(message, paths);
    // The words come back from the agent's transcript, but the images do not.
    if (isTaken && images.length > 0) {
      await updateTurn(this.editorFolder.store, active, (turn) => ({ images: [...turn.images, ...images] })).catch(
        logError,
      );
    }
    return isTaken;
  }

  async cancel(id: string): Promise<void> {
    if (this.queue.has(id)) this.queue.cancel(id);
    else await this.slot?.stop();
  }

  async sendNow(id: string): Promise<void> {
    this.queue.jumpAhead(id);
    if (this.typedTurns.size > 0) await this.slot?.stop();
  }

  /** Runs `work` after the turns before it, and holds back those that follow. */
  betweenTurns(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    return this.enqueue(newEventId(), async (signal) => {
      await this.typedTurnsEnd(signal);
      await work(signal);
    });
  }

  showTerminal(): void {
    this.slot?.show();
  }

  /** A terminal with background tasks stays open. */
  async closeIfDone(): Promise<void> {
    if (this.slot?.backgroundTasks().length === 0) await this.slot.close();
  }

  async endThread(): Promise<void> {
    this.slot?.leaveThread();
    await this.closeIfDone();
  }

  /** For a session that is deleted. */
  async close(): Promise<void> {
    this.queue.cancelAll();
    await this.slot?.close();
  }

  dispose(): void {
    this.slot?.dispose();
  }

  private async enqueue(id: string, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const running = this.queue.run(id, work);
    this.listener.onAgentState();
    await running.finally(this.listener.onAgentState);
  }

  private terminal(): AgentTerminal {
    const { stateFolder, env } = checkoutOf(this.editorFolder);
    this.slot ??= createAgentTerminal({
      folder: stateFolder,
      env,
      terminals: editorTerminals,
      onStateChange: this.listener.onAgentState,
      onTypedTurn: (typed) => this.followTypedTurn(typed),
      onError: logError,
    });
    return this.slot;
  }

  private observer(turn: TurnRef): ReturnType<typeof turnObserver> {
    return turnObserver(this.editorFolder, turn, this.listener.onNews);
  }

  private async runner(turn: Turn, agent: InstalledAgent, signal: AbortSignal): Promise<Runner> {
    const { cwd, uri } = this.editorFolder;
    const tests = verifySettings(cwd);
    let wasDelivered = isRunning(turn);
    return {
      agent,
      cwd,
      args: agentArgs(agent.id),
      hooks: agent.id === 'claude' ? await this.listener.launchHooks() : null,
      memory: memoryMode(uri),
      liveThread: this.liveThread,
      patienceMs: SNAPSHOT_PATIENCE_MS,
      verify: tests && verifying(checkoutOf(this.editorFolder), { ...tests, signal }),
      launch: async (request, onTaken): Promise<AgentOutcome> => {
        log.info(`${turn.id}: sending to ${agent.name}${request.resume ? ' in its earlier thread' : ''}`);
        this.active = turn;
        const observer = this.observer(turn);
        const onLaunched = (terminal: TerminalHandle): void => {
          observer.onLaunched(terminal, this.slot?.live()?.pid);
          this.listener.onLaunch(agent);
          launchAdvice(this.editorFolder, agent, terminal.start.launchedAt)
            .then((advice) => this.editorFolder.history.showAdvice(turn.id, advice))
            .catch(logError);
        };
        const onDelivery = (route: Delivery): void => {
          wasDelivered = true;
          observer.onDelivery(route);
        };
        const listeners = { ...observer, onTaken, onLaunched, onDelivery, mayRestart };
        const outcome = await this.terminal().run(request, { ...listeners, signal });
        if (!wasDelivered && outcome.status === 'interrupted') throw new HeldBack();
        return outcome;
      },
    };
  }

  private followTypedTurn(typed: TypedTurn): void {
    const { threadId } = typed;
    if (threadId === null) return;
    const key = newEventId();
    const follow = async (): Promise<void> => {
      const checkout = checkoutOf(this.editorFolder);
      const launch = { sessionId: this.sessionId, id: key };
      const { turn } = await sightPrompt(checkout, {
        ...typed,
        threadId,
        launch,
        cwd: this.editorFolder.cwd,
        by: 'editor',
      });
      if (turn?.source === 'terminal' && this.steered.has(digestOf(typed.prompt))) {
        await this.change(turn, { source: 'editor', notes: [...turn.notes, LATE_STEERING] });
      }
      // A hook may have seen a short turn to its end already.
      if (!turn || !isRunning(turn) || this.queue.has(turn.id)) return;
      this.active = turn;
      typed.watch(this.observer(turn).onActivity);
      await this.onCard(turn, async () => {
        const outcome = await wholeOutcome(checkout, turn, await typed.outcome);
        return (await finishTurn(checkout, turn, { outcome })).turn;
      });
    };
    const earlier = Promise.all(this.typedTurns.values());
    const following = earlier.then(follow).catch(logError);
    this.typedTurns.set(
      key,
      following.finally(() => this.typedTurns.delete(key)),
    );
  }

  /** Leaves the result of `work`, or the reason that there is none, on the card. Null means that nothing was sent. */
  private async onCard(turn: Turn, work: () => Promise<Turn | null>): Promise<void> {
    const { history, store } = this.editorFolder;
    try {
      const ended = await work().catch((error) => (error instanceof HeldBack ? null : Promise.reject(error)));
      if (ended) this.onEnded(ended);
      else await this.change(turn, { ...turn, phase: 'unsent' });
      log.info(`${turn.id}: ${ended?.phase ?? 'not sent'}`);
    } catch (error) {
      logError(error);
      const obstacle = problemOf(error);
      history.showObstacle(turn.id, obstacle);
      const failed = (stored: Turn): Turn =>
        isRunning(stored) ? { ...stored, phase: 'failed' } : { ...turn, phase: 'unsent' };
      const marking = updateTurn(store, turn, (stored) => ({ ...failed(stored), error: obstacle.message }));
      await marking.then((marked) => marked && this.listener.onNews(marked), logError);
    } finally {
      if (this.active?.id === turn.id) this.active = null;
      history.showActivity(turn.id, null);
    }
  }

  private onEnded(turn: Turn): void {
    this.listener.onNews(turn);
    expireSnapshots(checkoutOf(this.editorFolder)).catch(logError);
  }

  private change(turn: TurnRef, change: Partial<Turn>): Promise<unknown> {
    return updateTurn(this.editorFolder.store, turn, () => change);
  }

  private async typedTurnsEnd(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    await Promise.race([Promise.all(this.typedTurns.values()), once(signal, 'abort')]);
  }
}

async function mayRestart(tasks: string[]): Promise<boolean> {
  const question = "Sending this prompt ends the agent's background tasks.";
  const choice = 'End Them and Send';
  return (
    (await vscode.window.showWarningMessage(question, { modal: true, detail: tasks.join('\n') }, choice)) === choice
  );
}
