import { bytesOf } from './lines';

/** A rendering that takes this much of the room is full enough. */
const FULL = 0.98;
/** Sizes grow about evenly, so a few estimates usually do. After that the search halves what is left. */
const ESTIMATES = 4;

/** The fullest rendering that fits, for an amount from 0 to `most`. Null if even 0 does not fit. */
export function fullestThatFits(most: number, room: number, render: (amount: number) => string[]): string[] | null {
  let best = render(0);
  const least = bytesOf(best);
  if (least > room) return null;
  let estimate = most / 4;
  for (let low = 1, high = most, tries = 0; low <= high; tries++) {
    const amount = tries < ESTIMATES ? Math.min(high, Math.max(low, Math.floor(estimate))) : (low + high) >> 1;
    const lines = render(amount);
    const bytes = bytesOf(lines);
    if (bytes > room) high = amount - 1;
    else if (bytes >= room * FULL) return lines;
    else [best, low] = [lines, amount + 1];
    estimate = (amount * (room - least)) / Math.max(1, bytes - least);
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
