// The rules know English, and leave other languages alone.
import { wordsIn } from '../../text/words';
import { GRAMMAR } from './vocabulary';

const SHARED_WITH_OTHERS = /^(?:a|no|do|in|me|on|as|so|was|also|i|to|is|of|her|am|an|per|u|w)$/;
/** A few words may well have none of grammar: "dark mode pls". */
const FEW_WORDS = 5;

export function isEnglish(prose: string): boolean {
  const words = wordsIn(prose);
  const english = words.filter((word) => GRAMMAR.has(word) && !SHARED_WITH_OTHERS.test(word)).length;
  const foreign = words.filter((word) => /[^a-z\d]/.test(word)).length;
  return english > foreign || (foreign === 0 && (words.length <= FEW_WORDS || words.includes('to')));
}
