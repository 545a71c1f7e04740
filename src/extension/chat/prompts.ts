// A prompt's card from Enter until it is handed to the agent: routing, our question, and review.
import * as vscode from 'vscode';
import { isSlashCommand, type RouteOptions } from '../../routing/route';
import {
  answerQuestion,
  askUser,
  type Plan,
  planPassthrough,
  planTurn,
  sendAsQuestion,
  sendAsTyped,
  type Typed,
  withEditedBrief,
} from '../../turn/plan';
import { recordOwnTurn } from '../../turn/record';
import { pathInside } from '../../workspace/paths';
import { log, logError } from '../log';
import type { Normalizers } from '../normalizers';
import { problem, problemOf } from '../problems';
import { reviewsBeforeSend, routingSettings } from '../settings';
import type { AgentRuns } from './agent-runs';
import type { Draft, Phase } from './cards';
import type { TurnEntry } from './history';
import { Line } from './line';
import { type Place, pilotOf } from './place';
import type { ViewMessage } from './protocol';
import { routingProblems } from './results';

type Approval = Extract<ViewMessage, { type: 'approve' }>;

export class Prompts {
  /** One at a time, so that prompts reach the agent in the order they were sent. */
  private readonly routing = new Line();

  constructor(
    private readonly place: Place,
    private readonly runs: AgentRuns,
    private readonly normalizers: Normalizers,
  ) {}

  async send(draft: Draft, preview: boolean): Promise<void> {
    const { history } = this.place;
    const latest = history.turns().at(-1)?.card;
    if (latest?.phase === 'asking' && !isSlashCommand(draft.text)) {
      const attachments = [...latest.attachments, ...draft.attachments];
      history.updateTurn(latest.id, { attachments }, preview ? { preview } : {});
      return this.answer(latest.id, draft.text);
    }
    await this.routeCard(history.addTurn(draft, {}, preview ? { preview } : {}));
  }

  /** A null answer sends the prompt as it is. */
  async answer(id: string, answer: string | null): Promise<void> {
    const entry = this.entryIn(id, 'asking');
    if (!entry?.plan) return;
    const plan = { ...entry.plan, memory: { ...entry.plan.memory, attachments: entry.card.attachments } };
    if (answer === null) return this.runs.dispatch(sendAsTyped(plan, 'You chose to send the prompt as it is.'));
    const clarification = { question: plan.decision.question ?? '', answer };
    this.place.history.updateTurn(id, { phase: 'routing', clarification });
    await this.route(id, (options) => answerQuestion(plan, answer, options));
  }

  async approve({ cardId, route, brief }: Approval): Promise<void> {
    const plan = this.entryIn(cardId, 'review')?.plan;
    if (!plan) return;
    if (route === 'clarify') return this.hold(askUser(plan), 'asking');
    if (route === 'answer') return this.runs.dispatch(sendAsQuestion(plan));
    const original =
      plan.decision.route === 'passthrough' ? plan : sendAsTyped(plan, 'You chose to send the original.');
    await this.runs.dispatch(route === 'act' ? withEditedBrief(plan, brief) : original);
  }

  async askAgent(id: string): Promise<void> {
    const entry = this.entryIn(id, 'answered', 'unsent');
    if (!entry) return;
    if (entry.plan?.decision.forward) return this.runs.dispatch(entry.plan);
    const next = this.nextCardFor(entry);
    await this.route(next, async () =>
      planPassthrough(this.typedOn(next), await this.place.store.read(), 'You chose to ask the agent.'),
    );
  }

  async retry(id: string): Promise<void> {
    const entry = this.entryIn(id, 'unsent', 'failed', 'interrupted');
    if (!entry) return;
    if (entry.card.phase === 'unsent' && entry.plan?.decision.forward) return this.runs.dispatch(entry.plan);
    await this.routeCard(this.nextCardFor(entry));
  }

  async cancel(id: string): Promise<void> {
    if (this.routing.has(id)) return this.routing.cancel(id);
    const held = this.entryIn(id, 'asking', 'review');
    if (!held) return this.runs.cancel(id);
    this.place.history.updateTurn(id, { phase: 'unsent' });
    if (held.card.phase === 'asking' && held.plan) await this.record(held.plan);
  }

  cancelAll(): void {
    this.routing.cancelAll();
  }

  private routeCard(id: string): Promise<void> {
    return this.route(id, async (options) => planTurn(this.typedOn(id), await this.place.store.read(), options));
  }

  private async route(id: string, decide: (options: RouteOptions) => Promise<Plan>): Promise<void> {
    const { history, files, uri } = this.place;
    await this.routing.run(id, async (signal) => {
      try {
        const [normalizer, index] = await Promise.all([this.normalizers.current(), files.index()]);
        const plan = await decide({ normalizer, folder: uri?.fsPath ?? null, files: index, env: process.env, signal });
        signal.throwIfAborted();
        await this.proceed(plan);
      } catch (error) {
        if (!signal.aborted) logError(error);
        history.updateTurn(id, { phase: 'unsent', problems: signal.aborted ? [] : [problemOf(error)] });
      }
    });
  }

  private async proceed(plan: Plan): Promise<void> {
    const { history } = this.place;
    const { route, normalizer, answer, failure } = plan.decision;
    log.info(`${plan.id}: ${normalizer} chose ${route}${failure ? ` because ${failure}` : ''}`);
    if (route === 'clarify') return this.hold(plan, 'asking');
    if (answer !== null) return this.showAnswer(plan);
    if (history.turn(plan.id)?.preview ?? reviewsBeforeSend(this.place.uri)) return this.hold(plan, 'review');
    // Not awaited: the next prompt can be routed while the agent works on this one.
    void this.runs.dispatch(plan);
  }

  private hold(plan: Plan, phase: Phase): void {
    const problems = routingProblems(plan);
    this.place.history.updateTurn(plan.id, { phase, decision: plan.decision, problems }, { plan });
  }

  private async showAnswer(plan: Plan): Promise<void> {
    this.place.history.updateTurn(plan.id, { phase: 'answered', decision: plan.decision }, { plan: undefined });
    await this.record(plan);
  }

  /** For a turn that ends with no agent. With nowhere to run there is no log or memory either. */
  private async record(plan: Plan): Promise<void> {
    if (!this.place.uri || !vscode.workspace.isTrusted) return;
    const { receiptLines, warnings } = await recordOwnTurn(pilotOf(this.place), plan);
    const problems = warnings.map((text) => problem(text, 'runDoctor'));
    this.place.history.updateTurn(plan.id, { receipt: receiptLines, problems });
  }

  private typedOn(id: string): Typed {
    const { history, uri } = this.place;
    const { prompt = '', attachments = [], clarification = null } = history.turn(id)?.card ?? {};
    const active = vscode.window.activeTextEditor?.document.uri;
    const activeFile = uri && active?.scheme === 'file' ? pathInside(uri.fsPath, active.fsPath) : null;
    const underway = this.runs.underway();
    return { id, source: 'editor', prompt, attachments, clarification, activeFile, underway, ...routingSettings(uri) };
  }

  /** A second try is a turn of its own. It takes the place of a card that came to nothing. */
  private nextCardFor({ card: { id, phase, prompt, attachments, clarification } }: TurnEntry): string {
    if (phase === 'unsent') this.place.history.remove(id);
    return this.place.history.addTurn({ text: prompt, attachments }, { clarification });
  }

  private entryIn(id: string, ...phases: Phase[]): TurnEntry | undefined {
    const entry = this.place.history.turn(id);
    return entry && phases.includes(entry.card.phase) ? entry : undefined;
  }
}
