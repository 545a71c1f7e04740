// What a prompt asks to have changed or run, so that no constraint blocks it. A wrong reading leaves one turn
// unguarded, in plain sight, while a missed one blocks what the user asked for, so the reading is generous.
import { isOrder, withoutLeadIn } from '../text/clauses';
import { phrases, wordSet } from '../text/cues';
import { forbidsPath } from './match';
import type { Bans } from './record';
import type { Statement } from './statements';
import { isUsualName, patternsFor, type TypedAt } from './typed-path';
import { has, type Word, wordingOf } from './words';

export interface Request {
  /** The words that may be those of a command. */
  words: string[];
  /** In the project, and as the ending that was typed. */
  paths: { inProject: string[]; ending: string }[];
}

export const PERMITS = phrases(`
  (?:you|we)_(?:can|may)(?!['’]|_not) (?<!not_)(?:allowed|free|ok|okay|fine)_to go_ahead (?:is|are)_(?:now_)?(?:ok|okay|fine|allowed)
`);
const ONLY_READS =
  /^(?:read|look|check|review|show|print|list|open|find|search|grep|analy[sz]e|audit|investigate|run|rerun|test|document|verify|use|follow|import|load|parse|count|explain)\b/i;
/** Before a path, these make it a source or an example. */
const AS_A_SOURCE = wordSet(
  'from like with using against per matching match by than see for about mention explain describe',
);
const NOT_OF_GIT =
  /\b(?:last|that|this|each|every) (?:commit|push)\b|\bcommit (?:message|hook|history)|\bpush (?:notification|(?:the|an?) (?!change|branch|fix|commit|code|tag))/gi;

export function requestsIn(said: Statement[], typedAt: TypedAt): Request[] {
  // "In package.json, set the version" has its order in the next clause.
  const leadsIntoOrder = ({ words }: Statement, next: Statement | undefined): boolean =>
    !has(words, 'unknown', 'not', 'never') && next?.joint === ',' && asks(next);
  return said
    .filter((statement, at) => asks(statement) || leadsIntoOrder(statement, said[at + 1]))
    .map(({ text }) => requestOf(text, typedAt));
}

export function requestOf(text: string, typedAt: TypedAt): Request {
  const { words } = wordingOf(text);
  const reads = onlyReads(text) && !has(words, 'change');
  const names = reads ? [] : changedPaths(words, /^(?:remove|delete|drop|move)\b/i.test(orderIn(text)));
  return {
    words: reads && !has(words, 'run') ? [] : wordsOf(text.replace(NOT_OF_GIT, '')),
    paths: names.map((name) => ({
      inProject: patternsFor(name, typedAt).map((pattern) => pattern.replaceAll('**/', '')),
      ending: endingOf(`/${name}`),
    })),
  };
}

export function isForbidden({ words, paths }: Request, bans: Bans): boolean {
  // People leave "git" out, and the folders of a file that they have named before.
  const isNamed = (command: string): boolean =>
    wordsOf(command.replace(/^git (?=\w)/, '')).every((word) => words.includes(word));
  const isCovered = ({ inProject, ending }: Request['paths'][number]): boolean =>
    inProject.some((path) => forbidsPath(bans, [path])) ||
    bans.forbids.paths.some((pattern) => endingOf(pattern).endsWith(ending));
  return bans.forbids.commands.some(isNamed) || paths.some(isCovered);
}

export function asks({ words, language, text }: Statement): boolean {
  if (has(words, 'not', 'never', 'closed', 'same') && !/\b(?:don'?t|do not) forget\b/i.test(text)) return false;
  if (language !== 'English') return has(words, 'request', 'change', 'run', 'verb', 'order');
  return (
    PERMITS.test(text) ||
    isOrder(orderIn(text)) ||
    /^(?:git|touch|force|amend)\b|\b(?:needs|should|must|i want)\b/i.test(orderIn(text))
  );
}

export function onlyReads(text: string): boolean {
  return ONLY_READS.test(orderIn(text));
}

/** The paths that a request would change: not one to copy from, and not the tests in "make the tests pass". */
function changedPaths(words: Word[], removes: boolean): string[] {
  const said = words.filter(({ key }) => !/^(?:the|an?|our|my|new)$/.test(key));
  return said.flatMap(({ text, role }, at) => {
    const before = said[at - 1] ?? { key: '', role: 'unknown' };
    if (AS_A_SOURCE.has(before.key) && !removes) return [];
    const usual = [text, `${text}s`].find(isUsualName);
    if (!usual) return role === 'path' ? text : [];
    return /^(?:change|verb|request)$/.test(before.role) || /^(?:in|to|write|fix)$/.test(before.key) ? usual : [];
  });
}

function orderIn(text: string): string {
  return withoutLeadIn(
    text.replace(/^(?:just this once|this time|for now|from now on|always|yes|(?:you|we) (?:can|may))\b,? */i, ''),
  );
}

function wordsOf(line: string): string[] {
  return line.toLowerCase().match(/\w+(?:[.:]\w+)*/g) ?? [];
}

function endingOf(path: string): string {
  return path.toLowerCase().replace(/\/$/, '');
}
