// A prompt's card from Enter until it is handed to the agent: routing, our question, and review.
import { AgentId } from '../../agents/turn';
import type { Decision } from '../../routing/decision';
import { finishWithoutAgent } from '../../turn/life/finish';
import { askUser, sendAsQuestion, sendAsTyped, withAnswer, withEditedBrief } from '../../turn/plan';
import { Queue } from '../../turn/queue';
import { type DecidedTurn, isDecided, isRunning, newTurn, type Phase, type Turn } from '../../turn/turn';
import { addTurn, updateTurn } from '../../turn/turn-store';
import { THIS_PROCESS } from '../../workspace/owner';
import { log, logError } from '../log';
import type { Normalizers } from '../normalizers';
import { problemOf } from '../problems';
import { reviewsBeforeSend } from '../settings';
import type { AgentRuns } from './agent-runs';
import { checkoutOf, type EditorFolder, mayRun } from './editor-folder';
import type { ViewMessage } from './protocol';
import { routeInEditor } from './routing';

type Message<Type> = Extract<ViewMessage, { type: Type }>;

export class Prompts {
  /** One at a time, so that prompts reach the agent in the order they were sent. */
  private readonly routing = new Queue();
  /** For each of those, what stops the wait for the small model. */
  private readonly hurry = new Map<string, () => void>();

  constructor(
    private readonly editorFolder: EditorFolder,
    private readonly runsOf: (sessionId: string) => AgentRuns,
    private readonly normalizers: Normalizers,
    private readonly recover: () => Promise<void>,
    private readonly onNews: (turn: Turn) => void,
  ) {}

  async send({ draft, as, wants }: Message<'send'>): Promise<void> {
    const latest = this.editorFolder.history.turns().at(-1);
    if (as === 'answer' && latest?.phase === 'asking') {
      const attached = {
        attachments: [...latest.attachments, ...draft.attachments],
        images: [...latest.images, ...draft.images],
      };
      return this.route(withAnswer({ ...latest, ...attached, wants: { ...latest.wants, ...wants } }, draft.text));
    }
    if (as === 'steering' && (await this.runsOf(this.editorFolder.history.sessionId).steer(draft))) return;
    const { text: prompt, attachments, images } = draft;
    const turn = this.added({ prompt, attachments, images, wants });
    // The user has moved on from our question.
    if (latest?.phase === 'asking') this.cancel(latest.id).catch(logError);
    await this.route(turn);
  }

  /** Sends words that a button stands for. Nothing routes them. */
  async sendFor(prompt: string, start: Partial<Turn>, reason: string): Promise<string> {
    const turn = sendAsTyped(this.added({ ...start, prompt }), reason);
    await this.dispatch(turn);
    return turn.id;
  }

  /** A null answer sends the prompt as it is. */
  async answer(id: string, answer: string | null): Promise<void> {
    const turn = this.turnIn(id, 'asking');
    if (!turn) return;
    if (answer !== null) return this.route(withAnswer(turn, answer));
    await this.proceed(
      sendAsTyped(turn, 'You chose to send the prompt as it is.'),
      turn.wants.review ?? reviewsBeforeSend(this.editorFolder.uri),
    );
  }

  async approve({ cardId, route, brief }: Message<'approve'>): Promise<void> {
    const turn = this.turnIn(cardId, 'review');
    if (!turn || !isDecided(turn)) return;
    if (route === 'clarify') return this.hold(askUser(turn), 'asking');
    if (route === 'answer') return this.dispatch(sendAsQuestion(turn));
    const asTyped = turn.decision.route === 'passthrough' ? turn : sendAsTyped(turn, 'You sent it as typed.');
    await this.dispatch(route === 'act' ? withEditedBrief(turn, brief) : asTyped);
  }

  async askAgent(id: string): Promise<void> {
    const turn = this.turnIn(id, 'answered', 'unsent');
    if (!turn) return;
    if (isDecided(turn) && turn.decision.forward) return this.dispatch(turn);
    await this.dispatch(sendAsTyped(this.again(turn), 'You chose to ask the agent.'));
  }

  async retry(id: string): Promise<void> {
    const turn = this.turnIn(id, 'unsent', 'failed', 'interrupted');
    if (!turn) return;
    if (turn.phase === 'unsent' && isDecided(turn) && turn.decision.forward) return this.dispatch(turn);
    const next = this.again(turn);
    const { decision, memory, edited } = turn;
    // What the user wrote in the brief is not for the small model to write again.
    if (edited && decision)
      return this.dispatch({ ...next, decision: { ...decision, smallModel: null }, memory, edited });
    await this.route(next);
  }

  /** Stops the turn if need be, and has the other agent finish it. That one is carried the whole task. */
  async continueElsewhere(id: string): Promise<AgentId | undefined> {
    const turn = this.editorFolder.history.turn(id);
    const agent = AgentId.options.find((other) => other !== turn?.agent);
    if (!turn) return undefined;
    const prompt = 'Continue the unfinished task from where the other agent stopped. Look at its changes first.';
    const start = { continues: id, images: turn.images, wants: { agent } };
    const next = await this.sendFor(prompt, start, 'You chose the other agent.');
    if (isRunning(turn)) await this.runsOf(turn.sessionId).sendNow(next);
    return agent;
  }

