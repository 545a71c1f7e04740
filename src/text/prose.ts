// The one reading of a prompt, which the offline rules, the guard and the finding of constraints all start from.
import { type Clause, clausesOf } from './clauses';
import { findPasted, ownWords, type Pasted } from './pasted';

export interface Prose {
  pasted: Pasted[];
  /** The user's own words at their positions in the text: pastes are blank lines, and quotations `_`s. */
  words: string;
  clauses: Clause[];
}

export function readProse(text: string): Prose {
  const pasted = findPasted(text);
  const words = ownWords(text, pasted);
  return { pasted, words, clauses: clausesOf(words) };
}
