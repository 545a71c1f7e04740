// Cuts a clause into words and phrases, and gives each its role in the language that fits the clause best.
import { ENGLISH, LANGUAGES, type Language, type Role } from './languages';

export interface Word {
  /** As typed, without quotation marks. */
  text: string;
  /** In lower case and without apostrophes. */
  key: string;
  role: Role | 'pause' | null;
  /** The mark that it was quoted with. */
  quote: string | null;
}

export interface Wording {
  words: Word[];
  language: Language;
}

interface Entry {
  keys: string[];
  role: Role;
  language: Language;
}

const UNSPACED = '\\u3040-\\u9fff\\uac00-\\ud7af';
const PAUSES = ',;:!?()—，、。：；！？（）';

/** By first word, the longest phrase first. */
const ENTRIES = new Map<string, Entry[]>();
for (const language of LANGUAGES) {
  for (const [role, list] of Object.entries(language.words) as [Role, string][]) {
    for (const phrase of list.split(/\s+/)) {
      const keys = phrase.split('_');
      const entries = ENTRIES.get(keys[0] ?? '') ?? [];
      const shorter = entries.findIndex((entry) => entry.keys.length < keys.length);
      entries.splice(shorter < 0 ? entries.length : shorter, 0, { keys, role, language });
      ENTRIES.set(keys[0] ?? '', entries);
    }
  }
}

const UNSPACED_WORDS = [...ENTRIES.keys()].filter((key) => key >= '\u3040').sort((a, b) => b.length - a.length);
const TOKEN = new RegExp(
  [
    '`(?<code>[^`\\n]+)`',
    `(?<![^\\s(${UNSPACED}])["“'‘「«](?<quoted>[^\\n]+?)["”'’」»](?![a-z])`,
    ...UNSPACED_WORDS,
    `[${UNSPACED}${PAUSES}\\n]`,
    // A colon or brackets inside a word belong to it: C:\src, db:reset, app/(shop)/page.tsx.
    `(?:(?<=/)\\([^\\s()]+\\)|:(?=[\\w\\\\/])|[^\\s\`"${UNSPACED}${PAUSES}])+`,
  ].join('|'),
  'g',
);
/** List marks, dashes and emoji. */
const DECORATION = /^(?:[-*•+–]|--|(?:[\u2190-\u2bff\ud800-\udfff]|\ufe0f)+)$/;

export function wordingOf(clause: string): Wording {
  const tokens = [...withoutEmphasis(clause).matchAll(TOKEN)].flatMap(wordsOfToken);
  const candidates = new Set(tokens.flatMap(({ key }) => ENTRIES.get(key) ?? []).map(({ language }) => language));
  let best = { words: withRoles(tokens, ENGLISH), language: ENGLISH };
  for (const language of candidates) {
    const words = language === ENGLISH ? best.words : withRoles(tokens, language);
    if (fitOf(words) > fitOf(best.words)) best = { words, language };
  }
  return best;
}

export function has(words: Word[], ...roles: Word['role'][]): boolean {
  return words.some(({ role }) => roles.includes(role));
}

/** The words from the first that has none of the roles. */
export function after(words: Word[], ...roles: Word['role'][]): Word[] {
  const index = words.findIndex(({ role }) => !roles.includes(role));
  return index < 0 ? [] : words.slice(index);
}

function withoutEmphasis(text: string): string {
  return text.replace(/(?<![\w/*])\*\*(?=[\w`])|(?<=[\w`.:!])\*\*(?![\w/])/g, '');
}

function wordsOfToken({ 0: token, groups }: RegExpExecArray): Word[] {
  const inner = groups?.code ?? groups?.quoted;
  if (inner) return [{ text: inner, key: inner.toLowerCase(), role: null, quote: token.charAt(0) }];
  const text = token.replace(/(?<![./])\.+$|(?<=\w\/)\.$/, '');
  if (text === '' || text === '\n' || PAUSES.includes(text) || DECORATION.test(text)) {
    return [{ text, key: '', role: 'pause', quote: null }];
  }
  // "edit/delete" is two verbs, and no path.
  const parts = text.split('/');
  const isVerb = (part: string): boolean => /^(?:change|act)$/.test(ENTRIES.get(part.toLowerCase())?.[0]?.role ?? '');
  return (parts.every(isVerb) ? parts : [text]).map((part) => ({
    text: part,
    key: part.toLowerCase().replace(/['’]/g, ''),
    role: null,
    quote: null,
  }));
}

function withRoles(tokens: Word[], language: Language): Word[] {
  const words: Word[] = [];
  let next = 0;
  for (const [index, token] of tokens.entries()) {
    if (index < next) continue;
    const entry = (token.quote ? [] : (ENTRIES.get(token.key) ?? [])).find(
      (each) => each.language === language && each.keys.every((key, offset) => tokens[index + offset]?.key === key),
    );
    next = index + (entry?.keys.length ?? 1);
    words.push(entry ? { ...token, key: entry.keys.join(' '), role: entry.role } : token);
  }
  return words;
}

/** Small words are shared between languages, so they count for little. */
function fitOf(words: Word[]): number {
  const weightOf = ({ role }: Word): number => {
    if (role === null || role === 'pause') return 0;
    return ['filler', 'or', 'remark', 'condition', 'subject'].includes(role) ? 1 : 4;
  };
  return words.reduce((sum, word) => sum + weightOf(word), 0);
}
