import { isHeading } from '../../headings';
import { anyOf, endOfRun, flatMap, groupBy, soundsLikeTrouble } from '../../lines';
import { afterClock, FIGURE, NAMING_FIGURE } from './figures';

const MIN_REPEATS = 8;
/** Warnings and errors have to be a flood before any of them is left out. */
const MIN_TROUBLE_REPEATS = 26;
/** Lines with no time or level are folded only inside an unbroken stretch of repetition this long. */
const MIN_STRETCH = 50;
const MIN_LINE = 8;
const MAX_LINE = 1_000;

/** A time or a level near the start, or a container's prefix. */
const LOG_LINE =
  /^(?:[^,|\t ]| (?! )){0,48}?(?:\d\d:\d\d:\d\d(?:[.,]\d+)?Z?[ \]+:-]|\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR)\b[ \]:]|level=\w)|^#\d+ \d+\.\d+ |^[\w.-]{1,60}-\d +\| /;
const BAR = /[█▏▎▍▌▋▊▉━╸╺░▒▓#=>. -]+/g;
const NEVER_FOLDED = anyOf([
  // Test results and data, however alike their lines are
  /FAIL|not ok|\b(?:[Ee]xpected|[Aa]ssert\w*|[Aa]ctual|Received:|got|want)\b|^\s*(?:[{"<+✕✖✗✘×●-]|\[[{"…])|^E /,
  // What did not run
  /\bSKIP(?:PED)?\b|NO-SOURCE|\bno test|\. (?:skipped|ignored)\b/,
  // Results and data behind the time or the name that a CI system or a container puts before each line
  /^\S{1,40}(?: +\|| \d+\.\d+)? (?: +[{"<+✕✖✗✘×●-]|\+ |- [ \d"']|E {3})/,
  // `git log --oneline` behind such a prefix
  /[\dZ\]|] (?:[0-9a-f]{7}|[0-9a-f]{40}) [^\d\s]/,
]);
/** A step with a model's measurement. Without one, it may be any numbered step. */
const TRAINING_STEP =
  /^\W{0,2}(?:epoch|step|iter(?:ation)?)\W{1,3}\d.{0,200}(?:loss|\bacc(?:uracy)?|\blr|\bppl|reward|residual)\W{1,3}\d/i;
const COUNTS_OR_TIMES = /\d(?: ?\/ ?| of )\d+(?![\d/])|\d ?(?:ms|s)\b/;
const TABLE_ROW = /\t|\S {2,}\S+ {2,}\S| \| [^|]{0,80} \| |,\S[^,]{0,80},\S/;
const WORD = /(?:^|[\s["])[a-zA-Z]{2,30}[\s:=\]]|[\u00c0-\u1fff\u3040-\ud7ff]{2}/;
/** A percentage beside a drawn bar. Beside a mere `|` or `[`, it may be a disk's use or a file's coverage. */
const PROGRESS_BAR =
  /\d% ?[|[](?:[█-▓━╸╺#=>. -]{5,200}|#{0,200}\d {0,200})[\]|]|[|[][█-▓━╸╺#=>. -]{5,200}[\]|] {1,3}\d{1,3}%/;
const QUIET_LEVEL = /^.{0,80}?(?:\b(?:TRACE|DEBUG|INFO)\b|level=(?:trace|debug|info)|\[(?:trace|debug|info)\])/;
const CONTAINER = /^[\w.-]{1,60}-\d +\| /;
const EXCEPTION = /^(?:Traceback|Caused by|During handling|[\w.$]{0,200}(?:Error|Exception)(?::|$))/;

/** In the order in which they are given up. An error in a language that we cannot read is `unknown`. */
export const KINDS = ['progress', 'routine', 'unknown', 'trouble'] as const;

/** Lines under one heading that differ only in their figures. */
export interface Shape {
  indexes: number[];
  kind: (typeof KINDS)[number];
  /** They have no time or level, and count or time nothing. */
  mayBeReport: boolean;
}

export interface Log {
  shapes: Shape[];
  /** For each line, the number of the heading that it is under. */
  sections: Uint32Array;
}

export function readLog(lines: string[]): Log {
  const frequent = frequentShapes(lines);
  const inStretch = stretchesOf(lines, frequent);
  const isMember = new Uint8Array(lines.length);
  for (const { indexes, isLog } of frequent)
    for (const index of indexes) isMember[index] = isLog || inStretch[index] ? 1 : 0;

  const sections = new Uint32Array(lines.length);
  let section = 0;
  lines.forEach((line, index) => {
    if (!isMember[index] && mayBeHeading(line)) section++;
    sections[index] = section;
  });
  const shapes = flatMap(frequent, ({ indexes, isLog, example }) => {
    const kind = kindOf(example);
    const mayBeReport = !isLog && kind !== 'progress' && !COUNTS_OR_TIMES.test(example);
    const parts = groupBy(
      indexes.filter((index) => isMember[index]),
      (index) => sections[index],
    );
    const least = kind === 'trouble' ? MIN_TROUBLE_REPEATS : MIN_REPEATS;
    return [...parts.values()]
      .filter(({ length }) => length >= least)
      .map((own) => ({ indexes: own, kind, mayBeReport }));
  });
  return { shapes, sections };
}

/** Whether the line itself says that it is routine: by its level, or as a request that succeeded. */
export function isRoutineLine(line: string): boolean {
  return line.length <= MAX_LINE && isLogLine(line) && !NEVER_FOLDED.test(line) && kindOf(line) === 'routine';
}

/** A row of a listing may start with a time too, but no sentence follows it. */
function isLogLine(line: string): boolean {
  return isBar(line) || (LOG_LINE.test(line) && WORD.test(afterClock(line)));
}

function isBar(line: string): boolean {
  return line.includes('%') && PROGRESS_BAR.test(line);
}

/** Whatever a script prints between two logs is taken for a heading, except an exception. */
function mayBeHeading(line: string): boolean {
  return isHeading(line) || (/^\S/.test(line) && !LOG_LINE.test(line) && !isBar(line) && !EXCEPTION.test(line));
}

function kindOf(line: string): Shape['kind'] {
  const status = Number(NAMING_FIGURE.exec(line)?.[1]);
  if (soundsLikeTrouble(line) || status >= 400) return 'trouble';
  if (TRAINING_STEP.test(line) || isBar(line)) return 'progress';
  return status < 400 || QUIET_LEVEL.test(line) ? 'routine' : 'unknown';
}

function isSentence(line: string): boolean {
  if (TRAINING_STEP.test(line)) return true;
  return WORD.test(line) && !TABLE_ROW.test(line) && !/\.[a-z]{1,5}[:(]\d|[;{]$/.test(line);
}

function shapeOf(line: string): string {
  if (line.length < MIN_LINE || line.length > MAX_LINE) return '';
  const masked = line.replace(FIGURE, '0');
  const [naming = '', status] = NAMING_FIGURE.exec(line) ?? [];
  const [container = ''] = (line.includes('| ') && CONTAINER.exec(line)) || [];
  return (line.includes('%') ? masked.replace(BAR, '') : masked) + (status ?? naming) + container;
}

function frequentShapes(lines: string[]): { indexes: number[]; example: string; isLog: boolean }[] {
  const byShape = groupBy(lines.keys(), (index) => shapeOf(lines[index] ?? ''));
  byShape.delete('');
  return [...byShape.values()].flatMap((indexes) => {
    const example = lines[indexes[0]] ?? '';
    if (indexes.length < MIN_REPEATS || NEVER_FOLDED.test(example) || isHeading(example)) return [];
    const isLog = isLogLine(example);
    return isLog || isSentence(example) ? [{ indexes, example, isLog }] : [];
  });
}

function stretchesOf(lines: string[], shapes: { indexes: number[] }[]): Uint8Array {
  const marks = new Uint8Array(lines.length);
  for (const { indexes } of shapes) for (const index of indexes) marks[index] = 1;
  for (let start = marks.indexOf(1); start >= 0; ) {
    const end = endOfRun(lines, start, (_, index) => marks[index] === 1);
    if (end - start < MIN_STRETCH) marks.fill(0, start, end);
    start = marks.indexOf(1, end);
  }
  return marks;
}
