// Patterns for wording. Compiling all of them takes longer than starting Node, and a prompt has the words of only a
// few, so each is compiled only once a text holds the words that it needs.

/** A pattern that ignores case. */
export type Cue = Pick<RegExp, 'test' | 'exec'>;

export type Matcher = Pick<RegExp, 'test'>;

/** After this many texts, compiling is cheaper than looking for the words again. */
const USES_BEFORE_COMPILING = 40;
/** A run of plain letters, an opening bracket, or any other single part with its quantifier. */
const PART =
  /(?:[a-z '-](?![?*{]))+|\((?:\?<?[:=!]|\?<\w+>)?|(?:\[(?:\\.|[^\]])*\]|\\[ux][\da-f]+|\\.|.)(?:[?*]|\{[\d,]+\})?/g;

export function cue(pattern: string | RegExp): Cue {
  const source = typeof pattern === 'string' ? pattern : pattern.source;
  let parts: string[] | undefined;
  let compiled: RegExp | undefined;
  let uses = 0;
  function exec(text: string): RegExpExecArray | null {
    parts ??= source.match(PART) ?? [];
    if (!compiled && ++uses < USES_BEFORE_COMPILING && !hasWordsFor(parts, text.toLowerCase())) return null;
    compiled ??= new RegExp(source, 'i');
    return compiled.exec(text);
  }
  return { exec, test: (text) => exec(text) !== null };
}

/** False only if the pattern cannot match: each of its alternatives needs letters that the text lacks. */
function hasWordsFor(parts: string[], text: string): boolean {
  const outer: (typeof group)[] = [];
  let group = { isNegated: false, hadMatch: false, matches: true };
  for (const part of parts) {
    const first = part.charAt(0);
    if (first === '|') {
      group.hadMatch ||= group.matches;
      group.matches = true;
    } else if (first === '(') {
      outer.push(group);
      group = { isNegated: part.endsWith('!'), hadMatch: false, matches: true };
    } else if (first === ')') {
      const passes = group.hadMatch || group.matches || group.isNegated || part !== ')';
      group = outer.pop() ?? group;
      group.matches &&= passes;
    } else if (group.matches && (first === ' ' || (first >= 'a' && first <= 'z'))) {
      group.matches = text.includes(part) || '?*}'.includes(part.slice(-1));
    }
  }
  return group.hadMatch || group.matches;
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
  let cues: Cue[] | undefined;
  return {
    test(text) {
      cues ??= [...wordSet(list)].map((entry) => cue(`\\b${anyOf(entry)}\\b`));
      return cues.some((each) => each.test(text));
    },
  };
}
