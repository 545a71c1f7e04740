// Whether each word that matters came through, and none was added.
import type { Comparison, Reading } from './comparison';
import { EXTRAS, OPPOSITES } from './lexicon';
import { isRestriction, type Statement, subjectsOf } from './stance';
import { isTool, keyOf, keysOf, type Term } from './terms';

const EXTRA_KEYS = keysOf(EXTRAS);
const DIRECTION_KEYS = keysOf('increase decrease');
const OPPOSED_KEYS = OPPOSITES.map((sides) => sides.map((side) => new Set(side.map(keyOf))));
const SPELLED: Record<string, RegExp> = { 1: /^(?:one|once|single)$/, 2: /^(?:twice|both)$/ };

export function changedNumber({ typed, rewrite, remembered }: Comparison): string | null {
  const numbers = ({ terms }: Reading) => terms.filter(({ kind }) => kind === 'number');
  const isSpelledOut = ({ key }: Term, other: Reading) => other.terms.some(({ word }) => SPELLED[key]?.test(word));
  const stated = new Set(numbers(rewrite).map(({ key, unit }) => `${key} ${unit}`));
  const lost = numbers(typed).find((term) => !stated.has(`${term.key} ${term.unit}`) && !isSpelledOut(term, rewrite));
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

export function opposite({ typed, rewrite }: Comparison): string | null {
  // "Don't remove" and "keep" are one wish, and restrictions have been compared already.
  const asserted = ({ statements }: Reading) =>
    statements.flatMap((each) => (isRestriction(each) ? subjectsOf(each) : each.terms));
  const [before, after] = [asserted(typed), asserted(rewrite)];
  const on = (side: Set<string>, terms: Term[]) => terms.find(({ key }) => side.has(key));
  for (const sides of OPPOSED_KEYS) {
    const [gone] = sides.flatMap((side) => (on(side, rewrite.terms) ? [] : (on(side, before) ?? [])));
    const [come] = sides.flatMap((side) => (on(side, typed.terms) ? [] : (on(side, after) ?? [])));
    // "The list is hidden" rightly becomes "show the list".
    const isCure =
      gone &&
      come &&
      !typed.stancesOf(gone.key).includes('wanted') &&
      rewrite.stancesOf(come.key).includes('wanted') &&
      come.kind === 'filler';
    if (gone && come && !isCure) return `The rewrite turned "${gone.word}" into "${come.word}".`;
  }
  return null;
}

export function droppedOrInvented({ typed, rewrite, remembered, guarded }: Comparison): string | null {
  const isDropped = (term: Term) =>
    term.kind === 'word' && !rewrite.keys.has(term.key) && !isSaidByThen(term, typed, rewrite);
  const isRemembered = ({ key }: Term) =>
    remembered.has(key) && !(guarded.has(key) && rewrite.stancesOf(key).includes('wanted'));
  const isNew = (term: Term) => term.kind === 'word' && !typed.keys.has(term.key) && !isRemembered(term);
  const dropped = typed.statements.flatMap(subjectsOf).filter(isDropped);
  const added = rewrite.statements.flatMap(subjectsOf).filter(isNew);

  const invention =
    rewrite.statements.map((each) => inventionIn(each, isNew, dropped.length)).find(Boolean) ??
    added[dropped.length + 2];
  if (invention) return `The rewrite added "${invention.word}", which you did not ask for.`;
  const loss =
    typed.statements.map((each) => lossIn(each, isDropped, added.length)).find(Boolean) ?? dropped[added.length + 2];
  if (loss) return `The rewrite left out "${loss.word}".`;

  const last = typed.terms.findLast(({ kind }) => kind !== 'filler');
  if (last && dropped.includes(last) && /\w$/.test(rewrite.text)) return 'The rewrite was cut off.';

  for (const term of dropped) {
    const was = neighboursOf(term, typed);
    const substitute = added.find((other) => neighboursOf(other, rewrite).every((key, side) => key === was[side]));
    if (substitute) return `The rewrite turned "${term.word}" into "${substitute.word}".`;
  }
  return null;
}

/** "A after B" is said again by "B, then A", and "A before B" by "A, then B". */
function isSaidByThen(term: Term, typed: Reading, rewrite: Reading): boolean {
  const then = rewrite.terms.find(({ word }) => word === 'then');
  if (!then || !/^(?:before|after|first)$/.test(term.word)) return false;
  const [left, right] = neighboursOf(term, typed);
  const earlier = rewrite.terms.find(({ key }) => key === (term.word === 'after' ? right : left));
  return earlier !== undefined && earlier.at < then.at;
}

function isBinding(statement: Statement): boolean {
  return statement.stance === 'wanted' || isRestriction(statement);
}

/** One new word may be a verb, a synonym or the noun that was implied ("sidebar width"). More is a new demand. */
function inventionIn(statement: Statement, isNew: (term: Term) => boolean, dropped: number): Term | undefined {
  const subjects = subjectsOf(statement);
  const fresh = subjects.filter(isNew);
  const [term] = fresh;
  const isExtra = (each: Term) =>
    EXTRA_KEYS.has(each.key) && (each.word !== 'only' || !statement.terms.some(({ word }) => word === 'currently'));
  const named = fresh.find((each) => isTool(each) || isExtra(each));
  if (named || !term) return named;
  if (
    fresh.length > Math.min(dropped, 1) + 1 ||
    (fresh.length === subjects.length && dropped === 0 && statement.terms.length > 1)
  )
    return term;
  const before = statement.terms.slice(0, statement.terms.indexOf(term)).map(({ word }) => word);
  const isAddition =
    term.word.endsWith('ly') ||
    /\b(?:with|using|via|in|including|plus|an?|be|it)(?: an?| the)?$|\bwith an?(?: \w+){1,2}$/.test(before.join(' '));
  return isAddition && statement.stance !== 'told' && (dropped === 0 || fresh.length > 1) ? term : undefined;
}

/** Small talk may go, and a word may give way to another. A demand may not go. */
function lossIn(statement: Statement, isDropped: (term: Term) => boolean, added: number): Term | undefined {
  const subjects = subjectsOf(statement);
  // "Bump it to 5" needs no direction once it has a destination.
  const hasDestination = /\bto \S*\d/.test(statement.terms.map(({ word }) => word).join(' '));
  const gone = subjects.filter((each) => isDropped(each) && !(hasDestination && DIRECTION_KEYS.has(each.key)));
  const [term] = gone;
  const named = gone.find((each) => isTool(each) || /^(?:only|unless|until|yet)$/.test(each.word));
  if (named || !term) return named;
  const isAside = statement.terms.some(({ word }) => /^(?:i|im|ive|my|been|you)$/.test(word));
  if (gone.length === subjects.length) return isAside && !isBinding(statement) ? undefined : term;
  return gone.length > added + (isBinding(statement) ? 0 : 1) ? term : undefined;
}

function neighboursOf(term: Term, { terms }: Reading): (string | undefined)[] {
  const meaningful = terms.filter(({ kind }) => kind !== 'filler');
  const index = meaningful.indexOf(term);
  return [meaningful[index - 1]?.key, meaningful[index + 1]?.key];
}
