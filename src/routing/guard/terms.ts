// Reduces a text to the terms that carry its meaning, so that two wordings can be compared.
import { distance } from 'fastest-levenshtein';
import { findPasted, overwrite } from '../../text/pasted';
import { CHATTER, GRAMMAR, wordsIn } from '../offline/vocabulary';
import { namesAndWords } from './facts';
import { FILLER, NUMBER_WORDS, PHRASES, SYNONYMS, UNITS } from './lexicon';
import { TOOLS } from './tools';

export interface Term {
  /** As written, in lower case and without apostrophes, unless it is a name. */
  word: string;
  /** The same for every inflection and synonym. */
  key: string;
  kind: 'name' | 'number' | 'word' | 'filler';
  unit: string | null;
  at: number;
}

function stem(word: string): string {
  const singular = word.replace(/(?<=..)ies$|(?<=..)ied$/, 'y').replace(/(?<=..[^su])s$|(?<=ss)es$/, '');
  const root = singular
    .replace(/(?<=.{4})(?:ly|ment|able|ability)$/, '')
    .replace(/(?<=[aeiouy].|[aeiou][^aeiou]{2}|...[^e])(?:ing|ed)$|(?<=..[ts])ion$/, '');
  return root
    .replace(/(?<=..)e$/, '')
    .replace(/(?<=..)(.)\1$/, '$1')
    .replace(/is$/, 'iz');
}

const CANONICAL = new Map(SYNONYMS.flatMap((group) => group.map((word) => [stem(word), stem(group[0] ?? word)])));
const UNIT_OF = new Map(
  UNITS.flatMap((group) =>
    group.flatMap((unit) => [[unit, group[0]] as const, ...(unit.length > 1 ? [[`${unit}s`, group[0]] as const] : [])]),
  ),
);

export function keyOf(word: string): string {
  // A migration is a thing in the repository, not the act of migrating.
  if (word.startsWith('migration')) return 'migration';
  return CANONICAL.get(stem(word)) ?? stem(word);
}

export function keysOf(words: string): Set<string> {
  return new Set(wordsIn(words.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')).map(keyOf));
}

const FILLER_KEYS = keysOf(FILLER);
const TOOL_KEYS = keysOf(TOOLS);
const CARRIES_MEANING = new Set(['only', 'yet', 'unless', 'until', 'required']);

export function isTool({ key }: Term): boolean {
  return TOOL_KEYS.has(key);
}

export function termsOf(text: string): Term[] {
  const prose = overwrite(text, findPasted(text), '\n').replace(/^[ \t]*\d+[.)] /gm, (marker) =>
    ' '.repeat(marker.length),
  );
  const terms: Term[] = [];
  for (const { word, kind, at } of namesAndWords(shortened(prose))) {
    if (kind === 'number') terms.push(numberTerm(word, at));
    else if (word === 'w/o') terms.push(wordTerm('without', at));
    else if (kind) terms.push({ word, key: word.replace(/^@|^\.\/|\(\)$|\/$/g, ''), kind: 'name', unit: null, at });
    else {
      for (const part of word.matchAll(/[\p{L}\p{M}\p{N}'’%]+/gu)) {
        const term = wordTerm(part[0].toLowerCase().replace(/['’]/g, ''), at + part.index);
        const before = terms.at(-1);
        if (before?.kind === 'number' && before.unit === null && UNIT_OF.has(term.word))
          before.unit = UNIT_OF.get(term.word) ?? null;
        else terms.push(term);
      }
    }
  }
  const signs = [...prose.matchAll(/(?<=\s)[<>](?==?\s?\d)/g)].map((sign) =>
    wordTerm(sign[0] === '<' ? 'below' : 'above', sign.index),
  );
  return [...terms, ...signs].sort((a, b) => a.at - b.at);
}

/** Keeps the length, so that positions hold. */
function shortened(prose: string): string {
  return PHRASES.reduce((text, [phrase, word]) => text.replace(phrase, (found) => word.padEnd(found.length)), prose);
}

function numberTerm(word: string, at: number): Term {
  const [, value = word, suffix = ''] = /^[~v]?(.*\d)-?(\D*)$/i.exec(word) ?? [];
  const unit = suffix.toLowerCase();
  return { word, key: value.replace(/,(?=\d{3})/g, ''), kind: 'number', unit: UNIT_OF.get(unit) ?? (unit || null), at };
}

function wordTerm(word: string, at: number): Term {
  if (/^\d+$/.test(word)) return numberTerm(word, at);
  // "One" is a pronoun more often than a number.
  if (word !== 'one' && NUMBER_WORDS.includes(word))
    return { ...numberTerm(String(NUMBER_WORDS.indexOf(word)), at), word };
  const isFiller =
    !CARRIES_MEANING.has(word) &&
    (GRAMMAR.has(word) || CHATTER.has(word) || FILLER_KEYS.has(keyOf(word)) || word.length < 2);
  return { word, key: keyOf(word), kind: isFiller ? 'filler' : 'word', unit: null, at };
}

/** Gives a term of `typed` the key of the term in `rewrite` that corrects its spelling or writes it out in full. */
export function alignSpelling(typed: Term[], rewrite: Term[]): void {
  joinCompounds(typed, rewrite);
  joinCompounds(rewrite, typed);
  const [typedKeys, rewriteKeys] = [typed, rewrite].map((terms) => new Set(terms.map(({ key }) => key)));
  const isPlain = (term: Term) => (term.kind === 'word' || term.kind === 'filler') && !isTool(term);
  const candidates = [...new Map(rewrite.filter(isPlain).map((term) => [term.word, term])).values()];
  for (const term of typed) {
    if (term.kind !== 'word' || isTool(term) || rewriteKeys?.has(term.key)) continue;
    const meant = candidates.find(
      (other) => (other.kind === 'filler' || !typedKeys?.has(other.key)) && isSameWord(term, other),
    );
    if (meant) Object.assign(term, { key: meant.key, kind: meant.kind });
  }
}

/** "log out" and "logout". */
function joinCompounds(terms: Term[], others: Term[]): void {
  const whole = new Map(others.filter(({ kind }) => kind === 'word').map((term) => [term.key, term]));
  for (const [index, term] of terms.entries()) {
    const next = terms[index + 1];
    const joined = next && whole.get(keyOf(term.word + next.word));
    if (joined && joined.key !== term.key)
      for (const part of [term, next]) Object.assign(part, { key: joined.key, kind: 'word' });
  }
}

const NEGATING_PREFIX = /^(?:un|in|im|non|dis|de|en|a|ex)/;

function isSameWord(typed: Term, meant: Term): boolean {
  const [short = '', long = ''] = [stem(typed.word), stem(meant.word)].sort((a, b) => a.length - b.length);
  if (short.length >= 4 && long.startsWith(short)) return long.length - short.length !== 2 && !long.endsWith('les');
  if (short === long.replace(NEGATING_PREFIX, '') || typed.word[0] !== meant.word[0] || typed.word.length < 3)
    return false;
  const letters = (word: string) => [...word].sort().join('');
  if (letters(typed.word) === letters(meant.word)) return true;
  // A changed letter in a short word makes another word ("lock", "look"); a missing one rarely does.
  const isShort = typed.word.length < 6 && typed.word.length === meant.word.length;
  return (
    !isShort &&
    (distance(typed.word, meant.word) === 1 ||
      (short.length >= 5 && (distance(short, long) === 1 || letters(short) === letters(long))))
  );
}
