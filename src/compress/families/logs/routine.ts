import { afterClock, FIGURE, NAMING_FIGURE } from './figures';

const MIN_OCCURRENCES = 8;
/** A log with more pairs than this is prose, and has no routine. */
const MAX_PAIRS = 50_000;

/**
 * Finds the lines that only recombine common words, as when any of twenty users calls any of ten endpoints. A line is
 * routine if each pair of neighbouring words in it is frequent and has been shown. Numbers count by their magnitude.
 */
export function routineAmong(lines: string[]): boolean[] {
  const pairs = new Map<string, { count: number; isShown: boolean }>();
  const pairsByLine = [];
  for (const line of lines) {
    const words = afterClock(line).replace(FIGURE, magnitudeOf).split(' ');
    words.push(NAMING_FIGURE.exec(line)?.[1] ?? '');
    pairsByLine.push(
      words.map((word, index) => {
        const key = `${words[index - 1]} ${word}`;
        const pair = pairs.get(key) ?? { count: 0, isShown: false };
        if (pair.count++ === 0) pairs.set(key, pair);
        return pair;
      }),
    );
    if (pairs.size > MAX_PAIRS) return [];
  }
  return pairsByLine.map((own) => {
    if (own.every(({ count, isShown }) => isShown && count >= MIN_OCCURRENCES)) return true;
    for (const pair of own) pair.isShown = true;
    return false;
  });
}

function magnitudeOf(figure: string): string {
  const value = Number(figure);
  if (Number.isNaN(value) || figure.length > 6) return '#';
  return value === 0 ? '0' : `#${Math.floor(Math.log10(Math.max(value, 10)))}`;
}
