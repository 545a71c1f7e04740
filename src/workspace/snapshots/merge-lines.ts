// Git calls it a conflict when two edits only touch, as when one agent changes a line and another the next.
import { diffArrays } from 'diff';
import { isBinary, linesOf, MAX_EDITS } from './line-counts';

/** The base's lines from `start` up to `end` become `lines`. */
export interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** Both sets of edits to `base`. Null if they share a line, or if it is unclear which comes first. */
export function mergeLines(base: Buffer, one: Buffer, other: Buffer): Buffer | null {
  if ([base, one, other].some(isBinary)) return null;
  const lines = linesOf(base);
  const [first, second] = [hunksOf(lines, linesOf(one)), hunksOf(lines, linesOf(other))];
  if (!first || !second) return null;
  const hunks = [...new Map([...first, ...second].map((hunk) => [JSON.stringify(hunk), hunk])).values()];
  hunks.sort((left, right) => left.start - right.start || left.end - right.end);
  // Among equal lines a diff cannot tell which one was meant.
  const isPlaced = ({ start, end }: Hunk): boolean =>
    start === end || lines.slice(start, end).some((line) => lines.indexOf(line) === lines.lastIndexOf(line));
  const canFollow = (earlier: Hunk, later: Hunk): boolean =>
    earlier.end < later.start ||
    (earlier.end === later.start &&
      earlier.start < later.end &&
      isPlaced(earlier) &&
      isPlaced(later) &&
      !earlier.lines.some((line) => later.lines.includes(line)));

  const pieces: string[][] = [];
  let previous: Hunk | undefined;
  for (const hunk of hunks) {
    if (previous && !canFollow(previous, hunk)) return null;
    pieces.push(lines.slice(previous?.end ?? 0, hunk.start), hunk.lines);
    previous = hunk;
  }
  const merged = [...pieces, lines.slice(previous?.end ?? 0)].flat();
  return merged.slice(0, -1).every((line) => line.endsWith('\n')) ? Buffer.from(merged.join(''), 'latin1') : null;
}

/** Null if they differ too much to compare quickly. */
export function hunksOf(base: string[], edited: string[]): Hunk[] | null {
  const parts = diffArrays(base, edited, { maxEditLength: MAX_EDITS });
  if (!parts) return null;
  const hunks: Hunk[] = [];
  let position = 0;
  for (const { added, removed, value } of parts) {
    const start = position;
    if (!added) position += value.length;
    if (!added && !removed) continue;
    const open = hunks.at(-1)?.end === start ? hunks.pop() : undefined;
    hunks.push({
      start: open?.start ?? start,
      end: position,
      lines: [...(open?.lines ?? []), ...(added ? value : [])],
    });
  }
  return hunks;
}
