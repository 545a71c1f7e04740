/** Numbers and generated identifiers. */
export const FIGURE = /\d+\.\d+|\b[a-f]{0,12}\d[0-9a-f-]{5,40}\b|\b[a-zA-Z]{0,12}\d{1,12}[a-zA-Z]{1,12}\d\w*|\d+/g;
/** Figures that name something: a line of a file, or the status of a request. */
export const NAMING_FIGURE =
  /\.[a-z]{1,5}(?::\[?|\(|", line )\d+|(?:HTTP\/[\d.]{1,3}"? |status\w{0,5}[=: ]{1,2}|(?:GET|POST|PUT|PATCH|DELETE) \S{1,200} (?:-> )?)([1-5]\d\d)\b/;

/** How far outside the usual range a value stands out, in widths of that range. */
const OUTLIER_DISTANCE = 2;
/** More outliers than this are a long tail, of which the ends are enough. */
const MAX_OUTLIERS = 25;
const TAIL_SHOWN = 3;
const SAMPLE_SIZE = 200;

/**
 * Among lines that differ only in their figures, the positions of those worth reading: where a figure is far from its
 * usual range, and where one that has at most `maxStates` values takes each for the first time.
 */
export function notableAmong(lines: string[], maxStates: number): number[] {
  const fields: number[][] = [];
  for (const line of lines) {
    afterClock(line)
      .match(FIGURE)
      ?.forEach((figure, position) => {
        fields[position] ??= [];
        fields[position].push(Number(figure));
      });
  }
  return fields
    .filter((values) => values.length === lines.length && !values.some(Number.isNaN))
    .flatMap((values) => outliersOf(values).concat(firstOfEachState(values, maxStates)));
}

/** Figures up to the end of the time stamp say when, and nothing about what. */
export function afterClock(line: string): string {
  const clock = /^.{0,48}?\d\d:\d\d:\d\d(?:[.,]\d+)?/.exec(line);
  return clock ? line.slice(clock[0].length) : line;
}

function firstOfEachState(values: number[], maxStates: number): number[] {
  const states = new Set<number>();
  for (const value of values) if (states.add(value).size > maxStates) return [];
  return [...states].map((state) => values.indexOf(state));
}

function outliersOf(values: number[]): number[] {
  const step = Math.ceil(values.length / SAMPLE_SIZE);
  const sample = values.filter((_, index) => index % step === 0).sort((a, b) => a - b);
  const margin = Math.ceil(sample.length / 10);
  const low = sample[margin] ?? 0;
  const high = sample.at(-1 - margin) ?? 0;
  const outliers: { index: number; distance: number }[] = [];
  values.forEach((value, index) => {
    const distance = Math.max(value - high, low - value);
    if (distance > (high - low) * OUTLIER_DISTANCE) outliers.push({ index, distance });
  });
  outliers.sort((a, b) => b.distance - a.distance);
  return (outliers.length > MAX_OUTLIERS ? outliers.slice(0, TAIL_SHOWN) : outliers).map(({ index }) => index);
}
