// After an automatic compaction Claude Code writes the rows that it keeps again, the prompts among them.
import { DROPPED } from '../rollover/cut';
import { resultIn } from './content';
import type { Row, SystemRow } from './rows';

/** Leaves those copies out. The compaction's own row waits for their end, to say how many results a rollover dropped. */
export function withoutCopies(take: (row: Row) => void): (row: Row) => void {
  let latest = 0;
  let boundary: SystemRow | null = null;
  return (row) => {
    if (!('timestamp' in row)) return take(row);
    if (boundary && row.timestamp <= boundary.timestamp) {
      const results = row.type === 'user' ? row.message.content.filter(({ type }) => type === 'tool_result') : [];
      // A copy has the time of its original, and a row that the rollover changed has a new one.
      const isCopy = row.timestamp <= latest;
      if (!isCopy) boundary.dropped += results.filter((block) => resultIn(block).startsWith(DROPPED)).length;
      if (!isCopy && results.length === 0 && row.type !== 'assistant') take(row);
      return;
    }
    if (boundary) take(boundary);
    boundary = row.type === 'system' && row.compactMetadata?.trigger === 'auto' ? row : null;
    if (boundary) return;
    latest = Math.max(latest, row.timestamp);
    take(row);
  };
}
