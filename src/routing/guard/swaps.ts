// Finds two things that have changed places: "from a to b" and "from b to a", "width 1, height 2" and "width 2, height 1".
import type { Comparison, Reading } from './comparison';
import { OPPOSITES } from './lexicon';
import type { Stance } from './statements';
import { keyOf, type Term } from './terms';

const PREPOSITION = /^(?:to|into|with|from|of|than|over|not|replace|before|after|in|for|by|per|on)$/;
const OPPOSED_KEYS = new Set(
  OPPOSITES.flat(2)
    .filter((word) => word.length > 2)
    .map(keyOf),
);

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

interface Move {
  was: Place;
  now: Place;
}

export function swapped({ typed, rewrite }: Comparison): string | null {
  const after = placesOf(rewrite, typed);
  const moves = [...placesOf(typed, rewrite)].flatMap(([key, was]): Move[] => {
    const now = after.get(key);
    return now ? [{ was, now }] : [];
  });
  for (const move of moves) {
    const partner = moves.find((other) => areSwapped(move, other));
    if (partner) return `The rewrite swapped "${move.was.term.word}" and "${partner.was.term.word}".`;
  }
  return null;
}

function areSwapped(a: Move, b: Move): boolean {
  const traded = (slot: 'follows' | 'precedes' | 'preposition') =>
    a.was[slot] !== b.was[slot] && a.was[slot] === b.now[slot] && b.was[slot] === a.now[slot];
  const isReordered = a.was.term.at < b.was.term.at !== a.now.term.at < b.now.term.at;
  const areValues = [a, b].every(({ was }) => was.term.kind === 'name' || was.term.kind === 'number');
  const isSameKind = a.was.term.kind === b.was.term.kind;
  if (areValues && isSameKind && traded('precedes') && a.was.precedes !== '' && b.was.precedes !== '') return true;
  // "Shows 5 instead of 6" rightly becomes "show 6 instead of 5".
  const isReport = [a, b].some(({ was, now }) => was.stance === 'told' && now.stance !== 'told');
  if (isReport) return false;
  const turned = (a.was.direction - b.was.direction) * (a.now.direction - b.now.direction) < 0;
  // Among ordinary words "to" may belong to a verb, so both texts have to mark the pair in the same way.
  const isMarkedAlike = a.was.direction + b.was.direction === a.now.direction + b.now.direction;
  if (turned && (areValues || (a.was.precedes === b.was.term.key && isMarkedAlike))) return true;
  if (!isSameKind) return false;
  const tradedPrepositions = traded('preposition') && (areValues || a.was.precedes === b.was.term.key);
  return (traded('follows') && a.was.follows !== '' && b.was.follows !== '') || (isReordered && tradedPrepositions);
}

/** Where each term stands that occurs once in the text and is in the other text too. */
function placesOf(reading: Reading, other: Reading): Map<string, Place> {
  const places: Place[] = [];
  for (const { stance, terms } of reading.statements) {
    let preposition = '';
    for (const term of terms) {
      if (PREPOSITION.test(term.word)) preposition = term.word;
      if (!other.keys.has(term.key) || (term.kind === 'filler' && !OPPOSED_KEYS.has(term.key))) continue;
      const leaves = /^(?:from|over|not|replace)$/.test(preposition) || (stance === 'replaced' && preposition !== '');
      const direction = leaves ? -1 : Number(/^(?:to|into)$/.test(preposition));
      const last = places.at(-1);
      if (last) last.precedes = term.key;
      places.push({ term, stance, follows: last?.term.key ?? '', precedes: '', preposition, direction });
      preposition = '';
    }
  }
  const byKey = new Map(places.map((place) => [place.term.key, place]));
  for (const place of places.filter((each) => byKey.get(each.term.key) !== each)) byKey.delete(place.term.key);
  return byKey;
}
