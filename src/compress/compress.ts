import { type Purpose, requestOf } from './command/request';
import { buildProgress } from './families/build-progress';
import { coverage } from './families/coverage';
import { diagnostics } from './families/diagnostics/diagnostics';
import { excerpts } from './families/excerpts';
import { failures } from './families/failures';
import { gitDiff } from './families/git-diff';
import { gitLog } from './families/git-log';
import { gitStatus } from './families/git-status';
import { goTest } from './families/go-test';
import { layout } from './families/layout';
import { listing } from './families/listing';
import { logs } from './families/logs/logs';
import { passingTests } from './families/passing-tests';
import { pytest } from './families/pytest';
import { redrawn } from './families/redrawn';
import { search } from './families/search/search';
import { stackTraces } from './families/stack-traces';
import { tap } from './families/tap';
import type { Family, Job } from './family';
import { countOf, note, sectionsOf, soundsLikeTrouble } from './lines';
import { underPrefixes } from './prefixes';
import { shareRoom } from './room';
import { isAgentCut, settleRedraws, splitLines, withoutEscapes } from './terminal';

export const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const SHORT_BYTES = 2_000;
/** Each further family costs the hook a pattern to compile, and could save only a line or two. */
const SHORT_ENOUGH = 1_000;
const SMALL_DIFF_BYTES = 6_000;
const MIN_SAVING = 0.15;
/** The smaller of the agents' windows. */
const DEFAULT_MAX_BYTES = 9_500;
/** Set aside for the closing note. */
const NOTES_BYTES = 250;

export interface CompressInput {
  command: string;
  output: string;
  exitCode: number | null;
  /** What the agent will show. Searches, listings and logs give way to it. Errors do not, so the text can be larger. */
  maxBytes?: number;
}

export interface Compressed {
  text: string;
  changed: boolean;
  /** The family that saved the most, or null if nothing changed. */
  family: string | null;
  /** `shortened`, or why the output is untouched. docs/contributing/compression.md lists the names. */
  reason: string;
}

/** In order of work: runners first, then what their failures are made of, then whatever still repeats. */
const RUN_FAMILIES = [
  redrawn,
  pytest,
  tap,
  goTest,
  passingTests,
  coverage,
  diagnostics,
  buildProgress,
  excerpts,
  stackTraces,
  failures,
  logs,
  layout,
];

/** A search hit or a changed line can look like anything, so these outputs meet only their own families. */
const FAMILIES: Partial<Record<Purpose, Family[]>> = {
  run: RUN_FAMILIES,
  search: [search],
  history: [gitLog, gitDiff],
  listing: [gitStatus, listing],
};

const DIFF = /^diff --(?:git|cc) /m;
const DATA_START = /^\s*(?:\{\s*["}]|\[\s*[[{"]|\[\r?\n|<\?xml|<!doctype)/i;

/** Shortens a command's output by rules alone. It never throws, and never returns more than it was given. */
export function compress(input: CompressInput): Compressed {
  try {
    return attempt(input);
  } catch (error) {
    return untouched(input.output, `internal-error: ${error}`);
  }
}

function untouched(text: string, reason: string): Compressed {
  return { text, changed: false, family: null, reason };
}

function isStructured(text: string): boolean {
  return DATA_START.test(text) && /[\]}>]/.test(text.trimEnd().slice(-1));
}

