// Finds words that the prompt forbids and the brief asks for, or the other way round.
import { withoutLeadIn } from '../../text/clauses';
import { oneLine } from '../../text/clip';
import { anyOf } from '../../text/cues';
import { readProse } from '../../text/prose';
import { wordsIn } from '../../text/words';
import { GRAMMAR } from '../offline/vocabulary';

/** These forbid only where they open a clause: "the tests don't pass" is a report. */
const NOT = anyOf("do_not don'?t never avoid no(?:_need_to)? not(?!_just|_only) não nunca non не");
const WITHOUT = anyOf("without sin sem sans ohne senza bez без (?:must|should)(?:_not|n'?t|_never)");
const FORBIDS = new RegExp(`(?:^${NOT}|(?:^| )${WITHOUT}) |不要|不能|禁止`, 'iu');
/** These forbid nothing, but a clause that has one does not ask for its words either. */
const HOLDS_BACK = anyOf(
  "\\p{L}+n't nor cannot instead_of rather_than exc(?:ept|luding) un(?:changed|touched) alone as[-_]is pas nicht kein\\p{L}* nie",
);
const NEGATED = new RegExp(`(?<!\\p{L})(?:${NOT}|${WITHOUT}|${HOLDS_BACK})(?!\\p{L})|[不别勿禁]`, 'iu');
const DOUBLE_NEGATIVE = /\b(?:do not|don'?t|never|without) (?:hesitat|forget|neglect)\w*/gi;
/** The verb and the start of its object say what is forbidden. */
const TELLING_WORDS = 2;

export function reversedIn(typed: string, brief: string): string | null {
  const [asked, restated] = [clausesIn(typed), clausesIn(brief)];
  const undone = prohibitionAffirmed(asked, restated, 1);
  if (undone) return `The brief restated "${oneLine(undone, 80)}" without its negation.`;
  // A brief is asked to say what must be preserved, so one word in common with the task is no contradiction.
  const added = prohibitionAffirmed(restated, asked, TELLING_WORDS);
  return added ? `The brief said "${oneLine(added, 80)}", against your prompt.` : null;
}

/** With their quotations, which often are what is forbidden. */
const clausesIn = (text: string): string[] =>
  readProse(text).clauses.map(({ start, end }) =>
    withoutLeadIn(text.slice(start, end).replaceAll('’', "'").replace(DOUBLE_NEGATIVE, '')),
  );

/** What a text forbids in one place and asks for in another, the other text may ask for too. */
function prohibitionAffirmed(clauses: string[], others: string[], fewestWords: number): string | undefined {
  return clauses.find((clause) => {
    const forbidden = keysOf(clause.split(FORBIDS)[1] ?? '').slice(0, TELLING_WORDS);
    const affirms = (other: string): boolean =>
      !NEGATED.test(other) && ` ${keysOf(other).join(' ')} `.includes(` ${forbidden.join(' ')} `);
    return forbidden.length >= fewestWords && others.some(affirms) && !clauses.some(affirms);
  });
}

/** The first letters of each word that says something, so that "changing" meets "change". */
function keysOf(text: string): string[] {
  const words = wordsIn(text.replace(/\p{Script=Han}/gu, ' $& ')).filter((word) => !GRAMMAR.has(word));
  return words.map((word) => word.replace(/(?<=...)(?:ing|e[ds]?|s)$/, '').slice(0, 5));
}
