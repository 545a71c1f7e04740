// Works through one session's line in one window. The line is in the store, so any window can add to it, stop its
// turn or take it over, and each window only acts on what it then reads there.
import { digestOf } from '../../agents/message';
import type { AgentId } from '../../agents/turn';
import { newTurnId } from '../../session/turn-ids';
import { HOUR_MS } from '../../text/time';
import { isAlive } from '../../workspace/owner';
import { move, moveLocked } from '../life/feed';
import { holdQueueBehind, type Line, lineOf } from '../life/line';
import { isOrphan } from '../life/recovery';
import type { OwnEvent } from '../life/reducer';
import { withAttachments } from '../plan';
import { hasBegun, isDecided, isRunning, type Turn, type TurnRef } from '../turn';
import { findLastTurn, readTurn, updateTurn, writeTurn } from '../turn-store';
import { SessionAgent } from './session-agent';
import type { Window } from './window';

export type AgentState = 'idle' | 'working' | 'waiting';

/** A prompt from days ago must not start by itself. */
const QUEUE_KEPT_MS = HOUR_MS;

/** Work on the session that must come between two turns. Its id places it among the queued prompts. */
interface Pause {
  id: string;
  start(): void;
}

export class Dispatcher {
  readonly agent: SessionAgent;
  private readonly pauses: Pause[] = [];
  private readonly closing = new AbortController();
  private looking: Promise<void> = Promise.resolve();
  /** The turn in which the session's agent last ran, until it is known whether this window has that agent. */
  private inherited: Turn | undefined;
  /** The turns whose need of the user has been announced. */
  private announced = new Set<string>();

  constructor(
    private readonly window: Window,
    readonly sessionId: string,
  ) {
    this.agent = new SessionAgent(window, sessionId, () => {
      window.onAgentState();
      void this.look();
    });
    this.inherited = this.lastLaunch();
  }

  get state(): AgentState {
    const { terminal, hasTurn } = this.agent;
    if (terminal?.isWaiting()) return 'waiting';
    return hasTurn || terminal?.isBusy() || this.pauses.length > 0 ? 'working' : 'idle';
  }

  /** The agent whose running turn can take a message. */
  get steers(): AgentId | null {
    const { terminal, hasTurn } = this.agent;
    return (hasTurn && terminal?.canSteer() && terminal.live()?.agent) || null;
  }

  /** Puts the turn in line by this event. Null if it is in no phase for that, as after a double click. */
  async submit(ref: TurnRef, event: OwnEvent): Promise<Turn | null> {
    const { store, owner } = this.window;
    await this.look();
    const turn = await store.locked(async () => {
      const line = lineOf(store, this.sessionId);
      // The window that has the agent runs the queue, so that the prompt goes on in its thread.
      const runner = [...line.front, ...line.queued].find((each) => !isOrphan(each))?.owner ?? owner;
      const queued = { ...event, change: { ...event.change, owner: runner, error: null } };
      const stored = readTurn(store, ref);
      const isNext = line.queued.length === 0 && this.isFree(line, ref) && !stored?.missedHold;
      return moveLocked(store, stored, queued, ...(isNext ? [{ kind: 'started' } as const] : []));
    });
    void this.look();
    return turn;
  }

  /** False if the words can no longer enter the running turn. The card stays until the agent is seen to take them. */
  async steer(card: Turn): Promise<boolean> {
    const agent = this.steers;
    if (!agent) return false;
    const message = withAttachments(card.prompt, { attachments: card.attachments, agent });
    await updateTurn(this.window.store, card, () => ({ steeringDigest: digestOf(message) }));
    const images = card.images.map(({ path }) => path);
    return (await this.agent.terminal?.steer(message, images)) ?? false;
  }

  /** Stops what runs. With `next`, that prompt goes first and the rest stay in line. Without it they are held. */
  async stop(next?: TurnRef): Promise<void> {
    const { store } = this.window;
    await store.locked(async () => {
      const { front, queued, steering } = lineOf(store, this.sessionId);
      const urgent = queued.find(({ id }) => id === next?.id);
      if (next && (!urgent || urgent.isUrgent)) return;
      if (urgent) await writeTurn(store, { ...urgent, isUrgent: true });
      for (const turn of front.filter(({ stop }) => !stop)) {
        const stopped = { ...turn, stop: steering.length > 0 ? ('agent' as const) : ('turn' as const) };
        if (!(await moveLocked(store, turn, { kind: 'dropped' }))) await writeTurn(store, stopped);
        if (!next) await holdQueueBehind(store, turn);
      }
      for (const card of next ? steering : []) await moveLocked(store, card, { kind: 'held' });
    });
    await this.look();
  }

  /** Runs `work` after the turns before it, and holds back those that follow. */
  async betweenTurns(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const id = newTurnId(this.window.store);
    await new Promise<void>((start) => {
      this.pauses.push({ id, start });
      this.window.onAgentState();
      void this.look();
    });
    await work(this.closing.signal).finally(() => {
      this.pauses.shift();
      this.window.onAgentState();
      void this.look();
    });
  }

