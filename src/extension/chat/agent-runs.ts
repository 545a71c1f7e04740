// A turn's card from the moment it is handed to the agent: waiting in line, running in the terminal, and its end.
import { once } from 'node:events';
import * as vscode from 'vscode';
import { AGENT_NAMES } from '../../agents/installed';
import type { TerminalHandle } from '../../agents/terminal/handle';
import type { TypedTurn } from '../../agents/terminal/run';
import { createTerminalSlot, type TerminalSlot } from '../../agents/terminal/slot';
import type { AgentOutcome, InstalledAgent } from '../../agents/turn';
import { type OpenTurn, openTurn } from '../../turn/open-turn';
import { type Plan, planPassthrough } from '../../turn/plan';
import { finishTurn, runTurn, type TurnResult } from '../../turn/turn';
import type { Runner } from '../../turn/work';
import { pathInside } from '../../workspace/paths';
import { log, logError } from '../log';
import { problemOf } from '../problems';
import { agentArgs, memoryMode, verifySettings } from '../settings';
import { editorTerminals } from '../terminal';
import { Line } from './line';
import { type Place, pilotOf, requireAgent } from './place';
import { routingProblems, whenEnded, whileRunning } from './results';
import { onUserEdit } from './user-edits';

export type AgentState = 'idle' | 'working' | 'waiting';

export interface RunListener {
  onAgentState(): void;
  onLaunch(agent: InstalledAgent): void;
}

export class AgentRuns implements vscode.Disposable {
  /** Turns and session changes, so that each turn starts from the memory that the one before it left. */
  readonly line = new Line();
  private slot: TerminalSlot | undefined;
  private readonly typedTurns = new Map<string, Promise<void>>();

  constructor(
    private readonly place: Place,
    private readonly listener: RunListener,
  ) {}

  get state(): AgentState {
    if (this.slot?.isWaiting()) return 'waiting';
    return this.line.isEmpty && !this.slot?.isBusy() ? 'idle' : 'working';
  }

  get hasTerminal(): boolean {
    return this.slot !== undefined;
  }

  /** One line for each turn that memory does not hold yet. */
  underway(): string[] {
    const sent = this.place.history
      .turns()
      .filter(({ card }) => this.line.has(card.id) || this.typedTurns.has(card.id));
    return sent.flatMap(({ plan }) => plan?.decision.spec.memory_record ?? []);
  }

  /** Never rejects: whatever goes wrong ends on the card. */
  async dispatch(plan: Plan): Promise<void> {
    const { history, uri } = this.place;
    const { id, decision } = plan;
    const phase = this.state === 'idle' ? 'running' : 'queued';
    history.updateTurn(id, { phase, decision, problems: routingProblems(plan) }, { plan });
    await this.line.run(id, (signal) =>
      this.onCard(id, async () => {
        const pilot = pilotOf(this.place);
        const agent = await requireAgent();
        await this.typedTurnsEnd(signal);
        if (signal.aborted || !(await this.mayRelaunch())) return null;
        history.updateTurn(id, { phase: 'running', agentName: agent.name });
        return runTurn(pilot, plan, memoryMode(uri), this.runner(id, agent, signal));
      }),
    );
    this.listener.onAgentState();
  }

  /** Carries on with a turn that was running when the window reloaded. */
  async resume(turn: OpenTurn, terminal: TerminalHandle, wasSentBack: boolean): Promise<void> {
    const { id } = turn.plan;
    await this.line.run(id, (signal) =>
      this.onCard(id, async () => {
        const outcome = await this.terminal().reattach(terminal, { signal, onWaiting: this.showWaiting(id) });
        const runner = this.runner(id, await requireAgent(turn.agent), signal);
        // The run before the tests is no longer known, and half of a turn's usage would be a false figure.
        if (!wasSentBack) return finishTurn(pilotOf(this.place), turn, outcome, runner);
        return finishTurn(pilotOf(this.place), turn, { ...outcome, usage: null }, { ...runner, verify: null });
      }),
    );
    this.listener.onAgentState();
  }

  /** Takes back an idle terminal after a reload, so that the next turn reuses it. */
  async adopt(terminal: TerminalHandle): Promise<void> {
    await this.terminal().reattach(terminal, {});
  }

  async cancel(id: string): Promise<void> {
    if (this.line.has(id)) this.line.cancel(id);
    else if (this.typedTurns.has(id)) await this.slot?.stop();
    else if (this.place.history.turn(id)?.plan) {
      void vscode.window.showInformationMessage('This turn belongs to another window. Stop it there.');
    }
  }

  async sendNow(id: string): Promise<void> {
    this.line.jumpAhead(id);
    if (this.typedTurns.size > 0) await this.slot?.stop();
  }

  async stopAll(): Promise<void> {
    this.line.cancelAll();
    await this.slot?.stop();
  }

  showTerminal(): void {
    this.slot?.show();
  }

