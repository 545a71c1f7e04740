// What a fold's note says of the lines that it stands for, as in "10:00:01 to 10:02:07, job 12 to 340".
import { afterClock, type Column, FIGURE } from './figures';

/** With no more values than this, all are named. */
const MAX_NAMED = 4;
const MAX_WORDS = 40;
const WHEN = /(?:\d{4}-\d\d-\d\d[T ]|\d\d\/\w{3}\/\d{4}:|[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d/;
const CLOCK = 'hh:mm:ss'.length;
const NAME_BEFORE = /([a-zA-Z\u00c0-\ud7ff_]{1,30})[^a-zA-Z\d\u00c0-\ud7ff]{0,3}$/;

export function timeSpan(first = '', last = ''): string[] {
  const [from, to] = [first, last].map((line) => WHEN.exec(line.slice(0, 80))?.[0]);
  if (!from || !to || from === to) return [];
  const isSameDay = from.slice(0, -CLOCK) === to.slice(0, -CLOCK);
  return [isSameDay ? `${from.slice(-CLOCK)} to ${to.slice(-CLOCK)}` : `${from} to ${to}`];
}

/** For some `rows` of lines that have one shape: each figure that varies, under the word before it. */
export function figureRanges(lines: string[], columns: Column[], rows: number[]): string[] {
  const example = afterClock(lines[0] ?? '');
  const names = [...example.matchAll(FIGURE)].map(({ index }) => NAME_BEFORE.exec(example.slice(0, index))?.[1]);
  return columns.flatMap(({ values }, position) => {
    const textAt = (row: number): string => afterClock(lines[row] ?? '').match(FIGURE)?.[position] ?? '';
    const firstRows = new Map<number | undefined, number>();
    for (const row of rows) {
      if (!firstRows.has(values[row]) && firstRows.set(values[row], row).size > MAX_NAMED) break;
    }
    if (firstRows.size < 2) return [];
    const name = names[position] ?? 'a figure';
    if (firstRows.size <= MAX_NAMED) return `${name} ${[...firstRows.values()].map(textAt).join(' or ')}`;
    const lowest = rows.reduce((a, b) => ((values[b] ?? 0) < (values[a] ?? 0) ? b : a));
    const highest = rows.reduce((a, b) => ((values[b] ?? 0) > (values[a] ?? 0) ? b : a));
    const isIdentifier = (values[lowest] ?? 0) < 0;
    if (isIdentifier) return `${name} ${textAt(lowest)} and ${new Set(rows.map((row) => values[row])).size - 1} others`;
    return `${name} ${textAt(lowest)} to ${textAt(highest)}`;
  });
}

/** For lines of no common shape: each word that varies. */
export function wordRanges(lines: string[]): string[] {
  const columns: Set<string>[] = [];
  for (const line of lines) {
    for (const [position, word] of afterClock(line).split(' ', MAX_WORDS).entries()) {
      columns[position] ??= new Set();
      columns[position].add(word);
    }
  }
  return columns
    .filter(({ size }) => size > 1)
    .map(([...words]) =>
      words.length <= MAX_NAMED ? words.join(' or ') : `${words[0]} and ${words.length - 1} others`,
    );
}
