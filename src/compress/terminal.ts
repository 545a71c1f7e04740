import type { Job } from './family';
import { append, isBlank, note, soundsLikeTrouble } from './lines';

// biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences are made of control characters
const ESCAPES = /\x1b(?:\[[0-?]{0,40}[ -/]{0,4}[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|\([AB0])/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: as above
const CURSOR_TO_LINE_START = /\x1b\[[01]?G/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: as above
const CLEAR_SCREEN = /\x1b(?:c|\[2J|\[(?:[01];[01])?H\x1b\[0?J)/g;
/** A longer run of one line is counted while splitting, so that millions of them take no memory. */
const MAX_IDENTICAL_LINES = 200;
const MANY_LINES = 200_000;
const SHORT_LINE = 16;
const MAX_SCREEN_LINE = 250;

/** A cleared screen becomes a form feed, and a move to the line's start a carriage return. */
export function withoutEscapes(output: string): string {
  if (!output.includes('\x1b')) return output;
  return output.replace(CLEAR_SCREEN, '\f').replace(CURSOR_TO_LINE_START, '\r').replace(ESCAPES, '');
}

/** Whether the agent has already cut something out here, as in Codex's `…120 tokens truncated…`. */
export function isAgentCut(text = ''): boolean {
  return text.includes(' truncated') && /\d (?:tokens|chars|characters|lines|bytes) truncated/.test(text);
}

/** Null for a great many very short lines: they are data, and cost far more time and memory than their size suggests. */
export function splitLines(text: string): string[] | null {
  const limit = Math.max(MANY_LINES, text.length / SHORT_LINE);
  const lines: string[] = [];
  for (let start = 0; start < text.length; ) {
    const found = text.indexOf('\n', start);
    const end = found < 0 ? text.length : found;
    const line = text.slice(start, end);
    if (lines.push(line) > limit) return null;
    start = end + 1;
    if (lines.length > MAX_IDENTICAL_LINES && line === lines[lines.length - 2] && endsInRunOf(lines, line)) {
      const repeats = countRepeats(text, `${line}\n`, start);
      if (repeats > 0) lines.push(note(`the line above ${repeats} more times`));
      start += repeats * (line.length + 1);
    }
  }
  return lines;
}

function endsInRunOf(lines: string[], line: string): boolean {
  return lines.length % MAX_IDENTICAL_LINES === 0 && lines.slice(-MAX_IDENTICAL_LINES).every((other) => other === line);
}

function countRepeats(text: string, piece: string, start: number): number {
  let repeats = 0;
  for (const times of [1024, 1]) {
    if (piece.length * times > text.length - start) continue;
    const stride = piece.repeat(times);
    while (text.startsWith(stride, start + repeats * piece.length)) repeats += times;
  }
  return repeats;
}

/** A carriage return redraws a line. Each bar keeps its last state; a message that was drawn over is kept too. */
export function settleRedraws(lines: string[], job: Job): string[] {
  const settled: string[] = [];
  for (const line of lines) {
    if (!line.includes('\r')) {
      settled.push(line);
      continue;
    }
    const states = (line.match(/[^\r]+/g) ?? []).filter((state) => !isBlank(state));
    const kept = states.filter((state, index) => !isRedrawnAs(state, states[index + 1]));
    job.leaveOut('progress', states.length - kept.length);
    append(settled, kept.length > 0 ? kept : ['']);
  }
  return settled;
}

function isRedrawnAs(state: string, next: string | undefined): boolean {
  if (next === undefined || isAgentCut(state)) return false;
  const isExtended = state.length <= MAX_SCREEN_LINE && next.includes(state.trim());
  return state === next || isExtended || (labelOf(state) === labelOf(next) && !soundsLikeTrouble(state));
}

/** The words before a line's counter or bar. Without one, everything but its figures and spinner. */
function labelOf(state: string): string {
  const counter = state.search(/\d ?[%/]|\d of \d|\d[.\d]{0,4} ?[kKMG]i?B|[█▏━#=]{2}/);
  if (counter < 0) return state.replace(/\d[\d.]*[kMG]?|[⠀-⣿|/\\: -]/g, '');
  return state.slice(0, counter).replace(/[^a-zA-Z]+/g, '');
}