  /** For a session change. A terminal with background tasks stays until the next turn, which asks first. */
  async endThread(signal: AbortSignal): Promise<void> {
    await this.typedTurnsEnd(signal);
    if (this.slot?.backgroundTasks().length === 0) await this.slot.close();
    else this.slot?.leaveThread();
  }

  dispose(): void {
    this.slot?.dispose();
  }

  private terminal(): TerminalSlot {
    const { stateFolder, env } = pilotOf(this.place);
    this.slot ??= createTerminalSlot({
      folder: stateFolder,
      env,
      terminals: editorTerminals,
      onStateChange: this.listener.onAgentState,
      onTypedTurn: (typed) => this.followTypedTurn(typed),
      onError: logError,
    });
    return this.slot;
  }

  private runner(id: string, agent: InstalledAgent, signal: AbortSignal): Runner {
    const { history } = this.place;
    return {
      agent,
      cwd: pilotOf(this.place).folder,
      args: agentArgs(agent.id),
      verify: verifySettings(),
      signal,
      launch: (request, turn): Promise<AgentOutcome> => {
        const sentBack = history.turn(id)?.card.phase === 'verifying';
        history.updateTurn(id, whileRunning(turn), { turn, sentBack });
        log.info(`${id}: starting ${agent.name}${request.resume ? ' in its earlier thread' : ''}`);
        const onLaunched = (terminal: TerminalHandle): void => {
          history.updateTurn(id, {}, { terminal });
          void history.sync();
          this.listener.onLaunch(agent);
        };
        return this.terminal().run(request, { signal, onLaunched, onWaiting: this.showWaiting(id) });
      },
      onVerify: () => history.updateTurn(id, { phase: 'verifying' }),
      savedByUser: () => this.savedDuring(id),
    };
  }

  private followTypedTurn({ agent, prompt: typedText, outcome }: TypedTurn): void {
    const { history, store } = this.place;
    const prompt = typedText.trim() ? typedText : '(no text)';
    const start = { phase: 'running', fromTerminal: true, agentName: AGENT_NAMES[agent] } as const;
    // A reload makes the terminal announce an unfinished turn again.
    const unfinished = history
      .turns()
      .findLast(({ card, turn }) => turn && card.phase === 'interrupted' && card.prompt === prompt);
    const id = unfinished?.card.id ?? history.addTurn({ text: prompt, attachments: [] }, start);
    const following = this.onCard(id, async () => {
      const pilot = pilotOf(this.place);
      const typed = { id, source: 'terminal', prompt } as const;
      const plan = planPassthrough(typed, await store.read(), "Typed in the agent's terminal.");
      const turn = unfinished?.turn ?? (await openTurn(pilot, plan, agent, 'native'));
      history.updateTurn(id, { ...whileRunning(turn), problems: [] }, { plan, turn });
      const runner = this.runner(id, await requireAgent(agent), new AbortController().signal);
      return finishTurn(pilot, turn, await outcome, { ...runner, verify: null });
    });
    this.typedTurns.set(
      id,
      following.finally(() => this.typedTurns.delete(id)),
    );
  }

  /** Puts the result of `work`, or the reason that there is none, on the card. Null means that nothing was sent. */
  private async onCard(id: string, work: () => Promise<TurnResult | null>): Promise<void> {
    const { history, uri } = this.place;
    const userEdits = onUserEdit((file) => {
      const path = uri && pathInside(uri.fsPath, file.fsPath);
      const isOpen = history.turn(id)?.card.phase !== 'queued';
      if (path && isOpen) history.updateTurn(id, {}, { savedByUser: [...new Set([...this.savedDuring(id), path])] });
    });
    this.listener.onAgentState();
    try {
      const result = await work();
      const done = { plan: undefined, turn: undefined, savedByUser: undefined };
      if (result) history.updateTurn(id, whenEnded(result, this.savedDuring(id)), done);
      else history.updateTurn(id, { phase: 'unsent' });
      log.info(`${id}: ${result?.outcome.status ?? 'not sent'}`);
    } catch (error) {
      logError(error);
      const phase = history.turn(id)?.turn ? 'failed' : 'unsent';
      history.updateTurn(id, { phase, problems: [problemOf(error)] }, { turn: undefined });
    } finally {
      userEdits.dispose();
      await history.sync();
    }
  }

  async typedTurnsEnd(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    await Promise.race([Promise.all(this.typedTurns.values()), once(signal, 'abort')]);
  }

  private async mayRelaunch(): Promise<boolean> {
    const tasks = this.slot?.backgroundTasks() ?? [];
    if (tasks.length === 0) return true;
    const question = "Sending this prompt ends the agent's background tasks.";
    const choice = 'End Them and Send';
    return (
      (await vscode.window.showWarningMessage(question, { modal: true, detail: tasks.join('\n') }, choice)) === choice
    );
  }

  private showWaiting(id: string): (waiting: boolean) => void {
    return (waiting) => this.place.history.updateTurn(id, { phase: waiting ? 'waiting' : 'running' });
  }

  private savedDuring(id: string): Set<string> {
    return new Set(this.place.history.turn(id)?.savedByUser);
  }
}