function attempt({ command, output, exitCode, maxBytes = DEFAULT_MAX_BYTES }: CompressInput): Compressed {
  const size = Buffer.byteLength(output);
  if (size > MAX_OUTPUT_BYTES) return untouched(output, 'too-large');
  if (size < SHORT_BYTES) return untouched(output, 'short');
  const { purpose, searchTerms } = requestOf(command);
  if (!FAMILIES[purpose]) return untouched(output, purpose);
  if (output.includes('\0')) return untouched(output, 'binary');
  const plain = withoutEscapes(output);
  if (isStructured(plain)) return untouched(output, 'structured-data');
  const hasDiff = DIFF.test(plain);
  if (hasDiff && size < SMALL_DIFF_BYTES) return untouched(output, 'small-diff');

  // In a diff, a carriage return may be the very change.
  const source = hasDiff ? plain : plain.replaceAll('\r\n', '\n');
  const lines = splitLines(source);
  if (!lines) return untouched(output, 'too-many-lines');

  const call = { command, searchTerms, room: size <= maxBytes ? maxBytes : maxBytes - NOTES_BYTES };
  const { text, family } = shorten(source, lines, hasDiff ? 'history' : purpose, call);
  const bytes = Buffer.byteLength(text);
  const nowFits = size > maxBytes && bytes <= maxBytes;
  if (!nowFits && bytes > size * (1 - MIN_SAVING)) {
    return untouched(output, family === null ? 'unrecognised' : 'barely-shrinks');
  }
  const hidesFailure = purpose === 'run' && Boolean(exitCode) && !soundsLikeTrouble(text) && soundsLikeTrouble(plain);
  if (hidesFailure) return untouched(output, 'unsure');
  return { text, changed: true, family: family ?? 'terminal', reason: 'shortened' };
}

function shorten(
  text: string,
  original: string[],
  purpose: Purpose,
  call: Omit<Job, 'leaveOut'>,
): Pick<Compressed, 'text' | 'family'> {
  const leftOut = new Map<string, number>();
  const job: Job = {
    ...call,
    leaveOut(what, count) {
      if (count > 0) leftOut.set(what, (leftOut.get(what) ?? 0) + count);
    },
  };
  const savings = new Map<string, number>();
  const shortenPart = (part: string[], room: number): string[] => {
    const partText = part.join('\n');
    const isData = isStructured(partText) || DIFF.test(partText);
    return isData ? part : applyFamilies(partText, part, purpose, { ...job, room }, savings);
  };
  const seenThrough = purpose === 'run' ? underPrefixes(original, job.room, shortenPart) : null;
  const lines = seenThrough ?? applyFamilies(text, original, purpose, job, savings);

  const [[family] = [seenThrough && 'prefixes']] = [...savings].sort(([, a], [, b]) => b - a);
  const omissions = [...leftOut].map(([what, count]) => `${countOf(count, 'line')} of ${what}`);
  if (omissions.length > 0) lines.push(note(`left out: ${omissions.join(', ')}`));
  return { text: `${lines.join('\n')}\n`, family };
}

/** Adds what each family saved to `savings`. */
function applyFamilies(
  text: string,
  original: string[],
  purpose: Purpose,
  job: Job,
  savings: Map<string, number>,
): string[] {
  let lines = original;
  let length = lengthOf(lines);
  function take(name: string, shorter: string[]): void {
    const saved = length - lengthOf(shorter);
    if (saved > 0) savings.set(name, (savings.get(name) ?? 0) + saved);
    lines = shorter;
    length -= saved;
  }

  if (purpose === 'run' && text.includes('\r')) take('progress', settleRedraws(lines, job));
  const wasCut = isAgentCut(text);
  let searched = text;
  for (const family of FAMILIES[purpose] ?? []) {
    if (length < SHORT_ENOUGH) break;
    // Looking for signs is much of the work on a flood, so it is done on what is left.
    if (length < searched.length / 2) searched = lines.join('\n');
    if (!family.sign.test(searched)) continue;
    take(family.name, wasCut ? shortenAroundCuts(family, lines, job) : family.shorten(lines, job));
  }
  return lines;
}

function lengthOf(lines: string[]): number {
  return lines.reduce((sum, line) => sum + line.length + 1, 0);
}

/** No family sees the line with the cut, or reads the two sides of it as one piece. */
function shortenAroundCuts(family: Family, lines: string[], job: Job): string[] {
  const parts = sectionsOf(lines, (line, index) => isAgentCut(line) || isAgentCut(lines[index - 1]));
  return shareRoom(parts, job.room, (part, room) =>
    isAgentCut(part[0]) ? part : family.shorten(part, { ...job, room }),
  ).flat();
}
