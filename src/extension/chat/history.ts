// The cards of the session that a window shows, kept in step with the store whoever writes to it.

import type { Activity } from '../../agents/activity';
import type { UserRequest } from '../../agents/requests';
import { tasksAfter } from '../../agents/steps';
import type { AgentId } from '../../agents/turn';
import type { PriceList } from '../../models/prices';
import { askedIn, refusalsOf } from '../../session/constraints/enforcement';
import type { Store } from '../../session/store';
import { newTurnId } from '../../session/turn-ids';
import { repriced } from '../../turn/receipt';
import { followSteps, readSteps } from '../../turn/steps/log';
import { isRunning, stamp, type Turn } from '../../turn/turn';
import { type Entry, entryIds, type Notice, readEntry, removeEntry, writeEntry } from '../../turn/turn-store';
import { snapshotState } from '../../workspace/snapshots/read';
import { noticeCard, turnCard } from './card-of';
import type { Card, NoticeCard, Problem, TurnCard } from './cards';
import type { HostMessage } from './protocol';
import { requestOf } from './requests/request-of';
import { StepFeed, type StepSource } from './steps/feed';

export type NewNotice = Pick<NoticeCard, 'title'> &
  Partial<
    Pick<NoticeCard, 'tone' | 'lines' | 'sections' | 'actions'> & Pick<Notice, 'restartOwner' | 'sessionId' | 'topic'>
  >;

/** All that the history needs from the editor. */
interface Editor {
  editedPlan(store: Store, turn: Turn, plan: Extract<UserRequest, { kind: 'plan' }>): string | null;
  logError(error: unknown): void;
}

/** Older ones are read on request, so that a long session opens as fast as a short one. */
const PAGE = 100;
const TURNS_OF_A_TASK_LIST = 10;
const NO_ACTIVITY: Activity = { doing: null, text: '', waiting: null, retry: null };

export class ChatHistory {
  sessionId = '';
  installed: AgentId[] = [];
  private prices: PriceList | null = null;
  private entries = new Map<string, Entry>();
  private unread: string[] = [];
  private readonly activities = new Map<string, Activity>();
  private readonly advice = new Map<string, Problem>();
  private readonly obstacles = new Map<string, Problem>();

  readonly steps: StepFeed;

  constructor(
    private readonly store: Store,
    private readonly onChange: (message: HostMessage) => void,
    private readonly editor: Editor,
  ) {
    const source: StepSource = {
      follow: (id) => followSteps(store, { sessionId: this.sessionId, id }),
      cwdOf: (id) => this.turn(id)?.run?.cwd ?? '',
      tasksBefore: (id) => {
        const earlier = this.turns().filter(
          (turn) => turn.id < id && turn.run?.threadId === this.turn(id)?.run?.threadId,
        );
        return tasksAfter(earlier.slice(-TURNS_OF_A_TASK_LIST).flatMap((turn) => readSteps(store, turn).steps));
      },
    };
    this.steps = new StepFeed(source, (news) => onChange({ type: 'steps', ...news }));
  }

  get hasEarlier(): boolean {
    return this.unread.length > 0;
  }

  open(sessionId: string): void {
    this.sessionId = sessionId;
    this.entries = new Map();
    this.unread = entryIds(this.store, sessionId);
    this.readEarlier();
  }

  readEarlier(): void {
    const { store, sessionId } = this;
    const earlier = this.unread.splice(-PAGE).flatMap((id) => readEntry(store, { sessionId, id }) ?? []);
    const all = [...earlier, ...this.entries.values()].sort((first, second) => (first.id < second.id ? -1 : 1));
    this.entries = new Map(all.map((entry) => [entry.id, entry]));
  }

  all(): Entry[] {
    return [...this.entries.values()];
  }

  cards(): Card[] {
    return this.all().map((entry) => this.cardOf(entry));
  }

  turns(): Turn[] {
    return this.all().filter((entry) => entry.kind === 'turn');
  }

  turn(id: string): Turn | undefined {
    const entry = this.entries.get(id);
    return entry?.kind === 'turn' ? entry : undefined;
  }

  private put(entry: Entry): void {
    if (entry.sessionId !== this.sessionId) return;
    this.entries.set(entry.id, entry);
    this.onChange({ type: 'card', card: this.cardOf(entry) });
    this.steps.update(entry.id);
  }

