// A prompt's card from Enter until it is in line: routing, our question, review, and every click on it. Each click is
// an event for the reducer, which refuses a second one.
import type { AgentId } from '../../agents/turn';
import type { Decision } from '../../routing/decision';
import { newTurnId } from '../../session/turn-ids';
import { addLateReading } from '../late-reading';
import { move, moveLocked } from '../life/feed';
import { finishWithoutAgent } from '../life/finish';
import type { OwnEvent } from '../life/reducer';
import { logUnsent } from '../life/unsent';
import { asTyped, lacksSecret } from '../masked';
import { askUser, sendAsQuestion, sendAsTyped, withAnswer, withEditedBrief } from '../plan';
import {
  type DecidedTurn,
  isDecided,
  isInEditor,
  isRunning,
  newTurn,
  type Phase,
  type Turn,
  type TurnRef,
} from '../turn';
import { addTurn, latestTurns, readTurn, removeEntry, writeTurn } from '../turn-store';
import type { Dispatcher } from './dispatcher';
import type { Window } from './window';

type Words = Pick<Turn, 'prompt'> & Partial<Omit<Turn, 'phase'>>;

/** An answer with no open question, and steering that the agent cannot take, become a prompt. */
export type SentAs = 'prompt' | 'answer' | 'steering';

const CONTINUE = 'Continue the unfinished task from where the other agent stopped. Look at its changes first.';
const SECRET_NOT_KEPT = 'A secret in this prompt was not kept. Edit the prompt to put it back, or send it as it is.';

export class Prompts {
  /** One at a time, so that prompts reach the agent in the order in which they were sent. */
  private inOrder: Promise<unknown> = Promise.resolve();
  private readonly routing = new Map<string, { controller: AbortController; hurry(): void }>();

  constructor(
    private readonly window: Window,
    private readonly dispatcherOf: (sessionId: string) => Dispatcher,
  ) {}

  /** `onStored` is called once the words are safe from a reload. */
  async send(sessionId: string, words: Words, as: SentAs, onStored?: () => void): Promise<void> {
    const { store } = this.window;
    const dispatcher = this.dispatcherOf(sessionId);
    const steers = as === 'steering' ? dispatcher.steers : null;
    const typed = this.newTurn(sessionId, words);
    const picking = this.window.picked(sessionId, { ...(steers && { agent: steers }), ...words.wants });
    let question: Turn | undefined;
    const turn = await store.locked(async () => {
      const wants = await picking;
      const earlier = latestTurns(store, sessionId);
      if (words.sendId && earlier.some(({ sendId }) => sendId === words.sendId)) return null;
      question = earlier[0]?.phase === 'asking' ? earlier[0] : undefined;
      if (as === 'answer' && question) return moveLocked(store, question, clarified(question, { ...typed, wants }));
      return addTurn(store, { ...typed, wants, ...(steers && { phase: 'steering' as const }) });
    });
    onStored?.();
    if (!turn) return;
    // The user has moved on from our question.
    if (question && question.id !== turn.id) this.cancel(question).catch(this.window.onError);
    if (turn.phase !== 'steering') return this.route(turn);
    if (!(await dispatcher.steer(turn))) await this.afterMissedTurn(turn);
  }

  /** Sends words that a button stands for. Nothing routes them. */
  async sendFor(sessionId: string, words: Words, reason: string): Promise<void> {
    const { store } = this.window;
    const turn = this.newTurn(sessionId, { ...words, wants: await this.window.picked(sessionId, words.wants ?? {}) });
    await this.queue(sendAsTyped(await store.locked(() => addTurn(store, turn)), reason));
  }

  /** A null answer sends the prompt as it is. */
  async answer(ref: TurnRef, answer: string | null): Promise<void> {
    const turn = this.turnIn(ref, 'asking');
    if (!turn) return;
    if (answer === null) return this.proceed(sendAsTyped(turn, 'You chose to send the prompt as it is.'));
    const change = { ...withAnswer(turn, answer), owner: this.window.owner };
    const answered = await move(this.window.store, turn, { kind: 'clarified', change });
    if (answered) await this.route(answered);
  }

