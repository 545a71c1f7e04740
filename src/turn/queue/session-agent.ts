// One session's agent in one window: its terminal, and the turns that this window follows in it.
import type { AgentTerminal, TurnOptions } from '../../agents/terminal/agent-terminal';
import type { TerminalHandle } from '../../agents/terminal/handle';
import type { Observer } from '../../agents/terminal/observer';
import type { TypedTurn } from '../../agents/terminal/run';
import type { AgentOutcome } from '../../agents/turn';
import { unique } from '../../text/lists';
import { ownerOf } from '../../workspace/owner';
import { feed, feeding, moveLocked } from '../life/feed';
import { holdQueueBehind } from '../life/line';
import { observePrompt } from '../life/observe';
import { finishBroken } from '../life/recovery';
import { replay } from '../life/replay';
import { carryOn, type Runner, runTurn, sendBack } from '../life/run';
import { type BegunTurn, type DecidedTurn, hasBegun, isRunning, type Turn } from '../turn';
import { readTurn, updateTurn } from '../turn-store';
import { whileCopyingWrites } from '../watch-files';
import type { Window } from './window';

const MOVED_NOTE = 'Its window was gone, so the agent was moved to a terminal in this one.';
const ASK_AGAIN = 'Your terminal closed before the user could answer your last request. Make it again, and go on.';

interface Job {
  controller: AbortController;
  done: Promise<void>;
  /** Its agent is being ended only to be started again where the user can see it. */
  isMoving?: boolean;
}

/** None of the turn methods rejects: whatever goes wrong ends on the turn's card. */
export class SessionAgent {
  private readonly jobs = new Map<string, Job>();
  private typedTurns: Promise<void> = Promise.resolve();
  private typedCount = 0;
  private opened: AgentTerminal | undefined;

  constructor(
    private readonly window: Window,
    private readonly sessionId: string,
    private readonly onChange: () => void,
  ) {}

  /** Undefined until the window has launched or adopted an agent. */
  get terminal(): AgentTerminal | undefined {
    return this.opened;
  }

  get hasTurn(): boolean {
    return this.jobs.size > 0 || this.typedCount > 0;
  }

  follows(turnId: string): boolean {
    return this.jobs.has(turnId);
  }

  run(turn: DecidedTurn): Promise<void> {
    return this.job(turn, async (signal) => {
      const checkout = this.window.checkoutOf(this.sessionId, turn);
      return (await runTurn(checkout, turn, await this.runner(turn, signal)))?.turn;
    });
  }

  /** Carries on with a turn whose window has reloaded or closed. */
  resume(turn: BegunTurn, handle: TerminalHandle): Promise<void> {
    return this.job(turn, async (signal) => {
      const checkout = this.window.checkoutOf(this.sessionId, turn);
      const last = await feeding(checkout, turn, (onEvent) =>
        this.open().reattach(handle, { ...this.observer(turn, onEvent), signal }),
      );
      // The window before may have gone between reading a step and storing it.
      await replay(checkout, turn).catch(this.window.onError);
      return this.conclude(turn, last, signal);
    });
  }

  /** Follows an agent that has no turn of ours, so that the next prompt and any typed turn use it. */
  async adopt(handle: TerminalHandle): Promise<void> {
    await this.open().adopt(handle);
  }

  /** `endsAgent` also takes away the steering that the agent holds, which it would start on at once. */
  stop(turnId: string, endsAgent: boolean): void {
    const controller = this.jobs.get(turnId)?.controller;
    if (!controller || controller.signal.aborted) return;
    if (endsAgent) this.opened?.end().catch(this.window.onError);
    controller.abort();
  }

  /** Ends the agent, and resolves when the turn is concluded. */
  async endWith(turnId: string): Promise<void> {
    this.stop(turnId, true);
    await this.jobs.get(turnId)?.done;
  }

  /** For an agent that needs the user in a terminal which no window shows. */
  moveIntoView(turnId: string): void {
    const job = this.jobs.get(turnId);
    if (!job || job.isMoving || !this.opened?.isHidden()) return;
    job.isMoving = true;
    this.opened.close().catch(this.window.onError);
  }

  stopAll(): void {
    for (const { controller } of this.jobs.values()) controller.abort();
  }

  private open(): AgentTerminal {
    this.opened ??= this.window.openTerminal(this.sessionId, {
      onStateChange: this.onChange,
      onTypedTurn: (typed) => {
        this.typedCount++;
        const following = this.typedTurns.then(() => this.followTyped(typed));
        this.typedTurns = following.catch(this.window.onError).finally(() => {
          this.typedCount--;
          this.onChange();
        });
      },
      onError: this.window.onError,
    });
    return this.opened;
  }

