// The turns that a thread has missed: the latest word for word, and older ones as their one-line records.
import { estimateTokens } from '../agents/tokens';
import { clipMiddle } from '../text/clip';
import { maskRecord } from '../workspace/secrets';
import { filesOf } from './memory';
import { CARRY_TOKENS } from './rollover-rule';
import type { TurnRecord } from './session';

/** What the user and the agent said to each other in one turn. */
export interface Exchange {
  prompt: string;
  steering: string[];
  reply: string | null;
  /** False for a bare reply such as "continue", which means nothing without the turn before it. */
  isTask: boolean;
}

/** Null for a turn whose own file is gone. */
export type ReadExchange = (turnId: string) => Exchange | null;

/** Of a reply, and of a prompt other than the latest task's. Both keep their start and their end. */
const MAX_PART_LENGTH = 6000;

interface Chosen {
  record: TurnRecord;
  exchange: Exchange;
  extent: 'whole' | 'clipped' | 'prompt';
}

/** `spoken` are the latest of the records, oldest first. The latest task is whole, even past the budget. */
export function dialogueOf(records: TurnRecord[], read: ReadExchange): { spoken: string[]; older: TurnRecord[] } {
  const chosen: Chosen[] = [];
  let tokens = 0;
  let hasTask = false;
  for (const record of records.toReversed()) {
    const exchange = record.turnId === null ? null : read(record.turnId);
    if (!exchange) break;
    const isLatestTask: boolean = !hasTask && exchange.isTask;
    const turn: Chosen = { record, exchange, extent: isLatestTask ? 'whole' : 'clipped' };
    tokens += estimateTokens(textOf(turn));
    if (tokens > CARRY_TOKENS && !isLatestTask && chosen.length > 0) {
      if (hasTask) break;
      // A long run of bare replies must not push their task out.
      turn.extent = 'prompt';
    }
    chosen.unshift(turn);
    hasTask ||= isLatestTask;
  }
  // Masked together and before any cut, since a reply may repeat a prompt's secret without its label.
  const masked = maskRecord({ chosen, older: records.slice(0, records.length - chosen.length) });
  return { spoken: masked.chosen.map(textOf), older: masked.older };
}

function textOf({ record, exchange: { prompt, steering, reply }, extent }: Chosen): string {
  if (extent === 'prompt') return `User: ${prompt}`;
  const clipped = (text: string): string => clipMiddle(text, MAX_PART_LENGTH);
  const said = (text: string): string => (extent === 'whole' ? text : clipped(text));
  return [
    `User: ${said(prompt)}`,
    ...steering.map((text) => `User, during the turn: ${said(text)}`),
    reply && `Agent: ${clipped(reply)}`,
    record.files.length > 0 && `Files changed: ${filesOf(record)}`,
    record.verdict && !record.undone && `Verdict: ${record.verdict}`,
    record.status !== 'finished' && `This turn is unfinished (${record.status}).`,
  ]
    .filter(Boolean)
    .join('\n');
}
