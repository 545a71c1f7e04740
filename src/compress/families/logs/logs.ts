import type { Family } from '../../family';
import { bytesOf, groupBy, note, soundsLikeTrouble } from '../../lines';
import { columnsOf, extremesIn, isPredictable, notableIn, restartsIn } from './figures';
import { figureRanges, timeSpan, wordRanges } from './ranges';
import { routineAmong } from './routine';
import { isRoutineLine, KINDS, type Log, readLog, type Shape } from './shapes';

/** Lines that may be the rows of a report stay while the larger of the agents' windows could show them. */
const MAX_REPORT_BYTES = 30_000;
/** A shape with this share of the lines is what the output is about, so its lowest and highest figures are shown. */
const MAIN_SHARE = 0.25;
/** What a fold may add: its note, and the neighbours of an error that come back. */
const FOLD_BYTES = 250;
/** A commit of `git log`, whatever a CI system has put before it. Its subject is at most five lines further on. */
const COMMIT = /\bcommit [0-9a-f]{40}\b/;
const COMMIT_LINES = 6;
const PROGRESS_SIGN = /\d%|^\W{0,2}(?:epoch|step|iter)/i;
const MAX_RANGES = 8;

/** Lines that may be left out. The first of `indexes` stands for them. */
interface Fold {
  indexes: number[];
  /** The positions in `indexes` of the lines that say nothing that the others do not. */
  plain: number[];
  /** The positions of lines that start a new count. Each stands for its own lines, and has its own note. */
  restarts: number[];
  whatVaried(rows: number[]): string[];
}

/**
 * The path for output of any tool. Progress always folds. Other lines are different facts while there is room, and
 * then go one shape at a time. A shape is shown by its first line, its last, and those that stand out.
 */
export const logs: Family = {
  name: 'logs',
  sign: /\d/,
  shorten(lines, job) {
    const size = bytesOf(lines);
    if (size <= job.room && !lines.some((line) => PROGRESS_SIGN.test(line))) return lines;
    const log = readLog(lines);
    const folds: Fold[] = [];
    const isFolded = new Uint8Array(lines.length);
    let excess = size - job.room;

    function apply(fold: Fold, onlyAsNeeded: boolean): void {
      if (fold.plain.length === 0) return;
      folds.push(fold);
      if (size > job.room) excess += FOLD_BYTES * (1 + fold.restarts.length);
      for (const row of fold.plain.toReversed()) {
        if (onlyAsNeeded && excess <= 0) break;
        const index = fold.indexes[row] ?? 0;
        isFolded[index] = 1;
        excess -= Buffer.byteLength(lines[index] ?? '') + 1;
      }
    }

    const byKind = groupBy(
      log.shapes.toSorted((a, b) => b.indexes.length - a.indexes.length),
      ({ kind }) => kind,
    );
    for (const kind of KINDS) {
      const mayBeError = kind === 'unknown' || kind === 'trouble';
      // So far the excess is a generous estimate, and no error should go for that.
      if (mayBeError && excess > 0 && folds.length > 0 && byKind.has(kind)) {
        excess = bytesOf(withFolds(lines, folds, isFolded.slice())) - job.room;
      }
      for (const shape of byKind.get(kind) ?? []) {
        if (kind !== 'progress' && excess <= 0) break;
        apply(foldOf(shape, lines), mayBeError);
      }
      if (kind === 'routine' && excess > 0) {
        for (const fold of recombined(lines, log)) apply(fold, false);
      }
    }
    const result = withFolds(lines, folds, isFolded);
    job.leaveOut('repetition', lines.length - result.length);
    return result;
  },
};

function withFolds(lines: string[], folds: Fold[], isFolded: Uint8Array): string[] {
  showAroundTrouble(lines, isFolded);
  showCommits(lines, isFolded);
  const noted = [...lines];
  for (const fold of folds) {
    const starts = [0, ...fold.restarts];
    const folded = fold.plain.filter((row) => isFolded[fold.indexes[row] ?? 0]);
    for (const [start = 0, rows] of groupBy(folded, (row) => starts.findLast((other) => other <= row))) {
      noted[fold.indexes[start] ?? 0] += ` ${noteOf(fold, rows, lines)}`;
    }
  }
  return noted.filter((_, index) => !isFolded[index]);
}

function noteOf({ indexes, whatVaried }: Fold, rows: number[], lines: string[]): string {
  const lineAt = (row = 0): string | undefined => lines[indexes[row] ?? 0];
  const ranges = timeSpan(lineAt(rows[0]), lineAt(rows.at(-1))).concat(whatVaried(rows));
  const named = ranges.length > MAX_RANGES ? ranges.slice(0, MAX_RANGES).concat('and more') : ranges;
  return note(`${rows.length} more like this${named.length > 0 ? ': ' : ''}${named.join(', ')}`);
}

function foldOf({ indexes, kind, mayBeReport }: Shape, lines: string[]): Fold {
  const texts = indexes.map((index) => lines[index] ?? '');
  const columns = columnsOf(texts);
  const isReport = mayBeReport && !columns.every(isPredictable) && bytesOf(texts) <= MAX_REPORT_BYTES;
  const extremes = indexes.length >= lines.length * MAIN_SHARE ? columns.flatMap(extremesIn) : [];
  const notable = columns.flatMap((column) => notableIn(column, kind === 'trouble'));
  const shown = new Set([0, indexes.length - 1, ...extremes, ...notable]);
  const plain = isReport ? [] : indexes.map((_, row) => row).filter((row) => !shown.has(row));
  const followsOtherLine = (row: number): boolean => indexes[row - 1] !== (indexes[row] ?? 0) - 1;
  const restarts = columns
    .flatMap(restartsIn)
    .filter(followsOtherLine)
    .sort((a, b) => a - b);
  return { indexes, plain, restarts, whatVaried: (rows) => figureRanges(texts, columns, rows) };
}

/** Routine lines that vary in their words as well as their figures: one fold for each section. */
function recombined(lines: string[], { shapes, sections }: Log): Fold[] {
  const hasShape = new Uint8Array(lines.length);
  for (const { indexes } of shapes) for (const index of indexes) hasShape[index] = 1;
  const candidates = [...lines.keys()].filter((index) => !hasShape[index] && isRoutineLine(lines[index] ?? ''));
  return [...groupBy(candidates, (index) => sections[index]).values()].map((indexes) => {
    const texts = indexes.map((index) => lines[index] ?? '');
    const isRoutine = routineAmong(texts.slice(0, -1));
    const plain = indexes.map((_, row) => row).filter((row) => isRoutine[row]);
    return { indexes, plain, restarts: [], whatVaried: (rows) => wordRanges(rows.map((row) => texts[row] ?? '')) };
  });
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
