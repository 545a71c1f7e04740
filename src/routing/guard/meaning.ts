// Compares what two English texts say. Each check returns the fault that it found, as a sentence, or null.
import { EXTRAS, OPPOSITES } from './lexicon';
import { isRestriction, type Stance, type Statement, subjectsOf } from './stance';
import { isTool, keyOf, keysOf, type Term } from './terms';

export interface Reading {
  terms: Term[];
  statements: Statement[];
  /** Every key in the text, with the parts of its names and of what was pasted. */
  keys: Set<string>;
}

export interface Comparison {
  typed: Reading;
  rewrite: Reading;
  /** The keys of earlier turns and standing constraints, which a rewrite may draw on. */
  remembered: Set<string>;
}

const EXTRA_KEYS = keysOf(EXTRAS);
const OPPOSED_KEYS = OPPOSITES.map((sides) => sides.map((side) => new Set(side.map(keyOf))));

function stancesOf(key: string, { statements }: Reading): Stance[] {
  return statements.filter(({ terms }) => terms.some((term) => term.key === key)).map(({ stance }) => stance);
}

/** "No new dependencies" and "keep the dependencies as they are" agree; "no lodash" and "keep lodash" do not. */
function agreeingWith({ stance, terms }: Statement): Stance[] {
  return terms.some(({ word }) => /^(?:new|add|adding|extra|renam\w+|mov\w+|rewrit\w+|refactor\w*)$/.test(word))
    ? ['kept', 'banned']
    : [stance];
}

export function flipped({ typed, rewrite }: Comparison): string | null {
  for (const statement of typed.statements.filter(isRestriction)) {
    const allowed = [...agreeingWith(statement), 'told'];
    const term = subjectsOf(statement).find(({ key }) => {
      const now = stancesOf(key, rewrite);
      const agrees = rewrite.statements.some(
        (other) =>
          isRestriction(other) &&
          agreeingWith(other).includes(statement.stance) &&
          other.terms.some((each) => each.key === key),
      );
      return (
        !agrees &&
        now.length > 0 &&
        !now.some((stance) => allowed.includes(stance) && stance !== 'told') &&
        stancesOf(key, typed).every((stance) => stance === 'kept' || stance === 'banned')
      );
    });
    if (term) return `The rewrite reversed what you said about "${term.word}".`;
  }
  for (const statement of rewrite.statements.filter(isRestriction)) {
    const subjects = subjectsOf(statement).length > 0 ? subjectsOf(statement) : statement.terms.slice(-1);
    // "Add an index, keep the old one" may name the index twice.
    const spellsOut = (key: string) =>
      typed.statements.some(isRestriction) && stancesOf(key, rewrite).includes('wanted');
    const known = subjects.filter(({ key }) => stancesOf(key, typed).length > 0 && !spellsOut(key));
    const [term] = known;
    if (term && known.every(({ key }) => stancesOf(key, typed).every((stance) => stance === 'wanted'))) {
      return `The rewrite ruled out "${term.word}", which you did not.`;
    }
  }
  return null;
}

/** The typed restrictions that the rewrite no longer states in full. */
export function lostRestrictions({ typed, rewrite }: Comparison): Statement[] {
  const stated = rewrite.statements.filter(isRestriction);
  const restricted = new Set(stated.flatMap(({ terms }) => terms.map(({ key }) => key)));
  return typed.statements.filter(isRestriction).filter((statement) => {
    const subjects = subjectsOf(statement);
    if (subjects.length > 0)
      return subjects.some(({ key }) => !rewrite.keys.has(key)) || !subjects.some(({ key }) => restricted.has(key));
    const isSaidAgain = statement.terms.slice(2).some(({ key, word }) => word.length > 3 && restricted.has(key));
    return !isSaidAgain && stated.length < typed.statements.filter(isRestriction).length;
  });
}

export function opposite({ typed, rewrite }: Comparison): string | null {
  // "Don't remove" and "keep" are one wish, which `flipped` has compared already.
  const asserted = ({ statements }: Reading) =>
    statements.flatMap((each) =>
      each.stance === 'kept' ? each.terms.filter(({ key }) => key !== keyOf('remove')) : each.terms,
    );
  const [before, after] = [asserted(typed), asserted(rewrite)];
  for (const sides of OPPOSED_KEYS) {
    const on = (side: Set<string>, terms: Term[]) => terms.find(({ key }) => side.has(key));
    const gone = sides.flatMap((side) => (on(side, after) ? [] : (on(side, before) ?? [])))[0];
    const come = sides.flatMap((side) => (on(side, before) ? [] : (on(side, after) ?? [])))[0];
    if (gone && come) return `The rewrite turned "${gone.word}" into "${come.word}".`;
  }
  return null;
}

export function changedNumber({ typed, rewrite, remembered }: Comparison): string | null {
  const numbers = ({ terms }: Reading) => terms.filter(({ kind }) => kind === 'number');
  const isOne = (term: Term, other: Reading) =>
    term.key === '1' && other.terms.some(({ word }) => /^(?:one|once|single)$/.test(word));
  const lost = numbers(typed).find(
    (term) =>
      !isOne(term, rewrite) && !numbers(rewrite).some(({ key, unit }) => key === term.key && unit === term.unit),
  );
  if (lost) return `The rewrite lost or changed the number ${lost.word}.`;
  const added = numbers(rewrite).find(
    (term) => !isOne(term, typed) && !typed.keys.has(term.key) && !remembered.has(term.key),
  );
  return added ? `The rewrite added the number ${added.word}.` : null;
}