  async approve(ref: TurnRef, route: Decision['route'], brief: string): Promise<void> {
    const turn = this.turnIn(ref, 'review');
    if (!turn || !isDecided(turn)) return;
    if (route === 'clarify') return this.show(askUser(turn), 'asked');
    const unchanged = turn.decision.route === 'passthrough' ? turn : sendAsTyped(turn, 'You sent it as typed.');
    await this.queue(
      route === 'answer' ? sendAsQuestion(turn) : route === 'act' ? withEditedBrief(turn, brief) : unchanged,
    );
  }

  /** For a prompt that was held, not sent, or answered by the small model. */
  async askAgent(ref: TurnRef): Promise<void> {
    const turn = this.turnIn(ref, 'answered', 'unsent', 'held');
    if (!turn) return;
    const reason = 'You chose to ask the agent.';
    if (turn.phase === 'held' && !turn.decision) return this.release(sendAsTyped(turn, reason));
    if (turn.phase !== 'answered' && isDecided(turn) && turn.decision.forward) return this.release(turn);
    const next = await this.successor(turn, wordsOf(turn));
    if (next && lacksSecret(turn)) await this.show({ ...next, error: SECRET_NOT_KEPT }, 'dropped');
    else if (next) await this.queue(sendAsTyped(next, reason));
  }

  async retry(ref: TurnRef): Promise<void> {
    const turn = this.turnIn(ref, 'unsent', 'failed', 'interrupted');
    if (!turn) return;
    if (turn.phase === 'unsent' && isDecided(turn) && turn.decision.forward) return this.release(turn);
    const next = await this.successor(turn, wordsOf(turn));
    const { decision, memory, edited } = turn;
    if (next && lacksSecret(turn)) return this.show({ ...next, error: SECRET_NOT_KEPT }, 'dropped');
    // What the user wrote in the brief is not for the small model to write again.
    if (next && edited && decision)
      await this.queue({ ...next, decision: { ...decision, smallModel: null }, memory, edited });
    else if (next) await this.route(next);
  }

  /** Stops the turn if need be, and has this agent finish it, which is carried the whole task. False the second time. */
  async continueIn(agent: AgentId, ref: TurnRef): Promise<boolean> {
    const turn = readTurn(this.window.store, ref);
    const words = turn && { prompt: CONTINUE, continues: turn.id, images: turn.images, wants: { agent } };
    const next = words && (await this.successor(turn, words));
    if (!next) return false;
    await this.queue(sendAsTyped(next, 'You chose the other agent.'));
    if (isRunning(turn) && isInEditor(turn)) await this.dispatcherOf(turn.sessionId).stop(next);
    return true;
  }

  /** Stops a turn that has just begun, and sends its words and brief again in Plan mode. */
  async planFirst(ref: TurnRef): Promise<void> {
    const turn = this.turnIn(ref, 'running', 'waiting');
    if (!turn?.decision?.offersPlan || !turn.agent) return;
    const next = await this.successor(turn, { ...wordsOf(turn), wants: { agent: turn.agent, mode: 'plan' } });
    if (!next) return;
    const decision = { ...turn.decision, smallModel: null, offersPlan: false };
    await this.queue({ ...next, decision, memory: turn.memory, edited: turn.edited });
    await this.dispatcherOf(turn.sessionId).stop(next);
  }

  /** Goes on with a turn's task in words that a button stands for, once. */
  async followUp(turn: Turn, prompt: string, reason: string): Promise<void> {
    const next = await this.successor(turn, {
      prompt,
      continues: turn.id,
      wants: turn.agent ? { agent: turn.agent } : {},
    });
    if (next) await this.queue(sendAsTyped(next, reason));
  }

