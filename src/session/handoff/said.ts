// What a handoff can say of turns without understanding them: what was asked, what was answered, and what is open.
import { clipMiddle, oneLine } from '../../text/clip';
import { sentencesOf } from '../../text/sentences';
import { unfinishedState } from '../decided';
import { type ReadExchange, type SaidTurn, saidOf } from '../dialogue';
import type { Session } from '../session';

export const ASKED_AND_ANSWERED = 'Asked and answered';
export const OPEN_QUESTION = 'The latest reply asks: ';

const QUOTE_LENGTH = 400;
const MAX_QUESTIONS = 3;
const CODE_BLOCK = /^ *```.*?^ *```/gms;
const LIST_ITEM = /^\s*(?:[-*+•|]|\w{1,2}[.)])\s/;

/** The session's records with their words, secrets masked. A turn whose own file is gone has its summary. */
export function saidIn({ records, lastMessage }: Session, read: ReadExchange): SaidTurn[] {
  return saidOf(records, read).map((turn, index) => {
    const isLatest = index === records.length - 1 && turn.status === 'finished';
    return turn.isLost && isLatest ? { ...turn, reply: lastMessage } : turn;
  });
}

export const fitsQuote = (text: string): boolean => text.length <= QUOTE_LENGTH && !text.includes('\n');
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
  const state = unfinishedState(turn, later);
  return state && unfinishedWordings(turn)[state === 'open' ? 0 : 1];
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
