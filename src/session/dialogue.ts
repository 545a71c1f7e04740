// The turns that a thread has missed: the latest word for word, older ones as their one-line records, and all that
// they decided.
import { estimateTokens } from '../agents/tokens';
import { clipMiddle } from '../text/clip';
import { maskRecord } from '../workspace/secrets';
import { type Decisions, NO_DECISIONS, unfinishedState, unfinishedTasks } from './decided';
import { filesOf } from './memory';
import { CARRY_TOKENS } from './rollover-rule';
import type { TurnRecord } from './session';

interface UsersWords {
  prompt: string;
  steering: string[];
}

/** What the user and the agent said to each other in one turn, with secrets masked. */
export interface Exchange extends UsersWords, Decisions {
  reply: string | null;
  /** False for a bare reply such as "continue", which means nothing without the turn before it. */
  isTask: boolean;
  /** The window that saw a turn stop unfinished still has its words as they were typed. */
  asStored?(): UsersWords;
}

/** Null for a turn whose own file is gone. */
export type ReadExchange = (turnId: string) => Exchange | null;

export interface CarryOptions {
  /** The new prompt only says to go on, so the task that it means goes as it was typed. */
  goesOn?: boolean;
  /** Saves a text that does not fit, and gives its path. */
  shelve?(text: string): string | null;
}

/** Of an older prompt or reply. */
const MAX_PART_LENGTH = 6000;
/** For all the tasks that were left unfinished before the dialogue that is given word for word. */
const LEFT_TASKS_LENGTH = 24_000;

export interface SaidTurn extends TurnRecord, Exchange {
  /** The prompt and its steering. For a bare "yes" it is the summary, which has the question. */
  asked: string;
  /** Its own file is gone, so only its record speaks. */
  isLost: boolean;
}

/** Masked together and before any cut, since a reply may repeat a prompt's secret without its label. */
export function saidOf(records: TurnRecord[], read: ReadExchange): SaidTurn[] {
  return maskRecord(
    records.map((record) => {
      const exchange = record.turnId === null ? null : read(record.turnId);
      const said = { prompt: record.summary, steering: [], reply: null, isTask: true, ...NO_DECISIONS, ...exchange };
      const asked = [said.isTask ? said.prompt : record.summary, ...said.steering].join('\n');
      return { ...record, ...said, asked, isLost: !exchange };
    }),
  );
}

export interface Dialogue {
  /** The latest turns, oldest first. */
  spoken: string[];
  older: SaidTurn[];
  /** The tasks of `older` that no turn has finished. */
  leftTasks: string[];
}

/** The latest task, the latest reply and every unfinished task are whole, even past the budget. */
export function dialogueOf(turns: SaidTurn[], { goesOn, shelve }: CarryOptions = {}): Dialogue {
  const latestTask = turns.findLastIndex(({ isTask }) => isTask);
  const latestReply = turns.findLast(({ reply }) => reply);
  const unfinished = unfinishedTasks(turns);
  const isOpen = (turn: SaidTurn): boolean =>
    unfinished.includes(turn) && unfinishedState(turn, turns.slice(turns.indexOf(turn) + 1)) === 'open';
  const firstNeeded = Math.min(latestTask, ...turns.flatMap((turn, index) => (isOpen(turn) ? index : [])));

  function shortened(text: string, limit: number, saves = true): string {
    if (text.length <= limit) return text;
    const path = saves && shelve?.(text);
    const pointer = path ? `\n(All of this text is in the file ${path} . Read it before you act on this text.)` : '';
    return clipMiddle(text, MAX_PART_LENGTH) + pointer;
  }

  function textOf(record: SaidTurn, saves: boolean): string {
    const isWhole = record === turns[latestTask] || isOpen(record);
    const { prompt, steering } = (goesOn && isWhole && record.asStored?.()) || record;
    const part = (text: string, whole: boolean): string => (whole ? text : shortened(text, MAX_PART_LENGTH, saves));
    return [
      `User: ${part(prompt, isWhole)}`,
      ...steering.map((text) => `User, during the turn: ${part(text, isWhole)}`),
      record.reply && `Agent: ${part(record.reply, record === latestReply)}`,
      record.files.length > 0 && `Files changed: ${filesOf(record)}`,
      record.verdict && !record.undone && `Verdict: ${record.verdict}`,
      record.status !== 'finished' && `This turn is unfinished (${record.status}).`,
    ]
      .filter(Boolean)
      .join('\n');
  }

  const spoken: string[] = [];
  let tokens = 0;
  for (const [index, turn] of [...turns.entries()].reverse()) {
    if (turn.isLost) break;
    tokens += estimateTokens(textOf(turn, false));
    const fits = tokens <= CARRY_TOKENS || spoken.length === 0;
    const isNeeded = index === latestTask || turn === latestReply || isOpen(turn);
    if (!fits && !isNeeded && index < firstNeeded) break;
    // A long run of bare replies must not push their task out.
    spoken.unshift(fits || isNeeded ? textOf(turn, true) : `User: ${shortened(turn.prompt, MAX_PART_LENGTH)}`);
  }
  const older = turns.slice(0, turns.length - spoken.length);
  const left = unfinished.filter((turn) => older.includes(turn) && !turn.isLost);
  const room = Math.max(MAX_PART_LENGTH, LEFT_TASKS_LENGTH / left.length);
  return { spoken, older, leftTasks: left.map(({ asked }) => shortened(asked, room)) };
}
