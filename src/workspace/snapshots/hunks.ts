import { type Hunk, hunksOf } from './merge-lines';

/** Texts that are too different to compare quickly give one hunk, from the first difference to the last. */
export function hunksBetween(old: string[], fresh: string[]): Hunk[] {
  const shorter = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === fresh[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const [removed, lines] = [old.slice(head, old.length - tail), fresh.slice(head, fresh.length - tail)];
  const hunks = hunksOf(removed, lines) ?? [{ start: 0, end: removed.length, lines }];
  return hunks.map((hunk) => ({ ...hunk, start: hunk.start + head, end: hunk.end + head }));
}

type Span = Pick<Hunk, 'start' | 'end'>;

/** Whether two hunks of one text share a line, or one inserts inside the other, or both insert at one place. */
export function overlap(one: Span, other: Span): boolean {
  return (one.start < other.end && other.start < one.end) || (one.start === other.start && one.end === other.end);
}