/** Two things that have changed places: "from a to b" and "from b to a", "width 1, height 2" and "width 2, height 1". */
export function swapped({ typed, rewrite }: Comparison): string | null {
  const [before, after] = [placesOf(typed, rewrite), placesOf(rewrite, typed)];
  const moved = [...before].flatMap(([key, was]) => {
    const now = after.get(key);
    return now ? [{ was, now }] : [];
  });
  for (const a of moved) {
    const b = moved.find(({ was, now }) => {
      const traded = (slot: 'follows' | 'precedes' | 'preposition') =>
        a.was[slot] !== was[slot] &&
        a.was[slot] === now[slot] &&
        was[slot] === a.now[slot] &&
        was[slot] !== '' &&
        now[slot] !== '';
      const turned =
        (a.was.direction - was.direction) * (a.now.direction - now.direction) < 0 && a.was.stance === a.now.stance;
      const isReordered = a.was.term.at < was.term.at !== a.now.term.at < now.term.at;
      const areAlike = a.was.term.kind === was.term.kind;
      const areValues = areAlike && was.term.kind !== 'word';
      return (
        (areAlike && isReordered && (turned || traded('preposition'))) ||
        (areValues && (turned || traded('precedes'))) ||
        (areAlike && traded('follows'))
      );
    });
    if (b) return `The rewrite swapped "${a.was.term.word}" and "${b.was.term.word}".`;
  }
  return null;
}

interface Place {
  term: Term;
  stance: Stance;
  /** The nearest terms on either side that both texts have. */
  follows: string;
  precedes: string;
  preposition: string;
  /** 1 for where something goes ("to x"), -1 for what it leaves ("from x", "instead of x"). */
  direction: number;
}

function placesOf(reading: Reading, other: Reading): Map<string, Place> {
  const places = new Map<string, Place>();
  const repeated = new Set<string>();
  let last: Place | null = null;
  let follows = '';
  for (const { stance, terms } of reading.statements) {
    let preposition = '';
    for (const term of terms) {
      if (/^(?:to|into|with|from|of|than|over|not|replace|before|after|in|for|by|per|on)$/.test(term.word))
        preposition = term.word;
      const isOpposed = OPPOSED_KEYS.some((sides) => sides.some((side) => side.has(term.key))) && term.word.length > 2;
      if (!other.keys.has(term.key) || (term.kind === 'filler' && !isOpposed)) continue;
      const leaves =
        /^(?:from|than|over|not|replace)$/.test(preposition) || (preposition === 'of' && terms[0]?.word === 'instead');
      const direction = leaves ? -1 : Number(/^(?:to|into)$/.test(preposition));
      if (last) last.precedes = term.key;
      last = { term, stance, follows, precedes: '', preposition, direction };
      if (places.has(term.key)) repeated.add(term.key);
      places.set(term.key, last);
      [follows, preposition] = [term.key, ''];
    }
  }
  for (const key of repeated) places.delete(key);
  return places;
}

export function droppedOrInvented({ typed, rewrite, remembered }: Comparison): string | null {
  const isDropped = (term: Term) => term.kind === 'word' && !rewrite.keys.has(term.key);
  const isNew = (term: Term) => term.kind === 'word' && !typed.keys.has(term.key) && !remembered.has(term.key);
  const dropped = typed.statements.flatMap(subjectsOf).filter(isDropped);
  const added = rewrite.statements.flatMap(subjectsOf).filter(isNew);

  for (const term of dropped) {
    const was = neighboursOf(term, typed);
    const substitute = added.find((other) => neighboursOf(other, rewrite).every((key, side) => key === was[side]));
    if (substitute) return `The rewrite turned "${term.word}" into "${substitute.word}".`;
  }
  const invention =
    added.find(
      (term) =>
        isTool(term) ||
        (EXTRA_KEYS.has(term.key) && (term.word !== 'only' || !stancesOf(term.key, rewrite).includes('told'))),
    ) ??
    rewrite.statements.flatMap((statement) => {
      const subjects = subjectsOf(statement);
      const fresh = subjects.filter(isNew);
      return fresh.length >= 2 || (fresh.length === subjects.length && statement.stance !== 'told') ? fresh : [];
    })[0] ??
    added[2];
  if (invention) return `The rewrite added "${invention.word}", which you did not ask for.`;

  const wanted = typed.statements
    .filter(({ stance }) => stance !== 'told')
    .flatMap(subjectsOf)
    .filter(isDropped);
  const loss = dropped.find(isTool) ?? wanted[added.length] ?? dropped[added.length + 1];
  return loss ? `The rewrite left out "${loss.word}".` : null;
}

function neighboursOf(term: Term, { terms }: Reading): (string | undefined)[] {
  const meaningful = terms.filter(({ kind }) => kind !== 'filler');
  const index = meaningful.indexOf(term);
  return [meaningful[index - 1]?.key, meaningful[index + 1]?.key];
}
