// Whether each word that matters came through, and none was added.
import { GRAMMAR } from '../offline/vocabulary';
import type { Comparison, Reading } from './comparison';
import { ELABORATION, EXTRAS, IMPLIED, LOOSE_TALK } from './lexicon';
import { isRestriction, type Statement, subjectsOf } from './statements';
import { isCure } from './substitutions';
import { isTool, keyOf, keysOf, type Term } from './terms';

const EXTRA_KEYS = keysOf(EXTRAS);
const ELABORATION_KEYS = keysOf(ELABORATION);
const LOOSE_KEYS = keysOf(LOOSE_TALK);
const DIRECTION_KEYS = keysOf('increase decrease');
const IMPLIED_BY = new Map(IMPLIED.map(([word = '', ...sources]) => [keyOf(word), sources.map(keyOf)]));

export function droppedOrInvented(comparison: Comparison): string | null {
  const { typed, rewrite, remembered, guarded } = comparison;
  const isImplied = (term: Term) =>
    IMPLIED_BY.get(term.key)?.some((key) => typed.keys.has(key)) ||
    typed.terms.some((fault) => isCure(fault, term, comparison));
  const isCured = (term: Term) => rewrite.terms.some((cure) => isCure(term, cure, comparison));
  const isDropped = (term: Term) =>
    term.kind === 'word' && !rewrite.keys.has(term.key) && !isSaidByThen(term, typed, rewrite) && !isCured(term);
  const isRemembered = ({ key }: Term) =>
    remembered.has(key) && !(guarded.has(key) && rewrite.stancesOf(key).includes('wanted'));
  const isNew = (term: Term) =>
    term.kind === 'word' && !typed.keys.has(term.key) && !isRemembered(term) && !isImplied(term);
  const dropped = typed.statements.flatMap(subjectsOf).filter(isDropped);
  const added = rewrite.statements.flatMap(subjectsOf).filter(isNew);

  const isDemand = (term: Term) => isNew(term) && !elaborates(term, comparison);
  const isMissed = (term: Term) => isDropped(term) && !LOOSE_KEYS.has(term.key);

  const invention =
    rewrite.statements.map((each) => inventionIn(each, isDemand, dropped.length)).find(Boolean) ??
    added.filter(isDemand)[dropped.length + 2];
  if (invention) return `The rewrite added "${invention.word}", which you did not ask for.`;
  const loss =
    typed.statements.map((each) => lossIn(each, isMissed, added.length)).find(Boolean) ??
    dropped.filter(isMissed)[added.length + 2];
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

/** A harmless word next to one that was typed ("battery level"), or in what is to be fixed. Anywhere else it says something new. */
function elaborates(term: Term, { typed, rewrite }: Comparison): boolean {
  if (!ELABORATION_KEYS.has(term.key) || isTool(term) || EXTRA_KEYS.has(term.key)) return false;
  const { stance, terms = [] } = rewrite.statements.find((each) => each.terms.includes(term)) ?? {};
  const index = terms.indexOf(term);
  const isTyped = (other?: Term) => other !== undefined && !GRAMMAR.has(other.word) && typed.keys.has(other.key);
  return stance === 'faulty' || isTyped(terms[index - 1]) || isTyped(terms[index + 1]);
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
