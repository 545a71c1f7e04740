// What a handoff can say of turns without understanding them: what was asked, what was answered, and what is open.
import { clipMiddle, oneLine } from '../../text/clip';
import { sentencesOf } from '../../text/sentences';
import { maskRecord } from '../../workspace/secrets';
import type { ReadExchange } from '../dialogue';
import type { Session, TurnRecord } from '../session';

export const ASKED_AND_ANSWERED = 'Asked and answered';
export const OPEN_QUESTION = 'The latest reply asks: ';

const QUOTE_LENGTH = 400;
const MAX_QUESTIONS = 3;
const CODE_BLOCK = /^ *```.*?^ *```/gms;
const LIST_ITEM = /^\s*(?:[-*+•|]|\w{1,2}[.)])\s/;
/** Shorter words come and go when a prompt is typed again. */
const TELLING_WORD = /[\p{L}\p{N}]{4,}|\p{N}+/gu;

export interface SaidTurn extends TurnRecord {
  asked: string;
  reply: string | null;
  isTask: boolean;
}

/** The session's records with their words, secrets masked. A turn whose own file is gone has its summary. */
export function saidIn({ records, lastMessage }: Session, read: ReadExchange): SaidTurn[] {
  const turns = records.map((record) => {
    const exchange = record.turnId === null ? null : read(record.turnId);
    const isLatest = record === records.at(-1) && record.status === 'finished';
    if (!exchange) return { ...record, asked: record.summary, reply: isLatest ? lastMessage : null, isTask: true };
    const { prompt, steering, reply, isTask } = exchange;
    // The summary of a bare "yes" has the question that it answered.
    return { ...record, asked: [isTask ? prompt : record.summary, ...steering].join('\n'), reply, isTask };
  });
  return maskRecord(turns);
}

const quote = (text: string): string => `“${oneLine(clipMiddle(text, QUOTE_LENGTH))}”`;

export function askedAndAnswered({ asked, reply, status, isTask }: SaidTurn): string {
  const parts = [
    `${isTask ? 'Asked' : 'Followed up'}: ${quote(asked)}`,
    reply && `Answered: ${quote(reply)}`,
    status !== 'finished' && `(${status})`,
  ];
  return parts.filter(Boolean).join(' ');
}

/** Both wordings that a turn may have had as an open item. */
export function unfinishedWordings({ status, asked }: SaidTurn): [latest: string, earlier: string] {
  return [
    `Not finished (${status}): ${quote(asked)}`,
    `Not finished in its own turn (${status}), though a later one may have done it: ${quote(asked)}`,
  ];
}

/** Null for a turn that finished, or that a `later` one took up again. */
export function unfinishedItem(turn: SaidTurn, later: SaidTurn[]): string | null {
  if (turn.status === 'finished') return null;
  const finished = later.filter(({ status, undone }) => status === 'finished' && !undone?.isWhole);
  const nextTask = later.findIndex(({ isTask }) => isTask);
  const replies = nextTask < 0 ? later : later.slice(0, nextTask);
  if (finished.some((other) => replies.includes(other) || repeats(other.asked, turn.asked))) return null;
  return unfinishedWordings(turn)[finished.length > 0 ? 1 : 0];
}

function repeats(later: string, earlier: string): boolean {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(TELLING_WORD) ?? [];
  const [needed, found] = [wordsOf(earlier), new Set(wordsOf(later))];
  return later === earlier || (needed.length > 0 && needed.every((word) => found.has(word)));
}

/** The questions that a reply ends on. A list of options may follow them. */
export function openQuestions(turn: SaidTurn | undefined): string[] {
  if (!turn?.reply || turn.status !== 'finished' || turn.undone?.isWhole) return [];
  const paragraphs = turn.reply
    .replace(CODE_BLOCK, '')
    .trim()
    .split(/\n\s*\n/);
  const lastProse = paragraphs.findLastIndex((paragraph) => !LIST_ITEM.test(paragraph));
  return sentencesOf(paragraphs.slice(Math.max(0, lastProse)).join('\n').replaceAll('**', ''))
    .filter((sentence) => /[?？]$/.test(sentence) && !sentence.startsWith('#'))
    .slice(-MAX_QUESTIONS)
    .map((question) => OPEN_QUESTION + quote(question));
}
