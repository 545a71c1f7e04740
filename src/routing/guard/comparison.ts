import { findConstraints } from '../../constraints/wording';
import { findPasted } from '../../text/pasted';
import { type Stance, type Statement, statementsOf } from './statements';
import { alignSpelling, keyOf, keysOf, type Term, termsOf } from './terms';

export interface Reading {
  text: string;
  terms: Term[];
  statements: Statement[];
  /** Every key in the text, with the parts of its names and of what was pasted. */
  keys: Set<string>;
  stancesOf(key: string): Stance[];
}

/** Two English texts, read for the checks. Each check returns the fault that it finds, as a sentence, or null. */
export interface Comparison {
  typed: Reading;
  rewrite: Reading;
  /** The keys of earlier turns and standing constraints, which a rewrite may draw on. */
  remembered: Set<string>;
  /** Those among them that a remembered constraint is about. */
  guarded: Set<string>;
}

export function compare(typed: string, rewrite: string, memory: string): Comparison {
  const [before, after] = [termsOf(typed), termsOf(rewrite)];
  alignSpelling(before, after);
  return {
    typed: read(typed, before),
    rewrite: read(rewrite, after),
    remembered: keysOf(memory),
    guarded: keysOf(findConstraints(memory).join(' ')),
  };
}

function read(text: string, terms: Term[]): Reading {
  const names = terms.filter(({ kind }) => kind === 'name').map(({ word }) => word);
  const pastes = findPasted(text).map(({ start, end }) => text.slice(start, end));
  const keys = keysOf([...names, ...pastes].join(' '));
  for (const { key } of terms) keys.add(key);
  for (const name of names) keys.add(keyOf(name.toLowerCase()));
  const statements = statementsOf(text, terms);
  const stances = new Map<string, Set<Stance>>();
  for (const statement of statements) {
    for (const { key } of statement.terms) stances.set(key, (stances.get(key) ?? new Set()).add(statement.stance));
  }
  return { text, terms, statements, keys, stancesOf: (key) => [...(stances.get(key) ?? [])] };
}
