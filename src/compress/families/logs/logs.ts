import type { Family } from '../../family';
import { anyOf, bytesOf, endOfRun, groupBy, note, soundsLikeTrouble } from '../../lines';
import { columnsOf, extremesIn, FIGURE, isPredictable, NAMING_FIGURE, notableIn } from './figures';
import { routineAmong } from './routine';

const MIN_REPEATS = 8;
/** Warnings and errors have to be a flood before any of them is left out. */
const MIN_TROUBLE_REPEATS = 26;
/** Lines with no time or level are folded only inside an unbroken stretch of repetition this long. */
const MIN_STRETCH = 50;
const MIN_LINE = 8;
const MAX_LINE = 1_000;
/** Lines that may be the rows of a report stay while the larger of the agents' windows could show them. */
const MAX_REPORT_BYTES = 30_000;
/** A shape with this share of the lines is what the output is about, so its lowest and highest figures are shown. */
const MAIN_SHARE = 0.25;

/** A time or a level near the start, a progress bar, or a container's prefix. */
const LOG_LINE =
  /^(?:[^,|\t ]| (?! )){0,48}?(?:\d\d:\d\d:\d\d(?:[.,]\d+)?Z?[ \]+:-]|\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR)\b[ \]:]|level=\w)|\d% ?[|[]|[\]|] {1,3}\d{1,3}%|^#\d+ \d+\.\d+ |^[\w.-]{1,60}-\d +\| /;
const BAR = /[█▏▎▍▌▋▊▉━╸╺░▒▓#=>. -]+/g;
const NEVER_FOLDED = anyOf([
  // Test results and data, however alike their lines are
  /FAIL|not ok|\b(?:[Ee]xpected|[Aa]ssert\w*|[Aa]ctual|Received:|got|want)\b|^\s*(?:[{"<+✕✖✗✘×●-]|\[[{"…])|^E /,
  // The same, behind the time or the name that a CI system or a container puts before each line
  /^\S{1,40}(?: +\|| \d+\.\d+)? (?: +[{"<+✕✖✗✘×●-]|\+ |- [ \d"']|E {3})/,
  // `git log --oneline` behind such a prefix
  /[\dZ\]|] (?:[0-9a-f]{7}|[0-9a-f]{40}) [^\d\s]/,
]);
/** A commit of `git log`, whatever a CI system has put before it. Its subject is at most five lines further on. */
const COMMIT = /\bcommit [0-9a-f]{40}\b/;
const COMMIT_LINES = 6;
const TRAINING_STEP = /^\W{0,2}(?:epoch|step|iter(?:ation)?)\W{1,3}\d/i;
const PROGRESS = /\d(?: ?\/ ?| of )\d+(?![\d/])|\d ?(?:ms|s)\b/;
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
    for (const shape of shapes) {
      const members = shape.isLog ? shape.indexes : shape.indexes.filter((index) => inStretch[index]);
      const plain = plainAmong(members, shape, lines);
      for (const index of plain) isFolded[index] = 1;
      foldedUnder.set(members[0] ?? 0, plain);
    }
    if (bytesOf(lines.filter((_, index) => !isFolded[index])) > job.room) foldRoutine(lines, shapes, isFolded);
    showAroundTrouble(lines, isFolded);
    showCommits(lines, isFolded);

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

/** The members that say nothing that the others do not. */
function plainAmong(members: number[], { isLog, isTrouble }: Shape, lines: string[]): number[] {
  if (members.length < MIN_REPEATS) return [];
  const texts = members.map((index) => lines[index] ?? '');
  const [example = ''] = texts;
  const columns = columnsOf(texts);
  const mayBeReport = !isLog && !TRAINING_STEP.test(example) && !PROGRESS.test(example);
  if (mayBeReport && !columns.every(isPredictable) && bytesOf(texts) <= MAX_REPORT_BYTES) return [];
  const extremes = members.length >= lines.length * MAIN_SHARE ? columns.flatMap(extremesIn) : [];
  const shown = new Set([0, members.length - 1, ...extremes, ...columns.flatMap((one) => notableIn(one, isTrouble))]);
  return members.filter((_, at) => !shown.has(at));
}

function isTrouble(line: string): boolean {
  return soundsLikeTrouble(line) || Number(NAMING_FIGURE.exec(line)?.[1]) >= 400;
}

function isSentence(line: string): boolean {
  if (TRAINING_STEP.test(line)) return true;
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

function showCommits(lines: string[], isFolded: Uint8Array): void {
  lines.forEach((line, index) => {
    if (line.includes('commit ') && COMMIT.test(line)) isFolded.fill(0, index, index + COMMIT_LINES);
  });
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
