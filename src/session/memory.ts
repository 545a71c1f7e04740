// A session's one-line records of its turns.
import * as z from 'zod';
import { clipMiddle, oneLine } from '../text/clip';
import { plural } from '../text/numbers';
import { HOUR_MS } from '../text/time';
import { redactSecrets } from '../workspace/secrets';
import { CARRY_RECORDS } from './rollover-rule';
import type { Session, TurnRecord } from './session';

export const MemoryMode = z.enum(['auto', 'bounded', 'native']);
export type MemoryMode = z.infer<typeof MemoryMode>;

/** What a checkpoint can draw on. */
export const STORED_TURNS = 50;
const STORED_FILES = 100;
const STORED_REMARKS = 10;
const CARRIED_FILES = 8;
const SUMMARY_LENGTH = 300;
const ASKED_LENGTH = 200;
const TITLE_LENGTH = 80;
const LAST_MESSAGE_LENGTH = 4000;
const LONG_PAUSE_HOURS = 4;
export const UNDONE = 'Undone by the user, so no longer in the files: ';
/** Stands for the remarks that there is no room for. */
const OLDER_REMARKS = 'The user undid or brought back other changes too. Read any file again before you rely on it.';

/** A turn's share of the session's totals. */
/** With `isPartial`, `costUsd` is only the part that is known. */
export const Spent = z.object({
  costUsd: z.number().nullable(),
  isPartial: z.boolean().optional(),
  milliseconds: z.number(),
});
export type Spent = z.infer<typeof Spent>;

export interface FinishedTurn extends Omit<TurnRecord, 'number' | 'moreFiles'> {
  turnId: string;
  /** Null keeps the earlier message, so that "yes" can be said again after a failure. */
  lastMessage: string | null;
  spent: Spent;
  /** What this turn was counted with before, if it is being amended. */
  counted: Spent | null;
}

/** A turn that is recorded again keeps its place, and counts once. */
export function recordTurn(session: Session, turn: FinishedTurn): Session {
  const { turnId, threadId, status, verdict, spent } = turn;
  const earlier = session.records.find((record) => record.turnId === turnId);
  // With a record but nothing counted, its writer died before it had saved the turn itself.
  const counted = turn.counted ?? (earlier ? spent : null);
  const turns = session.totals.turns + (counted ? 0 : 1);
  const files = turn.files.slice(0, STORED_FILES);
  const summary = oneLine(redactSecrets(turn.summary), SUMMARY_LENGTH);
  const number = earlier?.number ?? turns;
  const moreFiles = turn.files.length - files.length;
  const asked = turn.asked && oneLine(redactSecrets(turn.asked), ASKED_LENGTH);
  const record = { ...earlier, turnId, number, threadId, summary, asked, status, verdict, files, moreFiles };
  const records = counted
    ? session.records.map((each) => (each === earlier ? record : each))
    : [...session.records, record].slice(-STORED_TURNS);
  const reply = records.at(-1) === record && turn.lastMessage?.trim();
  const isUnpriced = (share: Spent | null): number => (share?.costUsd === null || share?.isPartial ? 1 : 0);
  return {
    ...session,
    records,
    lastMessage: reply ? storedReply(reply) : session.lastMessage,
    ...(!counted && { lastTurnAt: Date.now(), updatedAt: Date.now() }),
    totals: {
      turns,
      unpricedTurns: session.totals.unpricedTurns + isUnpriced(spent) - isUnpriced(counted),
      costUsd: session.totals.costUsd + (spent.costUsd ?? 0) - (counted?.costUsd ?? 0),
      milliseconds: session.totals.milliseconds + spent.milliseconds - (counted?.milliseconds ?? 0),
    },
  };
}

export const storedReply = (reply: string): string => clipMiddle(redactSecrets(reply), LAST_MESSAGE_LENGTH);

/** For a summary that the small model writes after the turn was recorded. */
export function withSummary(session: Session, turnId: string, text: string): Session {
  const summary = oneLine(redactSecrets(text), SUMMARY_LENGTH);
  const records = session.records.map((record) => (record.turnId === turnId ? { ...record, summary } : record));
  return { ...session, records };
}

