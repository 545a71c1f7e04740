import { afterClock, FIGURE } from './figures';

/** A figure with no more values than this has them all named. */
const MAX_NAMED = 4;
const MAX_PARTS = 8;
const WHEN = /(?:\d{4}-\d\d-\d\d[T ]|\d\d\/\w{3}\/\d{4}:|[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d/;
const NAME_BEFORE = /([a-zA-Z\u00c0-\ud7ff_]{1,30})[^a-zA-Z\d\u00c0-\ud7ff]{0,3}$/;
const MAX_WORDS = 40;
const SAMPLE = 40;

/** How folded lines differ, as in `: 10:00:01 to 10:02:07, job 12 to 340`. Empty if they are all the same. */
export function whatVaried(lines: string[]): string {
  const [first = ''] = lines;
  const texts = lines.map(afterClock);
  const isOneShape =
    new Set(texts.slice(0, SAMPLE).map((text) => text.replace(FIGURE, '').replace(/\W+/g, ''))).size === 1;
  const parts = timeSpan(first, lines.at(-1) ?? '').concat(isOneShape ? figureRanges(texts) : wordRanges(texts));
  const named = parts.length > MAX_PARTS ? parts.slice(0, MAX_PARTS).concat('and more') : parts;
  return named.length > 0 ? `: ${named.join(', ')}` : '';
}

function timeSpan(first: string, last: string): string[] {
  const [from, to] = [first, last].map((line) => WHEN.exec(line.slice(0, 80))?.[0]);
  if (!from || !to || from === to) return [];
  const isSameDay = from.slice(0, -8) === to.slice(0, -8);
  return [isSameDay ? `${from.slice(-8)} to ${to.slice(-8)}` : `${from} to ${to}`];
}

function figureRanges(texts: string[]): string[] {
  const [example = ''] = texts;
  const names = [...example.matchAll(FIGURE)].map(({ index }) => NAME_BEFORE.exec(example.slice(0, index))?.[1]);
  const columns = valuesByPosition(texts, (text) => text.match(FIGURE) ?? []);
  return columns.flatMap((values, at) => (values.size > 1 ? `${names[at] ?? 'a figure'} ${rangeOf([...values])}` : []));
}

function wordRanges(texts: string[]): string[] {
  const columns = valuesByPosition(texts, (text) => text.split(' ', MAX_WORDS));
  return columns.flatMap((values) => (values.size > 1 ? rangeOf([...values]) : []));
}

function valuesByPosition(texts: string[], valuesOf: (text: string) => string[]): Set<string>[] {
  const columns: Set<string>[] = [];
  for (const text of texts) {
    valuesOf(text).forEach((value, position) => {
      columns[position] ??= new Set();
      columns[position].add(value);
    });
  }
  return columns;
}

function rangeOf(values: string[]): string {
  if (values.length <= MAX_NAMED) return values.join(' or ');
  if (!values.every((value) => Number.isFinite(Number(value)))) return `${values[0]} and ${values.length - 1} others`;
  const lowest = values.reduce((a, b) => (Number(b) < Number(a) ? b : a));
  const highest = values.reduce((a, b) => (Number(b) > Number(a) ? b : a));
  return `${lowest} to ${highest}`;
}
