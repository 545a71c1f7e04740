import type { Family } from '../../family';
import { bytesOf, endOfRun, groupBy, note, soundsLikeTrouble } from '../../lines';
import { FIGURE, NAMING_FIGURE, notableAmong } from './figures';
import { routineAmong } from './routine';

const MIN_REPEATS = 8;
/** Warnings and errors have to be a flood before any of them is left out. */
const MIN_TROUBLE_REPEATS = 26;
/** Lines with no time or level are folded only inside an unbroken stretch of repetition this long. */
const MIN_STRETCH = 50;
const MIN_LINE = 8;
const MAX_LINE = 1_000;
/** A figure with no more values than this is a state, and each is shown. In an error it may be a code. */
const MAX_STATES = { plain: 2, trouble: 12 };

/** A time or a level near the start, a progress bar, or a container's prefix. */
const LOG_LINE =
  /^(?:[^,|\t ]| (?! )){0,48}?(?:\d\d:\d\d:\d\d(?:[.,]\d+)?Z?[ \]+:-]|\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR)\b[ \]:]|level=\w)|\d% ?[|[]|[\]|] {1,3}\d{1,3}%|^#\d+ \d+\.\d+ |^[\w.-]{1,60}-\d +\| /;
const BAR = /[█▏▎▍▌▋▊▉━╸╺░▒▓#=>. -]+/g;
/** Test results and data, however alike their lines are. */
const NEVER_FOLDED =
  /FAIL|not ok|\b(?:[Ee]xpected|[Aa]ssert\w*|[Aa]ctual|Received:|got|want)\b|^\s*(?:[{"<+✕✖✗✘×●-]|\[[{"…])|^E /;
const TABLE_ROW = /\t|\S {2,}\S+ {2,}\S| \| [^|]{0,80} \| |,\S[^,]{0,80},\S/;
const WORD = /(?:^|[\s[])[a-zA-Z]{2,30}[\s:=]/;

/** Lines that differ only in their figures. */
interface Shape {
  indexes: number[];
  isLog: boolean;
  isTrouble: boolean;
}

/** The path for output of any tool. Lines of one shape are shown by the first, the last, and those that stand out. */
export const logs: Family = {
  name: 'logs',
  sign: /\d/,
  shorten(lines, job) {
    const shapes = frequentShapes(lines);
    const inStretch = stretchesOf(lines, shapes);
    const isFolded = new Uint8Array(lines.length);
    const foldedUnder = new Map<number, number[]>();
    for (const { indexes, isLog, isTrouble } of shapes) {
      const members = isLog ? indexes : indexes.filter((index) => inStretch[index]);
      if (members.length < MIN_REPEATS) continue;
      const texts = members.map((index) => lines[index] ?? '');
      const notable = new Set(notableAmong(texts, isTrouble ? MAX_STATES.trouble : MAX_STATES.plain));
      const plain = members.filter((_, at) => at > 0 && at < members.length - 1 && !notable.has(at));
      for (const index of plain) isFolded[index] = 1;
      foldedUnder.set(members[0] ?? 0, plain);
    }
    if (bytesOf(lines.filter((_, index) => !isFolded[index])) > job.room) foldRoutine(lines, shapes, isFolded);
    showAroundTrouble(lines, isFolded);

    const result: string[] = [];
    lines.forEach((line, index) => {
      if (isFolded[index]) return;
      const folded = foldedUnder.get(index)?.filter((other) => isFolded[other]).length;
      result.push(folded ? `${line} ${note(`${folded} more like this`)}` : line);
    });
    job.leaveOut('repetition', lines.length - result.length);
    return result;
  },
};

function isTrouble(line: string): boolean {
  return soundsLikeTrouble(line) || Number(NAMING_FIGURE.exec(line)?.[1]) >= 400;
}

function isSentence(line: string): boolean {
  return WORD.test(line) && !TABLE_ROW.test(line) && !/\.[a-z]{1,5}[:(]\d|[;{]$/.test(line);
}

function shapeOf(line: string): string {
  if (line.length < MIN_LINE || line.length > MAX_LINE) return '';
  const masked = line.replace(FIGURE, '0');
  const [naming = '', status] = NAMING_FIGURE.exec(line) ?? [];
  return (line.includes('%') ? masked.replace(BAR, '') : masked) + (status ?? naming);
}

function frequentShapes(lines: string[]): Shape[] {
  const byShape = groupBy(lines.keys(), (index) => shapeOf(lines[index] ?? ''));
  byShape.delete('');
  return [...byShape.values()].flatMap((indexes) => {
    const example = lines[indexes[0]] ?? '';
    if (indexes.length < MIN_REPEATS || !/[a-zA-Z]{2}/.test(example) || NEVER_FOLDED.test(example)) return [];
    const shape = { indexes, isLog: LOG_LINE.test(example), isTrouble: isTrouble(example) };
    if (shape.isTrouble && indexes.length < MIN_TROUBLE_REPEATS) return [];
    return shape.isLog || isSentence(example) ? [shape] : [];
  });
}

function linesOfShapes(lines: string[], shapes: Shape[]): Uint8Array {
  const marks = new Uint8Array(lines.length);
  for (const { indexes } of shapes) for (const index of indexes) marks[index] = 1;
  return marks;
}

function stretchesOf(lines: string[], shapes: Shape[]): Uint8Array {
  const marks = linesOfShapes(lines, shapes);
  for (let start = marks.indexOf(1); start >= 0; ) {
    const end = endOfRun(lines, start, (_, index) => marks[index] === 1);
    if (end - start < MIN_STRETCH) marks.fill(0, start, end);
    start = marks.indexOf(1, end);
  }
  return marks;
}

/** For a log that is still too long: its lines vary in their words as well as their figures. */
function foldRoutine(lines: string[], shapes: Shape[], isFolded: Uint8Array): void {
  const hasShape = linesOfShapes(lines, shapes);
  const indexes: number[] = [];
  lines.forEach((line, index) => {
    const isCandidate = !hasShape[index] && index < lines.length - 1 && line.length <= MAX_LINE && LOG_LINE.test(line);
    if (isCandidate && !NEVER_FOLDED.test(line) && !isTrouble(line)) indexes.push(index);
  });
  const isRoutine = routineAmong(indexes.map((index) => lines[index] ?? ''));
  for (const [at, index] of indexes.entries()) if (isRoutine[at]) isFolded[index] = 1;
}

/** The line before an error often names what was being worked on, and the line after it what came of it. */
function showAroundTrouble(lines: string[], isFolded: Uint8Array): void {
  const neighbours: number[] = [];
  lines.forEach((line, index) => {
    const isBesideFold = !isFolded[index] && (isFolded[index - 1] || isFolded[index + 1]);
    if (isBesideFold && (line.startsWith('Traceback') || soundsLikeTrouble(line)))
      neighbours.push(index - 1, index + 1);
  });
  for (const index of neighbours) isFolded[index] = 0;
}