export function withUndone(session: Session, turnId: string, paths: Set<string>, isWhole: boolean): Session {
  const records = session.records.map((record) => {
    if (record.turnId !== turnId) return record;
    const files = record.files.filter((file) => paths.has(file));
    return { ...record, undone: files.length > 0 ? { files, isWhole } : undefined };
  });
  return { ...session, records };
}

/** Every thread that has had a turn hears this with its next prompt. */
export function withRemark(session: Session, text: string): Session {
  const remark = { number: latestRemark(session) + 1, text };
  const all = [...session.remarks, remark];
  const remarks = all
    .slice(-STORED_REMARKS)
    .map((each, index) => (index === 0 && all.length > STORED_REMARKS ? { ...each, text: OLDER_REMARKS } : each));
  return { ...session, remarks };
}

export function latestRemark({ remarks }: Session): number {
  return remarks.at(-1)?.number ?? 0;
}

/** Null once the user has undone its turn, since it then claims work that is gone. */
export function standingReply({ lastMessage, records }: Session): string | null {
  return records.at(-1)?.undone?.isWhole ? null : lastMessage;
}

export function titleFrom(prompt: string): string {
  return oneLine(redactSecrets(prompt.slice(0, 10 * TITLE_LENGTH)), TITLE_LENGTH);
}

/** The records that the handoff does not cover. */
export function recordsSinceHandoff({ records, handoff }: Session): TurnRecord[] {
  return records.filter(({ number }) => number > (handoff?.covers ?? 0));
}

/** One line for each of the latest turns, oldest first. */
export function carriedTurns(session: Session): string[] {
  return recordsSinceHandoff(session).slice(-CARRY_RECORDS).map(lineFor);
}

/** What the normalizer is told: the carried turns, after a line about the handoff if there is one. */
export function historyOf(session: Session): string[] {
  if (!session.handoff) return carriedTurns(session);
  const { goal, openItems } = session.handoff.content;
  const open = openItems.length > 0 ? ` Open items: ${oneLine(openItems.join('; '), 2 * SUMMARY_LENGTH)}` : '';
  const aim = goal ? ` Goal: ${oneLine(goal, SUMMARY_LENGTH)}` : '';
  // With no goal, only the turns themselves say what "it" means in the next prompt.
  const turns = goal ? carriedTurns(session) : session.records.slice(-CARRY_RECORDS).map(lineFor);
  return [`Started from a handoff.${aim}${open}`, ...turns];
}

export function lineFor(record: TurnRecord): string {
  const outcome = record.status === 'finished' ? record.summary : `${record.summary} (${record.status})`;
  if (record.undone?.isWhole) return `${UNDONE}${record.summary}`;
  if (record.files.length === 0) return outcome;
  const verdict = record.verdict && !record.undone ? ` (${record.verdict})` : '';
  return `${outcome}${/[.!?…]$/.test(outcome) ? '' : '.'} Files: ${filesOf(record)}${verdict}`;
}

/** How the latest turn that changed code was checked. An undo leaves code that no check has seen. */
export function latestVerdict({ records }: Session): string | null {
  const latest = records.findLast(({ verdict }) => verdict);
  return latest?.verdict && !latest.undone ? latest.verdict : null;
}

/** The changed files that the user has not undone. */
export function standingFiles({ files, undone }: TurnRecord): string[] {
  return files.filter((file) => !undone?.files.includes(file));
}

export function filesOf(record: TurnRecord): string {
  const names = (files: string[], unlisted: number): string => {
    const named = files.slice(0, CARRIED_FILES).map((file) => oneLine(file, SUMMARY_LENGTH));
    const more = files.length - named.length + unlisted;
    return `${named.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
  };
  const { undone, moreFiles } = record;
  if (undone?.isWhole) return 'none, since the user undid this turn';
  return `${names(standingFiles(record), moreFiles)}${undone ? ` (the user undid ${names(undone.files, 0)})` : ''}`;
}

/** Offers a new session after a long pause. Nothing expires by itself. */
export function pauseAdvice({ lastTurnAt }: Session, now: number): string | null {
  const hours = lastTurnAt ? Math.floor((now - lastTurnAt) / HOUR_MS) : 0;
  if (hours < LONG_PAUSE_HOURS) return null;
  const pause = hours < 48 ? plural(hours, 'hour') : plural(Math.floor(hours / 24), 'day');
  return `The last turn was ${pause} ago and is still remembered. Start a new session if this is other work.`;
}