  /** Stops waiting: for the small model, or for the turn before this one. */
  async sendNow(id: string): Promise<void> {
    if (!this.routing.has(id)) return this.runsOf(this.editorFolder.history.sessionId).sendNow(id);
    for (const stopWaiting of this.hurry.values()) stopWaiting();
  }

  /** `brief` is what the user had made of it in a review. */
  async cancel(id: string, brief?: string): Promise<void> {
    if (this.routing.has(id)) return this.routing.cancel(id);
    const turn = this.editorFolder.history.turn(id);
    if (!turn) return;
    const runs = this.runsOf(turn.sessionId);
    if (runs.has(id)) return runs.cancel(id);
    if (!isDecided(turn)) return;
    if (turn.phase === 'asking') return this.endWithoutAgent(turn, 'unsent');
    if (turn.phase === 'review') return this.hold(brief === undefined ? turn : withEditedBrief(turn, brief), 'unsent');
    if (isRunning(turn) || turn.phase === 'queued')
      throw new Error('This turn runs outside this window. Stop it there.');
  }

  /** Takes a prompt that has not been sent off the chat. */
  async withdraw(id: string): Promise<void> {
    const turn = this.turnIn(id, 'queued', 'unsent');
    if (!turn) return;
    if (turn.phase === 'queued') await this.cancel(id);
    await this.editorFolder.history.remove(id);
  }

  /** Its card is up at once. Later writes wait for this one. */
  private added(start: Pick<Turn, 'prompt'> & Partial<Turn>): Turn {
    const { history, store } = this.editorFolder;
    const turn = newTurn({ sessionId: history.sessionId, source: 'editor', owner: THIS_PROCESS, ...start });
    history.put(turn);
    addTurn(store, turn).catch(logError);
    return turn;
  }

  /** A second try is a turn of its own. It takes the place of a card that came to nothing. */
  private again({ id, phase, prompt, attachments, images, clarification, continues }: Turn): Turn {
    if (phase === 'unsent') this.editorFolder.history.remove(id).catch(logError);
    return this.added({ prompt, attachments, images, clarification, continues });
  }

  private async route(typed: Turn): Promise<void> {
    const { editorFolder, normalizers } = this;
    const turn: Turn = { ...typed, phase: 'routing', owner: THIS_PROCESS };
    if (typed.phase !== 'routing') await updateTurn(editorFolder.store, turn, () => turn);
    const hurry = new Promise<void>((resolve) => this.hurry.set(turn.id, resolve));
    await this.routing.run(turn.id, async (signal) => {
      try {
        const review = turn.wants.review ?? reviewsBeforeSend(editorFolder.uri);
        const { liveThread, state } = this.runsOf(turn.sessionId);
        const mayGoAtOnce = !review && (liveThread !== null || state !== 'idle');
        const routed = await routeInEditor(turn, { editorFolder, normalizers, mayGoAtOnce, hurry, signal });
        signal.throwIfAborted();
        await (routed.later && !review ? this.dispatch(routed.turn, routed.later) : this.proceed(routed.turn, review));
      } catch (error) {
        const obstacle = signal.aborted ? null : problemOf(error);
        if (obstacle) logError(error);
        editorFolder.history.showObstacle(turn.id, obstacle);
        const unsent = await updateTurn(editorFolder.store, turn, () => ({
          phase: 'unsent',
          error: obstacle?.message ?? null,
        }));
        if (unsent) this.onNews(unsent);
      } finally {
        this.hurry.delete(turn.id);
      }
    });
  }

  private async proceed(turn: DecidedTurn, review: boolean): Promise<void> {
    const { route, normalizer, answer, failure } = turn.decision;
    log.info(`${turn.id}: ${normalizer} chose ${route}${failure ? ` because ${failure}` : ''}`);
    if (route === 'clarify') return this.hold(turn, 'asking');
    if (answer !== null) return this.endWithoutAgent(turn, 'answered');
    await (review ? this.hold(turn, 'review') : this.dispatch(turn));
  }

  /** Resolves once the turn is in line, so that the next prompt can be routed while the agent works on this one. */
  private async dispatch(turn: DecidedTurn, later?: Promise<Decision>): Promise<void> {
    const runs = this.runsOf(turn.sessionId);
    this.editorFolder.history.put({ ...turn, phase: runs.state === 'idle' ? 'running' : 'queued', error: null });
    if (!runs.hasTerminal) await this.recover();
    void runs.dispatch(turn, later);
  }

  private async hold(turn: DecidedTurn, phase: Phase): Promise<void> {
    await updateTurn(this.editorFolder.store, turn, () => ({ ...turn, phase }));
    this.onNews({ ...turn, phase, error: null });
  }

  /** With nowhere to run there is no log or memory either. */
  private async endWithoutAgent(turn: DecidedTurn, phase: Phase): Promise<void> {
    if (!mayRun(this.editorFolder)) return this.hold(turn, phase);
    this.onNews((await finishWithoutAgent(checkoutOf(this.editorFolder), turn)).turn);
  }

  private turnIn(id: string, ...phases: Phase[]): Turn | undefined {
    const turn = this.editorFolder.history.turn(id);
    return turn && phases.includes(turn.phase) ? turn : undefined;
  }
}
