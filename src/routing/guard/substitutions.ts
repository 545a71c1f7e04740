// Whether a number, a name or a word has turned into another.
import type { Comparison, Reading } from './comparison';
import { OPPOSITES, REVERSIBLE } from './lexicon';
import { isRestriction, subjectsOf } from './statements';
import { keyOf, keysOf, type Term } from './terms';

const OPPOSED_KEYS = OPPOSITES.map((sides) => sides.map((side) => new Set(side.map(keyOf))));
const REVERSIBLE_KEYS = keysOf(REVERSIBLE);
const SPELLED: Record<string, RegExp> = { 1: /^(?:one|once|single)$/, 2: /^(?:twice|both)$/ };

export function changedNumber({ typed, rewrite, remembered }: Comparison): string | null {
  const numbers = ({ terms }: Reading) => terms.filter(({ kind }) => kind === 'number');
  const isSpelledOut = ({ key }: Term, other: Reading) => other.terms.some(({ word }) => SPELLED[key]?.test(word));
  const stated = new Set(numbers(rewrite).map(({ key, unit }) => `${key} ${unit}`));
  // In "it is 80px, make it 64" the unit carries over.
  const units = numbers(typed).map(({ unit }) => unit);
  const isStated = ({ key, unit }: Term) => (unit ? [unit] : units).some((each) => stated.has(`${key} ${each}`));
  const lost = numbers(typed).find((term) => !isStated(term) && !isSpelledOut(term, rewrite));
  if (lost) return `The rewrite lost or changed the number ${lost.word}.`;
  const added = numbers(rewrite).find(
    (term) => !typed.keys.has(term.key) && !remembered.has(term.key) && !isSpelledOut(term, typed),
  );
  return added ? `The rewrite added the number ${added.word}.` : null;
}

/** "The orders table" names a thing, so its ending may not change as an ordinary word's may. */
export function changedName({ typed, rewrite }: Comparison): string | null {
  const written = new Set(rewrite.terms.map(({ word }) => word));
  const name = typed.terms.find((term, index) => {
    const isName =
      /\w [A-Z]/.test(typed.text.slice(Math.max(0, term.at - 2), term.at + 1)) ||
      /^(?:table|column|branch|folder|directory)$/.test(typed.terms[index + 1]?.word ?? '');
    const otherNumber = term.word.endsWith('s') ? term.word.slice(0, -1) : `${term.word}s`;
    return term.kind === 'word' && isName && !written.has(term.word) && written.has(otherNumber);
  });
  return name ? `The rewrite changed the name "${name.word}".` : null;
}

export function opposite(comparison: Comparison): string | null {
  const { typed, rewrite } = comparison;
  // "Don't remove" and "keep" are one wish, and restrictions have been compared already.
  const asserted = ({ statements }: Reading) =>
    statements.flatMap((each) => (isRestriction(each) ? subjectsOf(each) : each.terms));
  const [before, after] = [asserted(typed), asserted(rewrite)];
  const on = (side: Set<string>, terms: Term[]) => terms.find(({ key }) => side.has(key));
  for (const sides of OPPOSED_KEYS) {
    const [gone] = sides.flatMap((side) => (on(side, rewrite.terms) ? [] : (on(side, before) ?? [])));
    const [come] = sides.flatMap((side) => (on(side, typed.terms) ? [] : (on(side, after) ?? [])));
    if (gone && come && !isCure(gone, come, comparison))
      return `The rewrite turned "${gone.word}" into "${come.word}".`;
  }
  return null;
}

/** "The menu stays open" rightly becomes "make the menu close". */
export function isCure(fault: Term, cure: Term, { typed, rewrite }: Comparison): boolean {
  if (!REVERSIBLE_KEYS.has(cure.key)) return false;
  const isOpposite = OPPOSED_KEYS.some((sides) => {
    const [was, now] = [fault, cure].map(({ key }) => sides.find((side) => side.has(key)));
    return was && now && was !== now;
  });
  return (
    isOpposite &&
    typed.stancesOf(fault.key).every((stance) => stance === 'told' || stance === 'faulty') &&
    rewrite.stancesOf(cure.key).includes('wanted')
  );
}
