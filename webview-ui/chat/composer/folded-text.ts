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
