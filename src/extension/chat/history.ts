// The cards of one folder: in memory for the view, and stored shortly after each change.
import * as z from 'zod';
import { TerminalHandle } from '../../agents/terminal/handle';
import { newEventId } from '../../telemetry/log/append';
import { OpenTurn } from '../../turn/open-turn';
import { Plan } from '../../turn/plan';
import type { Store } from '../../workspace/json-store';
import { Card, type Draft, type NoticeCard, type TurnCard } from './cards';
import type { HostMessage } from './protocol';

/** A card, and what the host needs to carry its turn on after a reload. */
export const Entry = z.object({
  card: Card,
  /** The process id of the extension host that last changed it. */
  owner: z.number(),
  preview: z.boolean().optional(),
  plan: Plan.optional(),
  turn: OpenTurn.optional(),
  terminal: TerminalHandle.optional(),
  /** The agent's current run is the one that failing tests were sent back to. */
  sentBack: z.boolean().optional(),
  savedByUser: z.array(z.string()).optional(),
});
export type Entry = z.infer<typeof Entry>;
export type TurnEntry = Entry & { card: TurnCard };
type Hidden = Partial<Omit<Entry, 'card' | 'owner'>>;

export type Notice = Pick<NoticeCard, 'title'> & Partial<Pick<NoticeCard, 'tone' | 'lines' | 'sections' | 'actions'>>;

const MAX_CARDS = 1000;
/** Counted in characters of prompt, each of which a card holds about three times. */
const MAX_PROMPT_TEXT = 5_000_000;
const SAVE_DELAY_MS = 250;

export class ChatHistory {
  private entries = new Map<string, Entry>();
  /** Changes since the last save; null is a removal. */
  private unsaved = new Map<string, Entry | null>();
  private timer: NodeJS.Timeout | undefined;
  private syncing = Promise.resolve();

  constructor(
    private readonly store: Store<Entry[]>,
    private readonly onChange: (message: HostMessage) => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  cards(): Card[] {
    return [...this.entries.values()].map(({ card }) => card);
  }

  turns(): TurnEntry[] {
    return [...this.entries.values()].filter(isTurn);
  }

  turn(id: string): TurnEntry | undefined {
    const entry = this.entries.get(id);
    return entry && isTurn(entry) ? entry : undefined;
  }

  addTurn({ text, attachments }: Draft, start: Partial<TurnCard> = {}, hidden: Hidden = {}): string {
    const card: TurnCard = { ...stamp(), ...BLANK_TURN, prompt: text, attachments, ...start };
    this.put({ ...hidden, card, owner: process.pid });
    return card.id;
  }

  /** Does nothing if the card has been cleared meanwhile. */
  updateTurn(id: string, change: Partial<TurnCard>, hidden: Hidden = {}): void {
    const entry = this.turn(id);
    if (!entry) return;
    const updatedAt = Math.max(Date.now(), entry.card.updatedAt + 1);
    this.put({ ...entry, ...hidden, card: { ...entry.card, ...change, updatedAt }, owner: process.pid });
  }

  addNotice(notice: Notice): string {
    const card: NoticeCard = {
      ...stamp(),
      kind: 'notice',
      tone: 'info',
      lines: [],
      sections: [],
      actions: [],
      ...notice,
    };
    this.put({ card, owner: process.pid });
    return card.id;
  }

  remove(id: string): void {
    this.entries.delete(id);
    this.changed(id, null);
    this.onChange({ type: 'removeCard', cardId: id });
  }

  /** Stores this window's changes and takes in those of other windows. */
  sync(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.syncing = this.syncing.then(() => this.exchange()).catch(this.onError);
    return this.syncing;
  }

  private async exchange(): Promise<void> {
    const changes = new Map(this.unsaved);
    const stored = await (changes.size > 0
      ? this.store.update((all) => bounded(merged(all, changes)))
      : this.store.read());
    for (const [id, entry] of changes) if (this.unsaved.get(id) === entry) this.unsaved.delete(id);

    const before = this.entries;
    this.entries = new Map(merged(stored, this.unsaved).map((entry) => [entry.card.id, entry]));
    for (const id of before.keys()) if (!this.entries.has(id)) this.onChange({ type: 'removeCard', cardId: id });
    for (const [id, { card }] of this.entries) {
      if (before.get(id)?.card.updatedAt !== card.updatedAt) this.onChange({ type: 'card', card });
    }
  }

  private put(entry: Entry): void {
    this.entries.set(entry.card.id, entry);
    this.changed(entry.card.id, entry);
    this.onChange({ type: 'card', card: entry.card });
  }

  private changed(id: string, entry: Entry | null): void {
    this.unsaved.set(id, entry);
    this.timer ??= setTimeout(() => this.sync(), SAVE_DELAY_MS);
  }
}

const BLANK_TURN = {
  kind: 'turn',
  phase: 'routing',
  fromTerminal: false,
  clarification: null,
  decision: null,
  context: null,
  agentName: null,
  lastMessage: null,
  files: null,
  snapshots: null,
  brokenConstraints: [],
  retired: [],
  notes: [],
  problems: [],
  receipt: [],
} satisfies Partial<TurnCard>;

function stamp(): Pick<Card, 'id' | 'createdAt' | 'updatedAt'> {
  return { id: newEventId(), createdAt: Date.now(), updatedAt: Date.now() };
}

function isTurn(entry: Entry): entry is TurnEntry {
  return entry.card.kind === 'turn';
}

function merged(stored: Entry[], changes: Map<string, Entry | null>): Entry[] {
  const byId = new Map([...stored.map((entry) => [entry.card.id, entry] as const), ...changes]);
  return [...byId.values()].filter((entry) => entry !== null).sort((a, b) => a.card.createdAt - b.card.createdAt);
}

function bounded(entries: Entry[]): Entry[] {
  let text = 0;
  const lastOverBudget = entries.findLastIndex(({ card }) => {
    text += card.kind === 'turn' ? card.prompt.length : 0;
    return text > MAX_PROMPT_TEXT;
  });
  // The card that passes the budget stays, so the newest one always does.
  return entries.slice(Math.max(0, lastOverBudget, entries.length - MAX_CARDS));
}
