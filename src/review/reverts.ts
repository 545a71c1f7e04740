// Tells the agent which of its hunks the user took back.
import { withRemark } from '../session/memory';
import { type Store, updateSession } from '../session/store';
import { oneLine } from '../text/clip';
import { someOf } from '../text/lists';
import { maskStored } from '../workspace/known-secrets';
import { isBinary, linesOf } from '../workspace/snapshots/line-counts';
import { hunksBetween, overlap } from './hunks';

const QUOTED_LENGTH = 120;
const NAMED_HUNKS = 10;

/** One save of a file. `before` is that file without the session's work. */
export interface Save {
  path: string;
  before: Buffer;
  old: Buffer;
  saved: Buffer;
}

export async function noteReverts(store: Store, sessionId: string, { path, before, old, saved }: Save): Promise<void> {
  if ([before, old, saved].some(isBinary)) return;
  const base = linesOf(before);
  const left = hunksBetween(base, linesOf(saved));
  const quote = (lines: string[]): string => {
    const text = maskStored(store.stateFolder, Buffer.from(lines.join(''), 'latin1').toString());
    return `“${oneLine(text, QUOTED_LENGTH)}”`;
  };
  const reverts = hunksBetween(base, linesOf(old))
    .filter((hunk) => !left.some((each) => overlap(hunk, each)))
    .map(({ start, end, lines }) => {
      const above = left.filter((each) => each.end <= start);
      const line = above.reduce((sum, each) => sum + each.lines.length - (each.end - each.start), start + 1);
      const parts = [
        lines.length > 0 && `${quote(lines)} is gone`,
        end > start && `${quote(base.slice(start, end))} is back`,
      ];
      return `at line ${line} ${parts.filter(Boolean).join(' and ')}`;
    });
  if (reverts.length === 0) return;
  const remark = `The user reverted part of this session's changes to ${oneLine(path)}: ${someOf(reverts, NAMED_HUNKS)}. Do not make those changes again unless asked.`;
  await updateSession(store, sessionId, (session) => withRemark(session, remark));
}
