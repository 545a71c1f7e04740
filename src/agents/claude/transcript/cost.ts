// As it exits, Claude Code records what the thread has cost so far. A run's own cost is the rise since the last record.
import { parseJson, textBefore } from '../../files';
import type { ObservedTurn } from '../../observed-turn';
import { parseRow, type Row } from './rows';

const LOOK_BACK_BYTES = 2 ** 15;

/** The result takes each row with its turn, or null for a row of an earlier launch. A run of several turns gives none a cost. */
export function trackReportedCost(isFromStart: boolean): (row: Row, turn: ObservedTurn | null) => void {
  let before = isFromStart ? 0 : null;
  const spenders = new Set<ObservedTurn | null>();
  return (row, turn) => {
    if (row.type === 'assistant' || (row.type === 'system' && row.subtype === 'compact_boundary')) spenders.add(turn);
    if (row.type !== 'cost-state') return;
    const [only] = spenders;
    if (only && spenders.size === 1 && before !== null && row.totalCostUSD > before && !row.hasUnknownModelCost) {
      only.reportedCostUsd = row.totalCostUSD - before;
    }
    before = row.totalCostUSD;
    spenders.clear();
  };
}

/** The record ahead of `offset`, unless a model has replied since. */
export function costBefore(transcript: string, offset: number): Row | undefined {
  const text = textBefore(transcript, LOOK_BACK_BYTES, offset);
  const at = text.lastIndexOf('{"type":"cost-state"');
  if (at === -1 || text.includes('"type":"assistant"', at)) return undefined;
  return parseRow(parseJson(text.slice(at, text.indexOf('\n', at))));
}
