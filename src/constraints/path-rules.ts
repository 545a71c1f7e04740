// Checks a constraint only when its whole object is one or more paths. "Keep the signatures in src/api.ts" names a
// path, but a change to that file proves nothing.
import picomatch from 'picomatch';
import { actionOf, plainClause, type Stance, stanceOf } from './stance';

const ONLY = /^(?:only (?:touch|change|edit|modify)|(?:touch|change|edit|modify) only) (?<object>.+)$/i;
const PLACE =
  /^(?<within>(?:anything|any files?|(?:the )?files|(?:any |the )?code) (?:in|under|inside) )?(?:(?:the|any|our|my) )?(?<quote>[`"']?)@?(?<name>[^\s`"']+|(?<=[`"'])[^`"']+)\k<quote>(?<noun> (?:folder|directory|dir|files?))?$/i;
const REASON = /(?:,? (?:because|since)| [-–—]|, (?:it|they)(?:'s|'re| is| are)) .*$/i;
const EXCEPTION = /\b(?:except|unless|other than|apart from|besides|but|until|without|if|when)\b/i;

/** Matching takes time exponential in their number. */
const MAX_WILDCARDS = 3;

/** Whether a changed file breaks the constraint; null when that cannot be told from a path. */
export function pathRuleOf(constraint: string): ((file: string) => boolean) | null {
  if (EXCEPTION.test(constraint.replace(/^without /i, ''))) return null;
  const clause = plainClause(constraint).replace(REASON, '');
  const only = ONLY.exec(clause)?.groups?.object;
  if (only) {
    const allowed = partsOf(only).map((part) => globFor(part, () => false));
    if (!allowed.every((glob) => glob !== null)) return null;
    const isAllowed = picomatch(allowed, { dot: true, nocase: true });
    return (file) => !isAllowed(file);
  }
  const stance = stanceOf(clause);
  // "Keep src/a.ts" may only mean that it should not be deleted.
  if (stance?.kind !== 'forbids' || actionOf(stance) !== 'change' || stance.verb === 'keep') return null;
  const globs = partsOf(stance.object).map((part) => globFor(part, (word) => namesFolder(word, stance)));
  // In "the imports in a.ts or b.ts", the first part qualifies the second.
  const firstUnknown = globs.indexOf(null);
  const known = globs.slice(0, firstUnknown < 0 ? undefined : firstUnknown).filter((glob) => glob !== null);
  if (known.length === 0) return null;
  const isForbidden = picomatch(known, { dot: true });
  return (file) => isForbidden(file);
}

function partsOf(object: string): string[] {
  return object.split(/,? (?:or|and|nor) |, /i);
}

/** "Don't change the api" is about an interface, whatever folders exist; "don't touch the api" is about a place. */
function namesFolder(word: string, { verb }: Stance): boolean {
  return (
    !/^(?:chang|alter|updat)/.test(verb) || /^(?:migrations|tests|docs|fixtures|snapshots|[A-Z]\w+file)$/.test(word)
  );
}

function globFor(part: string, acceptsWord: (word: string) => boolean): string | null {
  const { name, within, noun } = PLACE.exec(part)?.groups ?? {};
  if (!name || name.split(/\*+/).length > MAX_WILDCARDS + 1) return null;
  const path = name.replaceAll('\\', '/');
  if (!/[/.*]/.test(path) && !within && !noun && !acceptsWord(path)) return null;
  const bare = path.replace(/^\.?\//, '').replace(/\/$/, '');
  if (bare === '' || bare === '.') return null;
  // Brackets and parentheses are common in real folder names, so only "*" is a wildcard.
  const literal = bare.replace(/[()[\]{}!?+@|,]/g, '\\$&');
  // As in .gitignore, a name with no slash inside it matches at any depth.
  const isAnchored = path.replace(/\/$/, '').includes('/');
  return `${isAnchored ? '' : '**/'}${literal}{,/**}`;
}