  private async followTyped({ taken, follow }: TypedTurn): Promise<void> {
    const { window, sessionId } = this;
    const { threadId } = taken;
    if (threadId === null) return;
    const checkout = window.checkoutOf(sessionId);
    const seen = { ...taken, threadId, cwd: window.cwdOf(sessionId), launch: { sessionId, id: '' } };
    const { turn: found } = await observePrompt(checkout, seen);
    if (!found) return;
    // A wake-up can come while the turn that it carries on is being finished.
    await this.jobs.get(found.id)?.done;
    await feed(checkout, found, taken);
    // A hook may have seen a short turn to its end already.
    const turn = await updateTurn(window.store, found, (stored) =>
      isRunning(stored) ? { owner: window.owner } : null,
    );
    if (!turn || !hasBegun(turn)) return;
    await this.job(turn, async (signal) => {
      const stop = (): void => void this.opened?.stop();
      signal.addEventListener('abort', stop);
      const work = () => feeding(checkout, turn, (onEvent) => follow(this.observer(turn, onEvent)));
      const last = await (turn.run.hookedDigest === null ? whileCopyingWrites(checkout, turn, work) : work());
      signal.removeEventListener('abort', stop);
      return this.conclude(turn, last, signal);
    });
  }

  private async conclude(turn: BegunTurn, last: AgentOutcome, signal: AbortSignal): Promise<Turn> {
    const checkout = this.window.checkoutOf(this.sessionId, turn);
    const isMoving = this.jobs.get(turn.id)?.isMoving && last.taken && last.status === 'interrupted';
    const runner = await this.runner(turn, signal);
    if (isMoving) {
      await this.note(turn, MOVED_NOTE);
      await sendBack(checkout, turn, runner, ASK_AGAIN);
    }
    return (await carryOn(checkout, turn, last, runner)).turn;
  }

  private job(turn: Turn, work: (signal: AbortSignal) => Promise<Turn | undefined>): Promise<void> {
    const { window } = this;
    const controller = new AbortController();
    window.onObstacle(turn.id, null);
    const done = work(controller.signal)
      .catch((error: unknown) => this.fail(turn, error))
      .then(async (ended) => {
        if (ended) window.onNews(ended);
        if (this.opened?.isHidden() && this.opened.backgroundTasks().length === 0) await this.opened.close();
      })
      .catch(window.onError)
      .finally(() => {
        this.jobs.delete(turn.id);
        window.onActivity(turn.id, null);
        this.onChange();
      });
    this.jobs.set(turn.id, { controller, done });
    this.onChange();
    return done;
  }

  private async fail(ref: Turn, cause: unknown): Promise<Turn | null> {
    const { store, onObstacle, onError } = this.window;
    const change = { error: onObstacle(ref.id, cause), stop: undefined, checking: undefined };
    const seen = readTurn(store, ref);
    if (seen && hasBegun(seen) && isRunning(seen) && seen.run.isTaken) {
      const finish = async () => finishBroken(this.window.checkoutOf(this.sessionId, seen), seen, change.error);
      const finished = await finish().catch(onError);
      if (finished) return finished;
    }
    return store.locked(async () => {
      const turn = readTurn(store, ref);
      const ended =
        (await moveLocked(store, turn, { kind: 'dropped', change })) ??
        (await moveLocked(store, turn, { kind: 'broke', change }));
      // Stop has seen to the queue already.
      if (ended && !turn?.stop) await holdQueueBehind(store, ended);
      return ended;
    });
  }

  private observer(turn: Turn, onEvent: Observer['onEvent']): Observer {
    return { onEvent, onActivity: (activity) => this.window.onActivity(turn.id, activity) };
  }

  private async runner(turn: Turn, signal: AbortSignal): Promise<Runner> {
    const { window } = this;
    const launch: Runner['launch'] = (request, onEvent) => {
      const options: TurnOptions = {
        ...this.observer(turn, onEvent),
        signal,
        mayRestart: window.mayRestart,
        onLaunched: async (handle) => {
          await this.keepHandle(turn, handle).catch(window.onError);
          window.onLaunched(turn, request, handle);
        },
        onDelivery: ({ how, reason }) => {
          if (how === 'restart' && reason) this.note(turn, `The agent was restarted. ${reason}`).catch(window.onError);
        },
      };
      return this.open().run(request, options);
    };
    return {
      ...(await window.runnerFor(turn, signal)),
      liveThread: this.opened?.live()?.threadId ?? null,
      keptThread: this.opened?.threadToKeep(),
      launch,
    };
  }

  private keepHandle(turn: Turn, terminal: TerminalHandle): Promise<unknown> {
    const pid = this.opened?.live()?.pid;
    return updateTurn(this.window.store, turn, ({ run }) => ({
      run: run && { ...run, terminal, agentProcess: pid ? ownerOf(pid) : null },
    }));
  }

  private note(turn: Turn, text: string): Promise<unknown> {
    return updateTurn(this.window.store, turn, ({ notes }) => ({ notes: unique([...notes, text]) }));
  }
}
