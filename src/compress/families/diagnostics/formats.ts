import { append, endOfRun, isBlank } from '../../lines';
import { isExcerpt } from '../excerpts';

/** One finding of a compiler, type checker or linter. */
export interface Diagnostic {
  /** Tells one tool's findings from another's in mixed output. */
  format: RegExp;
  file: string;
  line: string;
  /** With the severity and the rule, where the tool gives them. */
  message: string;
  isWarning: boolean;
  /** The lines that introduce it, such as GCC's `In function …`. */
  context: string[];
  /** The lines that give the place and the message, as printed. */
  heading: string[];
  /** Quoted source, notes and help. */
  details: string[];
}

/** Lines that are no part of a diagnostic come through as they are. */
type Item = Diagnostic | string;

/** Shared, since a flood has a hundred thousand diagnostics with neither context nor details. */
const NONE: string[] = [];

const FILE = String.raw`((?:[A-Za-z]:)?[^\s:()][^:()\t]{0,250}\.\w{1,10})`;
const SEVERITY = String.raw`(?:fatal error|error|warning|info|style|[A-Z]{1,4}\d{3,5})\b`;
/** Each captures a level, the file, the line and the message. With neither column nor severity, a line may be anything. */
const ONE_LINE_FORMATS = [
  String.raw`^(\[(?:ERROR|WARNING)\] )(\S+):\[(\d+),\d+\] (.+)$`,
  String.raw`^()${FILE}:(\d+)(?::\d+:|:(?= ${SEVERITY})) (?! *(?:note:|required |in |recursively ))(.+)$`,
  String.raw`^() {0,2}${FILE}:(\d+):\d+ - (${SEVERITY}.+)$`,
  String.raw`^()${FILE}\((\d+),\d+\): (${SEVERITY}.+)$`,
  String.raw`^()${FILE}: line (\d+), col \d+, (.+)$`,
].map((source) => new RegExp(source));
/** rustc and Ruff put the place under the message. */
const ARROW = /^ +--> (.+):(\d+):\d+$/;
const ARROW_HEADING = /^(?:error|warning|[A-Z]{1,5}\d{3,4} |[a-z-]+: )/;
/** ESLint and stylelint put the file above its rows. */
const STYLISH_ROW = /^ +(\d+):(\d+) +((?:error|warning|✖|⚠) .+)$/;
const ENDS_WITH_RULE = / {2}[\w@/-]+$/;
const MAX_WRAPS = 3;

const WARNING = /^(?:\[?warning|info|style|⚠|[CRW](?:\d{3,4}\b|: ))/i;

export const NOTE = /^((?:[A-Za-z]:)?[^\s:][^:]{0,250}):\d+(?::\d+)?: note: /;
const CONTEXT =
  /^(?:[^\s:][^:]{0,250}: (?:In (?:\w+ ){0,3}(?:function|constructor|destructor)\b|At (?:top level|global scope):)|\*{13} Module |In file included from | {10,}from \S+:\d+[,:]$)/;
/** Under quoted source that has no gutter, as javac, mypy and `tsc --pretty` print it. */
export const UNDERLINE = /^\s*[\^~][\^~ ]*$/;

export function isContext(line: string): boolean {
  // The cheap test spares most lines the costly one.
  return (line.endsWith(':') || line.endsWith(',') || line.startsWith('*')) && CONTEXT.test(line);
}

export function parseDiagnostics(lines: string[]): Item[] {
  const items: Item[] = [];
  for (let index = 0; index < lines.length; ) {
    const line = lines[index] ?? '';
    const endOfRows =
      !line.startsWith(' ') && line !== '' ? endOfRun(lines, index + 1, (row) => STYLISH_ROW.test(row)) : index + 1;
    // A last row with no rule goes on over more lines, and the rows after it need their heading.
    if (endOfRows > index + 1 && ENDS_WITH_RULE.test(lines[endOfRows - 1]?.slice(-100) ?? '')) {
      append(items, stylishDiagnostics(line, lines.slice(index + 1, endOfRows)));
      index = endOfRows;
      continue;
    }
    const start = endOfRun(lines, index, isContext);
    const found = headingAt(lines, start);
    if (!found) {
      append(items, lines.slice(index, Math.max(start, index + 1)));
      index = Math.max(start, index + 1);
      continue;
    }
    const afterHeading = start + found.heading.length;
    const end = endOfDetails(lines, afterHeading, found.format === ARROW);
    if (start > index) found.context = lines.slice(index, start);
    if (end > afterHeading) found.details = lines.slice(afterHeading, end);
    items.push(found);
    index = end;
  }
  return items;
}

function diagnosticOf(format: RegExp, file: string, line: string, message: string, heading: string[]): Diagnostic {
  return { format, file, line, message, isWarning: WARNING.test(message), context: NONE, heading, details: NONE };
}

function stylishDiagnostics(file: string, rows: string[]): Diagnostic[] {
  return rows.map((row) => {
    const [, line = '', column = '', padded = ''] = STYLISH_ROW.exec(row) ?? [];
    const message = padded.replace(/ {3,}/g, '  ');
    return diagnosticOf(STYLISH_ROW, file, line, message, [`${file}:${line}:${column}: ${message}`]);
  });
}

function headingAt(lines: string[], index: number): Diagnostic | null {
  const text = lines[index] ?? '';
  const next = lines[index + 1] ?? '';
  if (ARROW.test(next) && ARROW_HEADING.test(text)) {
    const [, file = '', line = ''] = ARROW.exec(next) ?? [];
    return diagnosticOf(ARROW, file, line, text, [text, next]);
  }
  if (!/[:(](?:\[| line )?\d/.test(text)) return null;
  for (const format of ONE_LINE_FORMATS) {
    const match = format.exec(text);
    if (!match) continue;
    const [, level = '', file = '', line = '', message = ''] = match;
    // A log line can hold a place too, after its time or level.
    if (file.includes(' ') && /^(?:[[\d#]|[A-Z]+ )/.test(file)) return null;
    return diagnosticOf(format, file, line, level + message, [text]);
  }
  return null;
}

/** `mypy --pretty` wraps the message, without indenting it, above the quoted source. */
function endOfWraps(lines: string[], start: number): number {
  for (let source = start + 1; source <= start + MAX_WRAPS; source++) {
    if (!lines[source]?.startsWith('    ')) continue;
    const isWrap = (line: string, index: number): boolean => /^\S/.test(line) && !headingAt(lines, index);
    return UNDERLINE.test(lines[source + 1] ?? '') && endOfRun(lines, start, isWrap) === source ? source : start;
  }
  return start;
}

function endOfDetails(lines: string[], start: number, hasArrow: boolean): number {
  const isUnderlined = (index: number): boolean => UNDERLINE.test(lines[index + 1] ?? '');
  let end = endOfWraps(lines, start);
  for (;;) {
    end = endOfRun(lines, end, (line, index) => {
      if (isBlank(line)) return isUnderlined(index + 1) && !headingAt(lines, index + 1);
      if (hasArrow && /^(?:help|note|\.\.\.|\d+ +[+~-])/.test(line)) return true;
      if (
        isExcerpt(line) ||
        (line.includes(': note: ') && NOTE.test(line)) ||
        /^\[(?:ERROR|WARNING)\] {3}\w/.test(line)
      )
        return true;
      return (/^\s/.test(line) || isUnderlined(index) || UNDERLINE.test(line)) && !headingAt(lines, index);
    });
    // A note can have context of its own.
    const note = endOfRun(lines, end, isContext);
    if (note === end || !NOTE.test(lines[note] ?? '')) return end;
    end = note;
  }
}
