// Finds words that the prompt forbids and the brief asks for, or the other way round.
import { withoutLeadIn } from '../../text/clauses';
import { oneLine } from '../../text/clip';
import { anyOf } from '../../text/cues';
import { findPasted, overwrite } from '../../text/pasted';
import { wordsIn } from '../../text/words';
import { GRAMMAR } from '../offline/vocabulary';

const PHRASE_END = /[.!?;:,](?=\s|$)|[\n。，；！？]|(?<=[^ -~]),|\s[-–—]\s|\s(?:and|but|so|because|then)\s/i;
const WITHOUT = anyOf('without sin sem sans ohne senza bez без');
/** "Don't", "never" and "no" forbid only where they open a phrase: "the tests don't pass" is a report. */
const FORBIDS = new RegExp(
  `(?:^(?:do not|don'?t|never|avoid|no(?: need to)?|not(?! just| only)|não|nunca|non|не)|(?:^| )(?:${WITHOUT}|(?:must|should)(?: not|n'?t| never))) |不要|不能|禁止`,
  'iu',
);
const NEGATES = new RegExp(
  `(?<![\\p{L}])${anyOf(`
    not no never nor neither none nothing cannot \\p{L}+n't (?:do|does|should|must|ca|wo)nt avoid\\p{L}* refrain prevent\\p{L}* instead_of rather_than except excluding
    não nunca ni non ne pas nicht kein\\p{L}* nie не evit\\p{L}+ évit\\p{L}+ ${WITHOUT}
  `)}(?![\\p{L}])|[不别勿禁]`,
  'iu',
);
/** These turn a negation round: "don't forget to", "do not hesitate to". */
const DOUBLE_NEGATIVE = /\b(?:do not|don'?t|never|without) (?:hesitat|forget|fail(?:ing)? to|neglect|be afraid)\w*/gi;
const LEAVES_ALONE =
  /\b(?:un(?:changed|touched|modified)|alone|intact|as[- ]is|off[- ]limits|forbidden|out of scope)\b/i;
/** The verb and the start of its object say what is forbidden. */
const TELLING_WORDS = 2;

export function reversedIn(typed: string, brief: string): string | null {
  const [asked, restated] = [phrasesOf(typed), phrasesOf(brief)];
  const undone = prohibitionAffirmed(asked, restated, 1);
  if (undone) return `The brief restated "${oneLine(undone, 80)}" without its negation.`;
  // A brief is asked to say what must be preserved, so one word in common with the task is no contradiction.
  const added = prohibitionAffirmed(restated, asked, TELLING_WORDS);
  return added ? `The brief said "${oneLine(added, 80)}", against your prompt.` : null;
}

/** What a text forbids in one place and asks for in another, the other text may ask for too. */
function prohibitionAffirmed(phrases: string[], others: string[], fewestWords: number): string | undefined {
  return phrases.find((phrase) => {
    const forbidden = forbiddenIn(phrase);
    const affirms = (other: string): boolean => isAffirmed(forbidden, other);
    return forbidden.length >= fewestWords && others.some(affirms) && !phrases.some(affirms);
  });
}

function phrasesOf(text: string): string[] {
  const prose = overwrite(text, findPasted(text), '\n').replaceAll('’', "'");
  return prose.split(PHRASE_END).map((phrase) =>
    phrase
      .replace(/^[\s*•(-]+/, '')
      .replace(DOUBLE_NEGATIVE, '')
      .trim(),
  );
}

function forbiddenIn(phrase: string): string[] {
  const plain = withoutLeadIn(phrase);
  const negation = FORBIDS.exec(plain);
  return negation ? keysOf(plain.slice(negation.index + negation[0].length)).slice(0, TELLING_WORDS) : [];
}

/** Whether the phrase has these words together and in order, with no negation before them. */
function isAffirmed(words: string[], phrase: string): boolean {
  const affirmed = phrase.slice(0, NEGATES.exec(phrase)?.index);
  // In "errors must not be cached" and "ändere das nicht", the negation follows what it is about.
  const isNegatedAfter = affirmed !== phrase && /(?:\b(?:must|should|may|will|is|are|does) |^)$/i.test(affirmed);
  if (isNegatedAfter || LEAVES_ALONE.test(phrase) || (/^(?:keep|leave|preserve)\b/i.test(phrase) && words.length === 1))
    return false;
  return ` ${keysOf(affirmed).join(' ')} `.includes(` ${words.join(' ')} `);
}

/** The first letters of each word that says something, so that "changing" meets "change". */
function keysOf(text: string): string[] {
  const words = wordsIn(text.replace(/\p{Script=Han}/gu, ' $& ')).filter((word) => !GRAMMAR.has(word));
  return words.map((word) => word.replace(/(?<=...)(?:ing|e[ds]?|s)$/, '').slice(0, 5));
}
