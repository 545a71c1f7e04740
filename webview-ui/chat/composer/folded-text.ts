// A text box lays out all of its text at every key, so a huge paste stands in it as a short marker.

import { sliceWhole } from '../../../src/text/clip';
import { plural } from '../../../src/text/numbers';

export interface FoldedText {
  text: string;
  /** The text behind each marker. Entries outlive their marker, so that undo brings one back whole. */
  pastes: Record<string, string>;
}

export const FOLD_CHARACTERS = 20_000;
const VISIBLE_EDGE = 500;
const MARKER = /\[Pasted text \d+: [\d,]+ characters\]/g;

/** A marker for `pasted` that is in neither the box nor the pastes yet. */
export function markerFor(pasted: string, { text, pastes }: FoldedText): string {
  for (let number = Object.keys(pastes).length + 1; ; number++) {
    const marker = `[Pasted text ${number}: ${plural(pasted.length, 'character')}]`;
    if (!text.includes(marker) && !(marker in pastes)) return marker;
  }
}

/** Leaves both ends of a huge text in sight, because that is where people write their own words. */
export function fold(text: string): FoldedText {
  if (text.length <= FOLD_CHARACTERS) return { text, pastes: {} };
  const [start, end] = [sliceWhole(text, 0, VISIBLE_EDGE), sliceWhole(text, text.length - VISIBLE_EDGE)];
  const middle = text.slice(start.length, -end.length);
  const marker = markerFor(middle, { text, pastes: {} });
  return { text: start + marker + end, pastes: { [marker]: middle } };
}

export const unfold = ({ text, pastes }: FoldedText): string =>
  text.replace(MARKER, (marker) => pastes[marker] ?? marker);

/** The marker that a press of Backspace or Delete would bite into. */
export function markerBeside(
  { text, pastes }: FoldedText,
  caret: number,
  isBackward: boolean,
): [number, number] | null {
  const bitten = isBackward ? caret - 1 : caret;
  for (const { 0: marker, index } of text.matchAll(MARKER)) {
    if (marker in pastes && bitten >= index && bitten < index + marker.length) return [index, index + marker.length];
  }
  return null;
}

/**
 * A broken marker would be sent in place of its text. So an edit that deletes part of one deletes all of it, and what is
 * typed inside one goes behind it. Null for an edit that breaks none.
 */
export function withWholeMarkers({ text, pastes }: FoldedText, edited: string): { text: string; caret: number } | null {
  const lost = [...text.matchAll(MARKER)].filter(([marker]) => marker in pastes && !edited.includes(marker));
  if (lost.every(([marker]) => text.replace(marker, '') === edited)) return null;
  let [start, kept] = [0, 0];
  while (start < text.length && text[start] === edited[start]) start++;
  while (start + kept < Math.min(text.length, edited.length) && text.at(-1 - kept) === edited.at(-1 - kept)) kept++;
  const typed = edited.slice(start, edited.length - kept);
  let end = text.length - kept;
  const isInsertion = start === end;
  for (const { 0: marker, index } of lost) {
    end = Math.max(end, index + marker.length);
    start = isInsertion ? end : Math.min(start, index);
  }
  const mended = text.slice(0, start) + typed + text.slice(end);
  return mended === edited ? null : { text: mended, caret: start + typed.length };
}
