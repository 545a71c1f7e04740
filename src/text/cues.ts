// Patterns for wording.

export type Matcher = Pick<RegExp, 'test'>;

/** A pattern that ignores case. */
export function cue(pattern: string | RegExp): RegExp {
  return new RegExp(pattern, 'i');
}

export function wordSet(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Turns a list of words, or of patterns with `_` for a space, into one alternation. */
export function anyOf(list: string): string {
  return `(?:${list.trim().replace(/\s+/g, '|').replaceAll('_', ' ')})`;
}

/** Any entry of such a list, as whole words. */
export function phrases(list: string): Matcher {
  const pattern = cue(`\\b${anyOf(list)}\\b`);
  return { test: (text) => pattern.test(text) };
}
