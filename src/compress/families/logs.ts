import type { Family } from '../family';
import { endOfRun, note, soundsLikeTrouble } from '../lines';

const MIN_REPEATS = 8;
/** Warnings and errors have to be a flood before any of them is left out. */
const MIN_TROUBLE_REPEATS = 26;
/** Lines with no time or level are folded only inside an unbroken stretch of repetition this long. */
const MIN_STRETCH = 30;
const MAX_LINE = 1_000;
/** A field with more values than this is a measurement or a counter. With fewer, each value means something. */
const MAX_STATES = 6;
const OUTLIER_FACTOR = 8;

const LOG_LINE =
  /^[^,|\t]{0,48}?(?:\d\d:\d\d:\d\d(?:[.,]\d+)?Z?[ \]+:-]|\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR)\b[ \]:]|level=\w)|\d% ?[|[]|[\]|] +\d+%|^#\d+ \d+\.\d+ |^[\w.-]+-\d+ +\| /;
/** Figures, and identifiers in hexadecimal. The line number in `file.ext:12` names a place, so it is not one. */
const FIGURE = /\b(?=[a-f-]{0,12}\d)[0-9a-f][0-9a-f-]{6,40}\b|\d+(?:\.\d+)?/g;
const PLACE = /\.[a-z]{1,5}(?::\[?|\(|", line )\d+/;
const BAR = /[█▏▎▍▌▋▊▉━╸╺░▒▓#=> -]{4,}|[█▏▎▍▌▋▊▉]/g;
/** Test results and data, however alike their lines are. */
const NEVER_FOLDED =
  /FAIL|not ok|\b(?:[Ee]xpected|[Aa]ssert\w*|[Aa]ctual|[Rr]eceived:|got|want)\b|^\s*(?:[{"<+✕✖✗×●-]|\[[{"…])|^E /;
const TABLE_ROW = /\t|\S {2,}\S+ {2,}\S| \| .* \| |,\S[^,]*,\S/;
const WORDS = /(?:^|[\s[])[a-zA-Z]{2,30}[\s:=]/;

interface Shape {
  /** Indexes of the lines that have it. */
  lines: number[];
  isLog: boolean;
}

/**
 * The path for output of any tool. Lines that differ only in their figures are shown by the first, the last, and those
 * whose figures stand out.
 */
export const logs: Family = {
  name: 'logs',
  sign: /\d/,
  shorten(lines, job) {
    const frequent = shapesOf(lines).filter((shape) => {
      if (shape.lines.length < MIN_REPEATS) return false;
      const example = lines[shape.lines[0] ?? 0] ?? '';
      shape.isLog = LOG_LINE.test(example);
      if (NEVER_FOLDED.test(example) || !(shape.isLog || isSentence(example))) return false;
      return shape.lines.length >= MIN_TROUBLE_REPEATS || !soundsLikeTrouble(example);
    });
    if (frequent.length === 0) return lines;

    const inStretch = stretchesOf(lines, frequent);
    const dropped = new Uint8Array(lines.length);
    const notes = new Map<number, string>();
    for (const shape of frequent) {
      const members = shape.isLog ? shape.lines : shape.lines.filter((index) => inStretch[index]);
      if (members.length < MIN_REPEATS) continue;
      const notable = notableLines(members, lines);
      const plain = members.filter((index) => !notable.has(index));
      if (plain.length === 0) continue;
      for (const index of plain) dropped[index] = 1;
      notes.set(members[0] ?? 0, note(`${plain.length} more like this`));
      job.leaveOut('repetition', plain.length);
    }
    const result: string[] = [];
    lines.forEach((line, index) => {
      if (!dropped[index]) result.push(notes.has(index) ? `${line} ${notes.get(index)}` : line);
    });
    return result;
  },
};

function isSentence(line: string): boolean {
  return WORDS.test(line) && !TABLE_ROW.test(line) && !PLACE.test(line) && !/[;{]$/.test(line);
}

function shapesOf(lines: string[]): Shape[] {
  const shapes = new Map<string, Shape>();
  lines.forEach((line, index) => {
    if (line.length > MAX_LINE || !/[a-zA-Z]/.test(line)) return;
    const masked = line.replace(FIGURE, '0');
    const key =
      (line.includes('%') ? masked.replace(BAR, ' ').replace(/ +/g, '') : masked) + (PLACE.exec(line)?.[0] ?? '');
    const shape = shapes.get(key);
    if (shape) shape.lines.push(index);
    else shapes.set(key, { lines: [index], isLog: false });
  });
  return [...shapes.values()];
}

function stretchesOf(lines: string[], frequent: Shape[]): Uint8Array {
  const marks = new Uint8Array(lines.length);
  for (const shape of frequent) for (const index of shape.lines) marks[index] = 1;
  for (let start = 0; start < lines.length; ) {
    const end = endOfRun(lines, start, (_, index) => marks[index] === 1);
    if (end - start < MIN_STRETCH) marks.fill(0, start, end);
    start = end + 1;
  }
  return marks;
}

/** One position in a shape, such as the status of a request or the time that it took. */
interface Field {
  /** The lines that hold each value, until there are too many values to be states. */
  states: Map<string, number[]> | null;
  values: number[];
}

/** The first and last lines, lines with a rare state such as `500` among `200`s, and measurements far above the rest. */
function notableLines(members: number[], lines: string[]): Set<number> {
  const fields: Field[] = [];
  for (const index of members) {
    (lines[index]?.match(FIGURE) ?? []).forEach((figure, position) => {
      fields[position] ??= { states: new Map(), values: [] };
      const field = fields[position];
      field.values.push(Number(figure));
      const holders = field.states?.get(figure);
      if (holders) holders.push(index);
      else if (field.states && field.states.size < MAX_STATES) field.states.set(figure, [index]);
      else field.states = null;
    });
  }

  const notable = new Set([members[0] ?? 0, members.at(-1) ?? 0]);
  const first = lines[members[0] ?? 0] ?? '';
  const clockFields = first.slice(0, endOfClock(first)).match(FIGURE)?.length ?? 0;
  for (const { states, values } of fields.slice(clockFields)) {
    for (const holders of states?.values() ?? []) {
      const isRare = holders.length < MIN_TROUBLE_REPEATS && holders.length * 10 <= members.length;
      for (const index of isRare ? holders : holders.slice(0, 1)) notable.add(index);
    }
    if (!states && values.length === members.length) for (const at of outliersOf(values)) notable.add(members[at] ?? 0);
  }
  return notable;
}

/** Figures up to the end of the time stamp say when, and nothing about what. */
function endOfClock(line: string): number {
  const clock = /\d\d:\d\d:\d\d(?:[.,]\d+)?/.exec(line.slice(0, 64));
  return clock ? clock.index + clock[0].length : 0;
}

/** Positions of the few values that are many times the usual. Identifiers are not numbers, and have none. */
function outliersOf(values: number[]): number[] {
  if (values.some(Number.isNaN)) return [];
  const step = Math.ceil(values.length / 200);
  const sample = values.filter((_, index) => index % step === 0).sort((a, b) => a - b);
  const usual = sample[Math.floor((sample.length - 1) * 0.8)] ?? 0;
  const outliers: number[] = [];
  values.forEach((value, index) => {
    if (value > usual * OUTLIER_FACTOR) outliers.push(index);
  });
  return outliers.sort((a, b) => (values[b] ?? 0) - (values[a] ?? 0)).slice(0, MIN_TROUBLE_REPEATS);
}