  /** For a turn that ended with a plan. False the second time. */
  async answerPlan(ref: Turn, words: Words): Promise<boolean> {
    const next = await this.successor(ref, words);
    if (next) await this.queue(sendAsTyped(next, 'You answered the plan.'));
    return next !== null;
  }

  /** For an agent of this window that holds the prompt at a dialog which has become needless. */
  async relaunch(ref: TurnRef): Promise<void> {
    const { agent } = this.dispatcherOf(ref.sessionId);
    if (!agent.follows(ref.id)) return;
    await agent.endWith(ref.id);
    const turn = this.turnIn(ref, 'unsent');
    if (turn && isDecided(turn)) await this.release(turn);
  }

  /** Stops waiting: for the small model, or for the turn before this one. */
  async sendNow(ref: TurnRef): Promise<void> {
    if (!this.routing.has(ref.id)) return this.dispatcherOf(ref.sessionId).stop(ref);
    for (const { hurry } of this.routing.values()) hurry();
  }

  /** Stops a turn that runs, and leaves any other unsent. `brief` is what the user had made of it in a review. */
  async cancel(ref: TurnRef, brief?: string): Promise<void> {
    const { store } = this.window;
    const turn = readTurn(store, ref);
    if (!turn) return;
    if (isRunning(turn) && !isInEditor(turn)) throw new Error('This turn runs outside the editor. Stop it there.');
    if (turn.phase === 'starting') this.countCalls(turn);
    if (isRunning(turn) || turn.phase === 'starting') return this.dispatcherOf(turn.sessionId).stop();
    if (turn.phase === 'asking' && isDecided(turn)) return this.endWithoutAgent(turn, 'dropped');
    const isEdited = turn.phase === 'review' && isDecided(turn) && brief !== undefined;
    await move(store, turn, { kind: 'dropped', ...(isEdited && { change: withEditedBrief(turn, brief) }) });
    this.routing.get(turn.id)?.controller.abort();
  }

  /** Takes a prompt that no agent has off the chat, and returns it. Null if it is gone, or has been sent. */
  async withdraw(ref: TurnRef): Promise<Turn | null> {
    const { store } = this.window;
    return store.locked(async () => {
      const turn = this.turnIn(ref, 'queued', 'held', 'unsent');
      if (turn) await removeEntry(store, turn);
      if (turn) this.countCalls(turn);
      return turn ?? null;
    });
  }

  private newTurn(sessionId: string, words: Words): Turn {
    const { store, owner } = this.window;
    return newTurn({ ...words, sessionId, id: newTurnId(store), source: 'editor', owner });
  }

  /** A second try is a turn of its own, made once. It takes the place of a card that came to nothing. */
  private async successor(ref: Turn, words: Words): Promise<Turn | null> {
    const { store } = this.window;
    const wants = await this.window.picked(ref.sessionId, words.wants ?? {});
    return store.locked(async () => {
      const turn = readTurn(store, ref);
      if (!turn || (turn.nextId && readTurn(store, { ...turn, id: turn.nextId }))) return null;
      const next = await addTurn(store, this.newTurn(turn.sessionId, { ...words, wants }));
      if (turn.phase === 'unsent') await removeEntry(store, turn);
      else await writeTurn(store, { ...turn, nextId: next.id });
      return next;
    });
  }

  /** The turn may have ended badly, which is not stored yet. The words then wait in line, and are held with the rest. */
  private async afterMissedTurn(card: Turn): Promise<void> {
    const turn = await move(this.window.store, card, { kind: 'missedTurn' });
    if (turn) await this.queue(sendAsTyped(turn, 'It came too late to steer the turn before.'));
  }