  /** Takes in what the store now has under this id. */
  reread(id: string): void {
    if (this.unread.includes(id)) return;
    const entry = readEntry(this.store, { sessionId: this.sessionId, id });
    if (entry) this.put(entry);
    else if (this.entries.delete(id)) this.onChange({ type: 'removeCard', cardId: id });
  }

  /** For a system that has not reported a change: reads what is new, and what is still under way. */
  catchUp(openIds: string[]): void {
    const { store, sessionId } = this;
    const known = new Set([...this.entries.keys(), ...this.unread]);
    for (const id of [...entryIds(store, sessionId).filter((each) => !known.has(each)), ...openIds]) {
      const entry = readEntry(store, { sessionId, id });
      if (entry && entry.updatedAt !== this.entries.get(id)?.updatedAt) this.put(entry);
      else this.steps.update(id);
    }
  }

  showPrices(prices: PriceList): void {
    const linesAt = (turn: Turn, list: PriceList | null): string =>
      `${repriced(turn, list).receipt.map(({ value }) => value)}`;
    const changed = this.turns().filter((turn) => linesAt(turn, this.prices) !== linesAt(turn, prices));
    this.prices = prices;
    for (const turn of changed) this.put(turn);
  }

  showActivity(id: string, activity: Activity | null): void {
    this.showPassing(this.activities, id, activity);
  }

  showObstacle(id: string, obstacle: Problem | null): void {
    this.showPassing(this.obstacles, id, obstacle);
  }

  /** Advice is about how things stand now, so only the latest card that was given any has it. */
  showAdvice(id: string, advice: Problem | null): void {
    this.withdrawAdvice();
    this.showPassing(this.advice, id, advice);
  }

  withdrawAdvice(): void {
    for (const id of [...this.advice.keys()]) this.showPassing(this.advice, id, null);
  }

  addNotice({ sessionId = this.sessionId, ...given }: NewNotice): string {
    const notice: Notice = {
      ...stamp({ sessionId, id: newTurnId(this.store) }),
      kind: 'notice',
      tone: 'info',
      lines: [],
      sections: [],
      actions: [],
      ...given,
    };
    for (const { id, ...earlier } of this.all()) {
      if (notice.topic && 'topic' in earlier && earlier.topic === notice.topic)
        this.remove(id).catch(this.editor.logError);
    }
    this.put(notice);
    this.store.locked(() => writeEntry(this.store, notice)).catch(this.editor.logError);
    return notice.id;
  }

  remove(id: string, sessionId = this.sessionId): Promise<void> {
    return this.store.locked(() => removeEntry(this.store, { sessionId, id }));
  }

  private showPassing<T>(values: Map<string, T>, id: string, value: T | null): void {
    if (value) values.set(id, value);
    else if (!values.delete(id)) return;
    const entry = this.entries.get(id);
    if (entry) this.put(entry);
  }

  private cardOf(entry: Entry): Card {
    return entry.kind === 'notice' ? noticeCard(entry) : this.turnCardOf(entry);
  }

  requestOf(turn: Turn): UserRequest | null {
    const isLatest = this.turns().at(-1)?.id === turn.id;
    return requestOf(turn, this.activities.get(turn.id) ?? null, isLatest, () => readSteps(this.store, turn).steps);
  }

  turnCardOf(entry: Turn): TurnCard {
    const { id, sessionId, run, changes } = entry;
    const live = this.activities.get(id) ?? null;
    // Only a hook sees what an agent without a channel asks, since its transcript may not have the call yet.
    const isUnknown = entry.owner === null || (live?.waiting?.kind === 'approval' && !live.waiting.request);
    const what = isUnknown && isRunning(entry) ? askedIn(this.store.stateFolder, sessionId, id) : null;
    const asking: Activity | null = what ? { ...NO_ACTIVITY, waiting: { kind: 'approval', what } } : null;
    const request = this.requestOf(entry);
    const card = turnCard(repriced(entry, this.prices), {
      request,
      editedPlan: request?.kind === 'plan' ? this.editor.editedPlan(this.store, entry, request) : null,
      activity: asking ?? live,
      advice: this.advice.get(id) ?? null,
      obstacle: this.obstacles.get(id) ?? null,
      refusals: run?.hookedDigest ? refusalsOf(this.store.stateFolder, sessionId, id) : [],
      snapshots: changes && snapshotState(this.store, [changes.before, changes.after]),
      installed: this.installed,
    });
    return asking || card.activity?.waiting ? { ...card, phase: 'waiting' } : card;
  }
}
