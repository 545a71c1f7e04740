import { sliceWhole } from '../../text/clip';
import type { Family, Job } from '../family';
import { bytesOf, groupBy, indentOf, isBlank, note, sectionsOf } from '../lines';
import { listByFolder, listPaths } from '../paths';

/** Up to this many matches all keep their text, whatever the room. */
const ALWAYS_IN_FULL = 200;
const MINIFIED_LINE = 1_000;
const AROUND_MATCH = 80;
const MATCHES_PER_LINE = 3;

const NUMBERED = /^((?:[A-Za-z]:)?[^\s:][^:]{0,300}):(\d+):/;
const UNNUMBERED = /^([^\s:]{1,300}):/;

interface Hit {
  file: string;
  /** Empty when the search printed no line numbers. */
  line: string;
  text: string;
  isMatch: boolean;
}

/** grep, ripgrep and their like. */
export const search: Family = {
  name: 'search',
  sign: /^/,
  shorten(lines, job) {
    const files = new Set(lines.map((line) => matchOf(line)?.file));
    const items = lines.map((line) => contextOf(line, files) ?? matchOf(line) ?? line);
    const matches = items.filter((item) => typeof item !== 'string').filter(({ isMatch }) => isMatch);
    const others = items.filter((item) => typeof item === 'string');
    const isFlood = matches.length > ALWAYS_IN_FULL;
    // Grouping saves too little for more matches than this to fit.
    const inFull = isFlood && matches.length > job.room / 4 ? null : listInFull(items, job);
    if (inFull && (!isFlood || bytesOf(inFull) <= job.room)) return inFull;
    const messages = others.filter((line) => line !== '--').map((line) => clip(line, job.searchTerms));
    return listPlaces(matches, job.room - bytesOf(messages)).concat(messages);
  },
};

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

function listInFull(items: (Hit | string)[], job: Job): string[] {
  const result: string[] = [];
  const isNumbered = (item?: Hit | string): boolean => typeof item === 'object' && item.line !== '';
  // Line numbers show the gaps that `--` marks.
  const rows = items.filter((item, index) => item !== '--' || !isNumbered(items[index + 1]));
  const fileOf = (item?: Hit | string): string | null => (typeof item === 'object' ? item.file : null);
  for (const section of sectionsOf(rows, (item, index) => fileOf(item) !== fileOf(rows[index - 1]))) {
    const hits = section.filter((item) => typeof item !== 'string');
    const [first] = hits;
    if (!first) {
      for (const line of section) result.push(clip(String(line), job.searchTerms));
      continue;
    }
    // Indentation means something only between neighbouring lines.
    const hasContext = hits.some(({ isMatch }) => !isMatch);
    const margin = hits.reduce((least, { text }) => (isBlank(text) ? least : Math.min(least, indentOf(text))), 1e9);
    if (hits.length > 1) result.push(first.file);
    for (const { file, line, text, isMatch } of hits) {
      const body = clip(hasContext ? text.slice(margin) : text.trimStart(), job.searchTerms);
      const place = line === '' ? '' : `${line}${isMatch ? ':' : '-'}`;
      result.push(`${hits.length > 1 ? '' : `${file}:`}${place} ${body}`);
    }
  }
  return result;
}

function listPlaces(matches: Hit[], room: number): string[] {
  const byFile = [...groupBy(matches, ({ file }) => file)];
  const entries = byFile.map(([path, hits]) => ({
    path,
    suffix: hits[0].line === '' ? ` (${hits.length})` : `:${hits.map(({ line }) => line).join(',')}`,
  }));
  const advice = `of ${matches.length} matching lines; narrow the search to see them`;
  const places = listByFolder(entries);
  if (bytesOf(places) <= room) return places.concat(note(`no room for the text ${advice}`));
  const files = byFile.map(([file]) => file);
  return listPaths(files, room).concat(note(`no room for the text and numbers ${advice}`));
}

/** A minified line is shown around its first few matches. */
function clip(text: string, terms: string[]): string {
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