  private async route(turn: Turn): Promise<void> {
    const { window } = this;
    const controller = new AbortController();
    const hurry = new Promise<void>((resolve) => this.routing.set(turn.id, { controller, hurry: resolve }));
    const { signal } = controller;
    const work = async (): Promise<void> => {
      signal.throwIfAborted();
      const dispatcher = this.dispatcherOf(turn.sessionId);
      const isAtWork = Boolean(dispatcher.agent.terminal?.live()?.threadId) || dispatcher.state !== 'idle';
      const review = this.reviews(turn);
      const { terminal } = dispatcher.agent;
      const routed = await window.route(turn, { mayGoAtOnce: !review && isAtWork, hurry, signal, terminal });
      if (!routed.later || review) return this.proceed(routed.turn);
      await this.queue(routed.turn);
      routed.later
        .then((reading) => addLateReading(window.checkoutOf(turn.sessionId, turn), turn, reading))
        .catch(window.onError);
    };
    const routing = this.inOrder.then(work).catch(async (cause: unknown) => {
      if (!signal.aborted) await this.show({ ...turn, error: window.onObstacle(turn.id, cause) }, 'dropped');
    });
    this.inOrder = routing.catch(() => {});
    await routing.finally(() => this.routing.delete(turn.id));
  }

  private reviews({ wants }: Turn): boolean {
    return wants.review ?? this.window.reviewsBeforeSend();
  }

  private async proceed(turn: DecidedTurn): Promise<void> {
    const { route, answer } = turn.decision;
    if (route === 'clarify') return this.show(turn, 'asked');
    if (answer !== null) return this.endWithoutAgent(turn, 'answered');
    await (this.reviews(turn) ? this.show(turn, 'proposed') : this.queue(turn));
  }

  private async queue(turn: DecidedTurn): Promise<void> {
    await this.dispatcherOf(turn.sessionId).submit(turn, { kind: 'queued', change: turn });
  }

  /** A held prompt keeps what was picked for it. One that was not sent takes what is picked now, which may mend that. */
  private async release(turn: DecidedTurn): Promise<void> {
    const { review, freshThread } = turn.wants;
    const wants =
      turn.phase === 'held' ? turn.wants : await this.window.picked(turn.sessionId, { review, freshThread });
    const change = { ...turn, wants, run: null, changes: null, receipt: [], isUrgent: undefined };
    await this.dispatcherOf(turn.sessionId).submit(turn, { kind: 'released', change });
  }

  private async show(turn: Turn, kind: 'asked' | 'proposed' | 'answered' | 'dropped'): Promise<void> {
    const shown = await move(this.window.store, turn, { kind, change: turn });
    if (shown) this.countCalls(shown);
    if (shown) this.window.onNews(shown);
  }

  /** For a prompt that waits for the user, who may never send it. */
  private countCalls(turn: Turn): void {
    const { window } = this;
    if (turn.smallModelCalls.length > 0 && window.mayRun()) logUnsent(window.checkoutOf(turn.sessionId, turn), turn);
  }

  /** With nowhere to run there is no log or memory either. */
  private async endWithoutAgent(turn: DecidedTurn, kind: 'answered' | 'dropped'): Promise<void> {
    const { window } = this;
    if (!window.mayRun()) return this.show(turn, kind);
    const finished = await finishWithoutAgent(window.checkoutOf(turn.sessionId, turn), turn);
    if (finished) window.onNews(finished.turn);
  }

  private turnIn(ref: TurnRef, ...phases: Phase[]): Turn | undefined {
    const turn = readTurn(this.window.store, ref);
    return turn && phases.includes(turn.phase) ? asTyped(turn) : undefined;
  }
}

function wordsOf({ prompt, pasted, attachments, images, clarification, continues }: Turn): Words {
  return { prompt, pasted, attachments, images, clarification, continues };
}

function clarified(question: Turn, { prompt, pasted = [], attachments, images, wants, sendId, owner }: Turn): OwnEvent {
  const attached = { attachments: [...question.attachments, ...attachments], images: [...question.images, ...images] };
  const change = {
    ...withAnswer(question, prompt),
    ...attached,
    pasted: question.pasted && [...question.pasted, ...pasted],
    wants: { ...question.wants, ...wants },
    sendId,
    owner,
  };
  return { kind: 'clarified', change };
}
