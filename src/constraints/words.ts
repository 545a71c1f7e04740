// Cuts a clause into words and phrases, and gives each its role in the language that fits the clause best.
import { LANGUAGES, type Role } from './languages';
import { namesFiles } from './typed-path';

export interface Word {
  /** As typed, without quotation marks. */
  text: string;
  /** In lower case and without apostrophes. */
  key: string;
  role: Role | 'pause' | 'path' | 'command' | 'unknown';
  /** The mark that it was quoted with. */
  quote?: string;
}

export interface Wording {
  words: Word[];
  language: string;
}

const LONGEST_PHRASE = 6;
const UNSPACED = '\\u3040-\\u9fff\\uac00-\\ud7af';
const PAUSES = ',;:!?()—，、。：；！？（）';
/** Shared between languages, so they say little about which one a clause is in. */
const SMALL_WORDS: Word['role'][] = ['filler', 'or', 'remark', 'condition'];

const ROLES = Object.entries(LANGUAGES).map(([language, list]) => {
  const roles = new Map<string, Role>();
  for (const [, role, entries = ''] of list.matchAll(/(\w+): ([^:]+)(?=\s\w+:|$)/g)) {
    for (const entry of entries.trim().split(/\s+/)) roles.set(entry.replaceAll('_', ' '), role as Role);
  }
  const openers = new Set([...roles.keys()].map((phrase) => phrase.split(' ')[0]));
  return { language, roles, openers };
});

const UNSPACED_WORDS = ROLES.flatMap(({ roles }) => [...roles.keys()].filter((key) => key >= '\u3040'));
const TOKEN = new RegExp(
  [
    '`(?<code>[^`\\n]+)`',
    `(?<![^\\s(${UNSPACED}])["“'‘「«](?<quoted>[^\\n]+?)["”'’」»](?![a-z])`,
    ...UNSPACED_WORDS.sort((first, second) => second.length - first.length),
    `[${UNSPACED}${PAUSES}\\n]`,
    // A colon or brackets inside a word belong to it: C:\src, db:reset, app/(shop)/page.tsx.
    `(?:(?<=/)\\([^\\s()]+\\)|:(?=[\\w\\\\/])|[^\\s\`"${UNSPACED}${PAUSES}])+`,
  ].join('|'),
  'g',
);
const BOLD_MARKS = /(?<![\w/*])\*\*(?=[\w`])|(?<=[\w`.:!])\*\*(?![\w/])/g;
/** A Markdown link stands for its text. */
const LINK = /(?<![\w/])\[([^[\]\n]+)\]\([^\s()]*\)/g;
/** Punctuation, list marks and emoji. */
const PAUSE = new RegExp(`^(?:[-*•+–\\n${PAUSES}]|--|(?:[\\u2190-\\u2bff\\ud800-\\udfff]|\\ufe0f)*)$`);

export function wordingOf(clause: string): Wording {
  const tokens = [...clause.replace(BOLD_MARKS, '').replace(LINK, '$1').matchAll(TOKEN)].map(wordOf);
  const readings = ROLES.map((known) => ({ language: known.language, words: withRoles(tokens, known) }));
  const { language, words } = readings.reduce((best, each) => (fitOf(each) > fitOf(best) ? each : best));
  const isPathAt = (word: Word, at: number): boolean =>
    word.role === 'unknown' && namesFiles(word.text, has(words.slice(Math.max(0, at - 1), at + 2), 'folder'));
  return { language, words: words.map((word, at) => (isPathAt(word, at) ? { ...word, role: 'path' } : word)) };
}

export function has(words: Word[], ...roles: Word['role'][]): boolean {
  return words.some(({ role }) => roles.includes(role));
}

export function without(words: Word[], ...roles: Word['role'][]): Word[] {
  return words.filter(({ role }) => !roles.includes(role));
}

function wordOf({ 0: token, groups }: RegExpExecArray): Word {
  const inner = groups?.code ?? groups?.quoted;
  if (inner) return { text: inner, key: inner.toLowerCase(), role: 'unknown', quote: token.charAt(0) };
  const text = token.replace(/(?<![./])\.+$|(?<=\w\/)\.$/, '');
  return { text, key: text.toLowerCase().replace(/['’]/g, ''), role: PAUSE.test(text) ? 'pause' : 'unknown' };
}

/** The longest phrase wins. */
function withRoles(tokens: Word[], { roles, openers }: (typeof ROLES)[number]): Word[] {
  const words: Word[] = [];
  for (let at = 0; at < tokens.length; ) {
    const token = tokens[at] as Word;
    let [word, length, key] = [token, 1, ''];
    const longest = !token.quote && openers.has(token.key) ? LONGEST_PHRASE : 0;
    for (const [offset, next] of tokens.slice(at, at + longest).entries()) {
      key = offset === 0 ? next.key : `${key} ${next.key}`;
      const role = roles.get(key);
      if (role) [word, length] = [{ ...token, key, role }, offset + 1];
    }
    words.push(word);
    at += length;
    // In "for this step" the noun belongs to the phrase.
    if (word.role === 'forNow' && word.key.endsWith(' this') && /^[a-z]+$/.test(tokens[at]?.key ?? '')) at++;
  }
  return words;
}

function fitOf({ words }: Wording): number {
  const known = without(words, 'unknown', 'pause');
  return known.length + 3 * without(known, ...SMALL_WORDS).length;
}
