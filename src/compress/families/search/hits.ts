import { sliceWhole } from '../../../text/clip';
import { note, sectionsOf } from '../../lines';

const MINIFIED_LINE = 1_000;
const AROUND_MATCH = 80;
const MATCHES_PER_LINE = 3;

const NUMBERED = /^((?:[A-Za-z]:)?[^\s:][^:]{0,300}):(\d+):/;
const UNNUMBERED = /^([^\s:]{1,300}):/;
const IN_ONE_FILE = /^(\d+)([:-])/;
const ASKS_FOR_NUMBERS = / (?:-[a-zA-Z]{0,4}n[a-zA-Z]{0,4}|--line-number) /;

export interface Hit {
  /** Empty when the search was in one file, and did not name it. */
  file: string;
  /** Empty when the search printed no line numbers. */
  line: string;
  text: string;
  isMatch: boolean;
}

/** One file's neighbouring hits, or a line that is no hit, such as a heading or an error. */
export type Block = [Hit, ...Hit[]] | string;

export function blocksOf(lines: string[], command: string): Block[] {
  const isOneFile = lines.every((line) => line === '--' || IN_ONE_FILE.test(line)) && ASKS_FOR_NUMBERS.test(command);
  const items = isOneFile ? lines.map(hitInOneFile) : hitsInFiles(lines);
  // Line numbers show the gaps that `--` marks.
  const isNumbered = (item?: Hit | string): boolean => typeof item === 'object' && item.line !== '';
  const rows = items.filter((item, index) => item !== '--' || !isNumbered(items[index + 1]));
  const fileOf = (item?: Hit | string): string | null => (typeof item === 'object' ? item.file : null);
  const sections = sectionsOf(rows, (item, index) => fileOf(item) === null || fileOf(item) !== fileOf(rows[index - 1]));
  return sections.map((section) => (typeof section[0] === 'string' ? section[0] : (section as [Hit, ...Hit[]])));
}

function hitInOneFile(text: string): Hit | string {
  const [prefix, line = '', separator] = IN_ONE_FILE.exec(text) ?? [];
  return prefix ? { file: '', line, text: text.slice(prefix.length), isMatch: separator === ':' } : text;
}

function hitsInFiles(lines: string[]): (Hit | string)[] {
  const matches = lines.map(matchOf);
  const files = new Set(matches.map((match) => match?.file));
  return lines.map((line, index) => (line.includes('-') ? contextOf(line, files) : null) ?? matches[index] ?? line);
}

function matchOf(text: string): Hit | null {
  const [prefix = '', file = '', line = ''] = NUMBERED.exec(text) ?? UNNUMBERED.exec(text) ?? [];
  // Without this, the time in a log line would pass for a file and a line number.
  const isPath =
    /\.[a-zA-Z]\w{0,12}$/.test(file.slice(-14)) ||
    (/^[\w./@-]+$/.test(file) && /[a-z]$/i.test(file) && (line !== '' || file.includes('/')));
  return isPath ? { file, line, text: text.slice(prefix.length), isMatch: true } : null;
}

/** `file-12-text`. A name can hold `-12-` itself, so the file has to be one with a match. */
function contextOf(text: string, files: Set<string | undefined>): Hit | null {
  for (const { 0: separator, 1: line = '', index } of text.slice(0, 320).matchAll(/-(\d+)(?=-)/g)) {
    const file = text.slice(0, index);
    if (files.has(file)) return { file, line, text: text.slice(index + separator.length + 1), isMatch: false };
  }
  return null;
}

/** A minified line is shown around its first few matches. */
export function clipMinified(text: string, terms: string[]): string {
  if (text.length <= MINIFIED_LINE) return text;
  const lowered = text.toLowerCase();
  const pieces: string[] = [];
  let from = 0;
  while (pieces.length < MATCHES_PER_LINE) {
    const found = terms.map((term) => lowered.indexOf(term, from)).filter((index) => index >= 0);
    if (found.length === 0) break;
    const at = found.reduce((a, b) => Math.min(a, b));
    const start = Math.max(from, at - AROUND_MATCH);
    from = at + AROUND_MATCH * 2;
    pieces.push(`${start > 0 ? '…' : ''}${sliceWhole(text, start, from)}`);
  }
  const hasMore = terms.some((term) => lowered.includes(term, from));
  const shown = pieces.length > 0 ? pieces.join('') : sliceWhole(text, 0, AROUND_MATCH * 3);
  return `${shown} ${note(`from a line of ${text.length} characters${hasMore ? ' that has more matches' : ''}`)}`;
}

/** At most `width` characters of a line, around its first match. */
export function aroundMatch(text: string, terms: string[], width: number): string {
  if (text.length <= width) return text;
  const lowered = text.toLowerCase();
  const term = terms.find((candidate) => lowered.includes(candidate)) ?? '';
  const at = lowered.indexOf(term);
  const start = at + term.length <= width * 0.75 ? 0 : Math.min(at - Math.floor(width / 4), text.length - width);
  return `${start > 0 ? '…' : ''}${sliceWhole(text, start, start + width)}${start + width < text.length ? '…' : ''}`;
}
