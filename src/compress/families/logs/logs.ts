import type { Family } from '../../family';
import { bytesOf, groupBy, note, soundsLikeTrouble } from '../../lines';
import { columnsOf, extremesIn, isPredictable, notableIn } from './figures';
import { whatVaried } from './ranges';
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

/** Lines that are left out, under the line that stands for them. */
type Folds = Map<number, number[]>;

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
    const folds: Folds = new Map();
    const isFolded = new Uint8Array(lines.length);
    let excess = size - job.room;

    function fold(under: number, indexes: number[], onlyAsNeeded: boolean): void {
      if (indexes.length === 0) return;
      folds.set(under, indexes);
      if (size > job.room) excess += FOLD_BYTES;
      for (const index of indexes.toReversed()) {
        if (onlyAsNeeded && excess <= 0) break;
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
      if (mayBeError && excess > 0 && folds.size > 0 && byKind.has(kind)) {
        excess = bytesOf(withFolds(lines, folds, isFolded.slice())) - job.room;
      }
      for (const shape of byKind.get(kind) ?? []) {
        if (kind !== 'progress' && excess <= 0) break;
        fold(shape.indexes[0] ?? 0, plainAmong(shape, lines), mayBeError);
      }
      if (kind === 'routine' && excess > 0) {
        for (const [under, indexes] of recombined(lines, log)) fold(under, indexes, false);
      }
    }
    const result = withFolds(lines, folds, isFolded);
    job.leaveOut('repetition', lines.length - result.length);
    return result;
  },
};

function withFolds(lines: string[], folds: Folds, isFolded: Uint8Array): string[] {
  showAroundTrouble(lines, isFolded);
  showCommits(lines, isFolded);
  const result: string[] = [];
  lines.forEach((line, index) => {
    if (isFolded[index]) return;
    const folded = folds
      .get(index)
      ?.filter((other) => isFolded[other])
      .map((other) => lines[other] ?? '');
    result.push(folded?.length ? `${line} ${note(`${folded.length} more like this${whatVaried(folded)}`)}` : line);
  });
  return result;
}

/** The members that say nothing that the others do not. */
function plainAmong({ indexes, kind, mayBeReport }: Shape, lines: string[]): number[] {
  const texts = indexes.map((index) => lines[index] ?? '');
  const columns = columnsOf(texts);
  if (mayBeReport && !columns.every(isPredictable) && bytesOf(texts) <= MAX_REPORT_BYTES) return [];
  const extremes = indexes.length >= lines.length * MAIN_SHARE ? columns.flatMap(extremesIn) : [];
  const notable = columns.flatMap((column) => notableIn(column, kind === 'trouble'));
  const shown = new Set([0, indexes.length - 1, ...extremes, ...notable]);
  return indexes.filter((_, at) => !shown.has(at));
}

/** Routine lines that vary in their words as well as their figures, under the first such line of their section. */
function recombined(lines: string[], { shapes, sections }: Log): Folds {
  const hasShape = new Uint8Array(lines.length);
  for (const { indexes } of shapes) for (const index of indexes) hasShape[index] = 1;
  const candidates = [...lines.keys()].filter((index) => !hasShape[index] && isRoutineLine(lines[index] ?? ''));
  const folds: Folds = new Map();
  for (const indexes of groupBy(candidates, (index) => sections[index]).values()) {
    const isRoutine = routineAmong(indexes.slice(0, -1).map((index) => lines[index] ?? ''));
    folds.set(
      indexes[0],
      indexes.filter((_, at) => isRoutine[at]),
    );
  }
  return folds;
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