  async showTerminal(): Promise<void> {
    for (const { id } of lineOf(this.window.store, this.sessionId).front) this.agent.moveIntoView(id);
    this.agent.terminal?.show();
  }

  /** A terminal with background tasks stays open. */
  async closeIfDone(): Promise<void> {
    const { terminal } = this.agent;
    if (terminal?.backgroundTasks().length === 0) await terminal.close();
  }

  async endThread(): Promise<void> {
    this.agent.terminal?.leaveThread();
    await this.closeIfDone();
  }

  /** For a session that is deleted. */
  async close(): Promise<void> {
    this.closing.abort();
    this.agent.stopAll();
    await this.agent.terminal?.close();
  }

  /** For a window that reloads. The agent goes on. */
  dispose(): void {
    this.looking = new Promise(() => {});
    this.agent.terminal?.dispose();
  }

  /** Acts on the line as the store has it now. Call it whenever that may have changed. Never rejects. */
  look(): Promise<void> {
    this.looking = this.looking.then(() => this.act()).catch(this.window.onError);
    return this.looking;
  }

  private async act(): Promise<void> {
    const { store, owner } = this.window;
    if (this.window.mayRun()) await this.takeOver();
    const line = lineOf(store, this.sessionId);
    const own = line.front.filter((turn) => turn.owner === owner);
    for (const turn of own) await this.attendTo(turn);
    this.announced = new Set(own.filter(({ phase }) => phase === 'waiting').map(({ id }) => id));

    if (line.front.length === 0 && !this.agent.terminal?.live()) {
      for (const card of line.steering) if (card.owner === owner) await move(store, card, { kind: 'held' });
    }
    const [next] = line.queued;
    const [pause] = this.pauses;
    if (pause && line.front.length === 0 && !this.agent.hasTurn && (!next || pause.id < next.id)) pause.start();
    else if (next?.owner === owner && this.isFree(line, next)) {
      const started = await store.locked(async () => {
        const now = lineOf(store, this.sessionId);
        return (
          now.front.length === 0 &&
          now.queued[0]?.id === next.id &&
          moveLocked(store, now.queued[0], { kind: 'started' })
        );
      });
      if (started) await this.attendTo(started);
    }
  }

  private async attendTo(turn: Turn): Promise<void> {
    const { agent, window } = this;
    if (turn.phase === 'starting' && !agent.follows(turn.id) && isDecided(turn)) {
      await this.adoptLast();
      void agent.run(turn);
    }
    if (turn.stop) agent.stop(turn.id, turn.stop === 'agent');
    else if (turn.phase === 'waiting') {
      agent.moveIntoView(turn.id);
      if (!this.announced.has(turn.id)) window.onNews(turn);
    }
  }

  private isFree({ front }: Line, { id }: TurnRef): boolean {
    return front.length === 0 && !this.agent.hasTurn && this.pauses.every((pause) => pause.id > id);
  }

  /** Takes the turn, the queue and the agent of a window that has reloaded or closed. */
  private async takeOver(): Promise<void> {
    const { store, owner } = this.window;
    const isAbandoned = (turn: Turn): boolean => turn.owner !== null && !isAlive(turn.owner) && isRunning(turn);
    if (this.inherited && isOrphan(this.inherited)) void this.adoptIfShown(this.inherited).catch(this.window.onError);
    if (this.agent.hasTurn || !lineOf(store, this.sessionId).front.some(isAbandoned)) return;

    const claimed = await store.locked(async () => {
      const { front, queued } = lineOf(store, this.sessionId);
      const turn = front.filter(isAbandoned).find(({ run, source }) => run?.terminal || source === 'terminal');
      const behind = queued.filter((each) => isOrphan(each) && Date.now() - each.updatedAt < QUEUE_KEPT_MS);
      for (const each of turn ? behind : []) await writeTurn(store, { ...each, owner });
      // A typed turn is claimed when its agent reports it again.
      return turn?.run?.terminal ? writeTurn(store, { ...turn, owner }) : turn;
    });
    if (claimed?.run?.terminal && hasBegun(claimed)) void this.agent.resume(claimed, claimed.run.terminal);
    else if (claimed) await this.adoptLast();
  }

  private async adoptIfShown({ run }: Turn): Promise<void> {
    this.inherited = undefined;
    const isShown = run?.terminal && (await this.window.hasTerminalOf(run.terminal));
    if (isShown && run.terminal && !this.agent.terminal) await this.agent.adopt(run.terminal);
  }

  /** An agent whose window is gone still holds the session's thread. */
  private async adoptLast(): Promise<void> {
    const last = this.agent.terminal?.live() ? undefined : this.lastLaunch();
    if (last?.run?.terminal && isOrphan(last)) await this.agent.adopt(last.run.terminal);
  }

  private lastLaunch(): Turn | undefined {
    return findLastTurn(this.window.store, this.sessionId, ({ run }) => Boolean(run?.terminal));
  }
}
