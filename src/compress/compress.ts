import { type Purpose, requestOf } from './command';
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
import { search } from './families/search';
import { stackTraces } from './families/stack-traces';
import { tap } from './families/tap';
import type { Family, Job } from './family';
import { countOf, note, sectionsOf, soundsLikeTrouble } from './lines';
import { isAgentCut, settleRedraws, splitLines, withoutEscapes } from './terminal';

export const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const SHORT_BYTES = 2_000;
/** Each further family costs the hook a pattern to compile, and could save only a line or two. */
const SHORT_ENOUGH = 1_000;
const SMALL_DIFF_BYTES = 6_000;
const MIN_SAVING = 0.15;
/** The smaller of the agents' windows. */
const DEFAULT_MAX_BYTES = 9_500;
/** Set aside for the closing note and the caller's notice. */
const NOTES_BYTES = 500;

export interface CompressInput {
  command: string;
  output: string;
  exitCode: number | null;
  /** What the agent will show. Facts are never cut to meet it, so the text can be larger. */
  maxBytes?: number;
}

export interface Compressed {
  text: string;
  changed: boolean;
  /** The family that saved the most, or null if nothing changed. */
  family: string | null;
  /** `shortened`, or why the output is untouched. docs/compression.md lists the names. */
  reason: string;
}

/** In order of work: runners first, then what their failures are made of, then whatever still repeats. */
const RUN_FAMILIES = [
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

function attempt({ command, output, exitCode, maxBytes = DEFAULT_MAX_BYTES }: CompressInput): Compressed {
  const size = Buffer.byteLength(output);
  if (size > MAX_OUTPUT_BYTES) return untouched(output, 'too-large');
  if (size < SHORT_BYTES) return untouched(output, 'short');
  const { purpose, searchTerms } = requestOf(command);
  if (!FAMILIES[purpose]) return untouched(output, purpose);
  if (output.includes('\0')) return untouched(output, 'binary');
  const plain = withoutEscapes(output);
  if (DATA_START.test(plain) && /[\]}>]/.test(plain.trimEnd().slice(-1))) return untouched(output, 'structured-data');
  const hasDiff = DIFF.test(plain);
  if (hasDiff && size < SMALL_DIFF_BYTES) return untouched(output, 'small-diff');

  // In a diff, a carriage return may be the very change.
  const source = hasDiff ? plain : plain.replaceAll('\r\n', '\n');
  const lines = splitLines(source);
  if (!lines) return untouched(output, 'too-many-lines');

  const call = { command, searchTerms, room: maxBytes - NOTES_BYTES };
  const { text, family } = shorten(source, lines, hasDiff ? 'history' : purpose, call);
  if (Buffer.byteLength(text) > size * (1 - MIN_SAVING)) {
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
  let lines = purpose === 'run' && text.includes('\r') ? settleRedraws(original, job) : original;

  const wasCut = isAgentCut(text);
  let searched = text;
  let length = lengthOf(lines);
  let best = { family: leftOut.size > 0 ? 'progress' : null, saved: Math.max(0, text.length - length) };
  for (const family of FAMILIES[purpose] ?? []) {
    if (length < SHORT_ENOUGH) break;
    // Looking for signs is much of the work on a flood, so it is done on what is left.
    if (length < searched.length / 2) searched = lines.join('\n');
    if (!family.sign.test(searched)) continue;
    lines = wasCut ? shortenAroundCuts(family, lines, job) : family.shorten(lines, job);
    const saved = length - lengthOf(lines);
    if (saved > best.saved) best = { family: family.name, saved };
    length -= saved;
  }

  const omissions = [...leftOut].map(([what, count]) => `${countOf(count, 'line')} of ${what}`);
  if (omissions.length > 0) lines.push(note(`left out: ${omissions.join(', ')}`));
  return { text: `${lines.join('\n')}\n`, family: best.family };
}

function lengthOf(lines: string[]): number {
  return lines.reduce((sum, line) => sum + line.length + 1, 0);
}

/** No family sees the line with the cut, or reads the two sides of it as one piece. */
function shortenAroundCuts(family: Family, lines: string[], job: Job): string[] {
  const parts = sectionsOf(lines, (line, index) => isAgentCut(line) || isAgentCut(lines[index - 1]));
  return parts.flatMap((part) => (isAgentCut(part[0]) ? part : family.shorten(part, job)));
}
