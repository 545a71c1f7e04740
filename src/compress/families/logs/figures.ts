/** Numbers and generated identifiers. */
export const FIGURE =
  /\d+\.\d+|\b(?=[a-zA-Z]{0,12}\d)(?:[a-f]*\d[0-9a-f-]{5,40}\b|[a-zA-Z]*\d{1,12}[a-zA-Z]{1,12}\d\w*)|\d+/g;
/** Figures that name something: a line of a file, or the status of a request. */
export const NAMING_FIGURE =
  /\.[a-z]{1,5}(?::\[?|\(|", line )\d+|(?:HTTP\/[\d.]{1,3}"? |status\w{0,5}[=: ]{1,2}|(?:GET|POST|PUT|PATCH|DELETE) \S{1,200} (?:-> )?)([1-5]\d\d)\b/;

/** How far outside the usual range a value stands out, in widths of that range. */
const OUTLIER_DISTANCE = 2;
/** More outliers than this are a long tail, of which the ends are enough. */
const MAX_OUTLIERS = 25;
const TAIL_SHOWN = 3;
const SAMPLE_SIZE = 200;
/** A figure with no more values than this is a state or a code. */
const MAX_STATES = 12;
const MAX_BREAKS = 12;
/** Something is rare when it happens this many times less often than is usual. */
const RARITY = 10;

/** One figure, down the lines of one shape. */
export interface Column {
  values: number[];
  /** The stand-in value of each figure that is no number. They count down from -1. */
  identifiers: Map<string, number>;
}

/** Figures up to the end of the time stamp say when, and nothing about what. */
export function afterClock(line: string): string {
  const clock = /^.{0,48}?(?<!\d)\d\d:\d\d:\d\d(?:[.,]\d+)?/.exec(line);
  return clock ? line.slice(clock[0].length) : line;
}

export function columnsOf(lines: string[]): Column[] {
  const columns: Column[] = [];
  for (const line of lines) {
    afterClock(line)
      .match(FIGURE)
      ?.forEach((figure, position) => {
        columns[position] ??= { values: [], identifiers: new Map() };
        addFigure(columns[position], figure);
      });
  }
  return columns.filter(({ values }) => values.length === lines.length);
}

function addFigure({ values, identifiers }: Column, figure: string): void {
  const value = Number(figure);
  if (!Number.isFinite(value) && !identifiers.has(figure)) identifiers.set(figure, -1 - identifiers.size);
  values.push(Number.isFinite(value) ? value : (identifiers.get(figure) ?? 0));
}

/** Whether the first line, the last and the breaks tell every value, as they do for a counter or a constant. */
export function isPredictable({ values, identifiers }: Column): boolean {
  return identifiers.size <= 1 && breaksOf(values) !== null;
}

/** The positions of the lines that this figure makes worth reading. In an error, any state may be its code. */
export function notableIn({ values, identifiers }: Column, isTrouble: boolean): number[] {
  return [statesOf(values, isTrouble), breaksOf(values) ?? [], identifiers.size > 0 ? [] : outliersOf(values)].flat();
}

/** Where a counter starts again, as it does with the next table, file or task. */
export function restartsIn({ values, identifiers }: Column): number[] {
  if (identifiers.size > 0) return [];
  const at = (index: number): number => values[index] ?? 0;
  return (breaksOf(values) ?? []).filter((index) => at(index) < at(index - 1) && at(index + 1) > at(index));
}

/** The positions of the lowest and the highest value. Of equal ones it takes an end, which is shown anyway. */
export function extremesIn({ values, identifiers }: Column): number[] {
  if (identifiers.size > 0) return [];
  const extremes = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  return extremes.filter((value) => value !== values.at(-1)).map((value) => values.indexOf(value));
}

/** Where each state is first taken: all of an error's or a switch's, and otherwise the rare ones. */
function statesOf(values: number[], isTrouble: boolean): number[] {
  const counts = new Map<number, number>();
  for (const value of values) if (counts.set(value, (counts.get(value) ?? 0) + 1).size > MAX_STATES) return [];
  const limit = isTrouble || counts.size <= 2 ? values.length : values.length / counts.size / RARITY;
  return [...counts].filter(([, count]) => count <= limit).map(([state]) => values.indexOf(state));
}

/** Where a constant changes, or a counter skips, repeats or starts again. Null if the figure has no usual step. */
function breaksOf(values: number[]): number[] | null {
  const stepAt = (index: number): number => (values[index] ?? 0) - (values[index - 1] ?? 0);
  const [, usual] = [1, values.length >> 1, values.length - 1].map(stepAt).sort((a, b) => a - b);
  const limit = Math.min(MAX_BREAKS, values.length / RARITY);
  const breaks: number[] = [];
  for (let index = 1; index < values.length; index++) {
    if (stepAt(index) !== usual && breaks.push(index) > limit) return null;
  }
  return breaks;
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
