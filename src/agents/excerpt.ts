// How much of a step's text is kept. A reader cuts roughly, which is cheap, and the store masks and then cuts exactly.
import { sliceWhole } from '../text/clip';

/** In characters. */
export const STEP_LIMITS = {
  /** Messages, plans, questions, answers, reports and commands: they stay whole up to here. */
  words: 200_000,
  diff: 20_000,
  output: 4000,
};

/** More than the longest secret that masking knows, so that one which reaches into an excerpt is seen whole. */
const MARGIN = 4096;
const GAP = '\n[…]\n';

/** Most of the room goes to the end, where a command says how it went. */
export function excerpt(text: string, limit: number): string {
  return text.length <= limit ? text : ends(text, Math.floor(limit / 4), Math.floor((limit * 3) / 4) - GAP.length);
}

/** All that masking needs to see of a text that will be cut to `limit`. */
export function roughExcerpt(text: string, limit: number): string {
  if (text.length <= limit + 2 * MARGIN + GAP.length) return text;
  const kept = ends(text, Math.floor(limit / 4) + MARGIN, Math.floor((limit * 3) / 4) + MARGIN - 1);
  // A copy, because a slice keeps the whole text in memory.
  return Buffer.from(kept).toString();
}

function ends(text: string, head: number, tail: number): string {
  return sliceWhole(text, 0, head) + GAP + sliceWhole(text, text.length - tail);
}

export const roughOutput = (text: string): string => roughExcerpt(text, STEP_LIMITS.output);
export const roughDiff = (text: string): string => roughExcerpt(text, STEP_LIMITS.diff);

/** A diff, without line numbers, in which all of `before` goes and all of `after` comes. */
export function replacementDiff(before: string, after: string): string {
  const marked = (sign: string, text: string): string =>
    text && `${roughDiff(text).replace(/\n$/, '').replace(/^/gm, sign)}\n`;
  return roughDiff(marked('-', before) + marked('+', after));
}
