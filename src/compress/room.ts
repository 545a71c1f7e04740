import { bytesOf } from './lines';

/** The fullest rendering that fits, for an amount from 0 to `most`. Null if even 0 does not fit. */
export function fullestThatFits(most: number, room: number, render: (amount: number) => string[]): string[] | null {
  let best = render(0);
  if (bytesOf(best) > room) return null;
  for (let low = 1, high = most; low <= high; ) {
    const amount = (low + high) >> 1;
    const lines = render(amount);
    if (bytesOf(lines) > room) high = amount - 1;
    else [best, low] = [lines, amount + 1];
  }
  return best;
}

/** Shortens each part within its share of the room. The small ones go first, and leave the others what they do not use. */
export function shareRoom(
  parts: string[][],
  room: number,
  shorten: (part: string[], room: number) => string[],
): string[][] {
  const results = [...parts];
  const bySize = parts.map((part, index) => ({ part, index, size: bytesOf(part) })).sort((a, b) => a.size - b.size);
  let left = room;
  bySize.forEach(({ part, index }, done) => {
    const result = shorten(part, Math.max(0, left) / (parts.length - done));
    results[index] = result;
    left -= bytesOf(result);
  });
  return results;
}
