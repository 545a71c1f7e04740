// Keeps the lists of steps that the view shows up to date. Only the rows in sight are sent, and each only when it changes.
import type { Step, Task } from '../../../agents/steps';
import { tasksAfter } from '../../../agents/steps';
import { summaryOf } from '../../../turn/steps/summary';
import { groupsOf, rowOf, type StepRow } from './rows';

export interface ListName {
  cardId: string;
  /** Null for the turn's own steps. */
  parent: string | null;
}

export interface StepNews extends ListName {
  summary: string | null;
  tasks: Task[];
  /** How many rows the list has. */
  total: number;
  /** Those that have changed or come into sight, by their place in the list. */
  rows: [number, StepRow][];
}

export interface StepSource {
  /** Each call of the result gives the turn's steps as they are then. A step keeps its identity until it changes. */
  follow(cardId: string): () => Step[];
  cwdOf(cardId: string): string;
  /** The task list as the turns before this one left it. */
  tasksBefore(cardId: string): Task[];
}

interface Shown {
  /** How many of the latest rows are in sight. */
  count: number;
  sent: Map<number, Step[]>;
  header: string;
}

interface Followed {
  read(): Step[];
  lists: Map<string | null, Shown>;
  tasksBefore?: Task[];
  isDue?: boolean;
}

const GATHER_MS = 250;

export class StepFeed {
  private readonly turns = new Map<string, Followed>();

  constructor(
    private readonly source: StepSource,
    private readonly post: (news: StepNews) => void,
  ) {}

  /** With a `count` of null the view has let go of the list. */
  show({ cardId, parent }: ListName, count: number | null): void {
    const turn = this.turns.get(cardId) ?? { read: this.source.follow(cardId), lists: new Map() };
    this.turns.set(cardId, turn);
    if (count === null) turn.lists.delete(parent);
    else turn.lists.set(parent, { sent: new Map(), header: '', ...turn.lists.get(parent), count });
    if (turn.lists.size === 0) this.turns.delete(cardId);
    else this.update(cardId);
  }

  /** For a view that has loaded anew, and so has nothing. */
  forgetAll(): void {
    this.turns.clear();
  }

  /** For a file of steps that has grown. However fast it does, the view lays a card out a few times a second. */
  updateSoon(cardId: string): void {
    const turn = this.turns.get(cardId);
    if (!turn || turn.isDue) return;
    turn.isDue = true;
    setTimeout(() => {
      turn.isDue = false;
      this.update(cardId);
    }, GATHER_MS);
  }

  update(cardId: string): void {
    const turn = this.turns.get(cardId);
    if (!turn) return;
    const steps = turn.read();
    const cwd = this.source.cwdOf(cardId);
    for (const [parent, shown] of turn.lists) {
      const groups = shown.count > 0 ? groupsOf(steps, parent, cwd) : [];
      const rows: StepNews['rows'] = [];
      for (const [index, group] of groups.entries()) {
        if (index < groups.length - shown.count || isSame(group, shown.sent.get(index))) continue;
        shown.sent.set(index, group);
        rows.push([index, rowOf(group, cwd)]);
      }
      const header = {
        summary: parent === null ? summaryOf(steps) : null,
        tasks: parent === null && shown.count > 0 ? this.tasksOf(cardId, turn, steps) : [],
        total: groups.length,
      };
      if (rows.length === 0 && JSON.stringify(header) === shown.header) continue;
      shown.header = JSON.stringify(header);
      this.post({ cardId, parent, ...header, rows });
    }
  }

  private tasksOf(cardId: string, turn: Followed, steps: Step[]): Task[] {
    const own = tasksAfter(steps);
    if (own.every(({ text }) => text !== null)) return own;
    turn.tasksBefore ??= this.source.tasksBefore(cardId);
    return tasksAfter(steps, turn.tasksBefore);
  }
}

function isSame(group: Step[], sent: Step[] | undefined): boolean {
  return group.length === sent?.length && group.every((step, index) => step === sent[index]);
}
