// The names that people give to the five sections.
import type { Section } from './content';

export interface Meaning {
  section: Section;
  /** Put before each entry of a list that only its title makes a prohibition. */
  prefix: string;
}

const QUALIFIERS =
  /^(?:(?:the|our|my|key|main|current|overall|primary|important|relevant|hard|standing|known|project|session|design|technical|architecture|architectural|explicit|immediate|suggested) )+| (?:so far|to date|this session|for next (?:time|session))$/g;

const SYNONYMS: [Section, string, prefix?: string][] = [
  [
    'goal',
    'goals?|objectives?|aims?|purpose|mission|task|intent|what (?:we are|were|i am|im) (?:doing|building|trying to do)',
  ],
  [
    'decisions',
    '(?:decisions?|choices)(?: made| taken| log)?|decided|agreed|agreements|what (?:we|was|i) (?:decided|agreed)|conclusions',
  ],
  [
    'files',
    '(?:(?:touched|changed|modified|edited|affected|updated) )?files?(?: touched| changed| modified| edited| affected| involved| updated| list| of interest| to know)?|changes(?: made)?|what changed|touched',
  ],
  [
    'openItems',
    '(?:open|remaining|outstanding|pending|unresolved|unfinished)(?: items?| questions?| issues?| tasks?| work| points?| threads?)?|(?:still |left )?to ?dos?(?: list)?|next(?: steps?| actions?| up)?|up next|whats (?:next|left)|what (?:is left|remains)|follow ?ups?|action items?|loose ends|blockers|tasks|work (?:left|remaining)|still open',
  ],
  ['constraints', 'constraints?|guard ?rails?|(?:ground )?rules|restrictions?|invariants?|boundaries|non negotiables?'],
  ['constraints', 'non ?goals?|out of scope|not in scope|not doing|wont do|anti goals?', 'Out of scope, do not do: '],
  ['constraints', 'donts|do nots?|dont|never|must not|(?:things |what )?(?:to avoid|not to do)|avoid', 'Do not: '],
  ['constraints', '(?:do not|dont) (?:touch|change|modify|edit)|off limits|hands off', 'Do not touch '],
];
const MEANINGS = SYNONYMS.map(([section, names, prefix = '']) => ({
  pattern: new RegExp(`^(?:${names})$`),
  meaning: { section, prefix },
}));
const CONSTRAINT_OR_NON_GOAL: Meaning = { section: 'constraints', prefix: 'A constraint, or a non-goal not to do: ' };

export const LONGEST_TITLE = 60;

/** The same title always gives the same object. Numbering, emphasis, emoji and a remark in brackets do not matter. */
export function meaningOf(title: string): Meaning | null {
  if (title.length > LONGEST_TITLE) return null;
  const parts = title.replace(/\([^)]*\)/g, '').split(/[&/+,]| and /i);
  const meanings = parts.map((part) => {
    const name = wordsOf(part).replace(QUALIFIERS, '');
    return MEANINGS.find(({ pattern }) => pattern.test(name))?.meaning;
  });
  const [first, ...others] = meanings.filter((meaning) => meaning !== undefined);
  // "Dos and don'ts" holds both, "src/rules" is a path, and a long list of words is a sentence.
  const mayHaveOtherParts = !first?.prefix && !/\S\//.test(title) && parts.length <= 2 && wordCount(title) <= 4;
  if (!first || (meanings.includes(undefined) && !mayHaveOtherParts)) return null;
  const mixed = others.some((other) => other.section === first.section && other.prefix !== first.prefix);
  return mixed ? CONSTRAINT_OR_NON_GOAL : first;
}

/** Titles that state the goal in a file that has no Goal section. */
export function standsInForGoal(title: string): boolean {
  return /^(?:summary|overview|tl dr|tldr|problem|problem statement)$/.test(wordsOf(title));
}

/** Titles that start an extra section even with nothing but a colon to mark them. */
export function isUsualExtra(title: string): boolean {
  const usual = /^(?:notes?|background|context|links|references|status|testing|how to (?:test|run)|risks|gotchas)$/;
  return usual.test(wordsOf(title)) || standsInForGoal(title);
}

export function wordCount(title: string): number {
  return wordsOf(title).split(' ').length;
}

function wordsOf(title: string): string {
  const words =
    title
      .toLowerCase()
      .replace(/['’]/g, '')
      .match(/\p{L}+/gu) ?? [];
  return words.join(' ');
}
