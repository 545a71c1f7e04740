import { findPasted, findQuoted, overwrite } from '../../text/pasted';
import { isPath } from '../../text/paths';
import type { Fact } from '../decision';
import { TOOLS } from './tools';

/** The first pattern that matches a word gives its kind. */
const KINDS: [Fact['kind'], (word: string) => boolean][] = [
  ['url', (word) => /^[a-z]+:\/\/./i.test(word)],
  ['mention', (word) => /^@[\w.]/.test(word)],
  ['flag', (word) => /^(?:--[a-z][\w-]*(?:=.*)?|-[a-z]{1,3}\d?)$/i.test(word)],
  ['symbol', (word) => /^(?:GET|POST|PUT|PATCH|DELETE)$/.test(word)],
  ['test', (word) => /\.\w+::\w|^test_\w+$|^Test[A-Z]\w+$/.test(word)],
  [
    'number',
    (word) => /^[-+~<>=$€£#v]{0,2}\d[\d.,:/x-]*(?:[a-z%/]{0,7}|\+)$/i.test(word) && !/^2fa$|\.[a-z]/i.test(word),
  ],
  ['path', isPath],
  [
    'symbol',
    (word) =>
      /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|\w_|_\w|\w\(|\w\w\.[a-z_]\w|\w(?:::|#|=|@)\S|^[$#]\w|[a-z]-?\d/i.test(word) &&
      isSymbol(word),
  ],
];

/** Chinese, Japanese and Korean run on into a name without a space, so they end a word too. */
const WORD = /[^\s,;"“”`{}<>!¿¡—…\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]+(?:(?<=\d),\d{3}\b\S{0,12})?/g;
const MAX_WORD_CHARS = 2000;

/** The exact parts of a text: names, numbers, quotations and pastes. Each is a substring of the text. */
export function findFacts(text: string): Fact[] {
  const pasted = findPasted(text);
  const prose = overwrite(text, pasted, '\n');
  const facts: Fact[] = [];
  const quotations = findQuoted(prose);
  for (const { start, end } of quotations) {
    const quoted = prose.slice(start, end);
    const inner = quoted.slice(1, -1).trim();
    if (inner !== '') facts.push({ kind: kindOf(inner) ?? (quoted.startsWith('`') ? 'code' : 'quote'), text: inner });
  }
  for (const raw of overwrite(prose, quotations, ' ').match(WORD) ?? []) {
    const word = raw.length > MAX_WORD_CHARS ? raw : withoutPunctuation(raw);
    const kind = raw.length > MAX_WORD_CHARS ? 'code' : kindOf(word);
    if (kind) facts.push({ kind, text: word });
  }
  for (const { kind, start, end } of pasted) facts.push({ kind, text: text.slice(start, end) });
  return [...new Map(facts.map((fact) => [fact.text, fact])).values()];
}

/** The file or folder that a fact names, without its `@`, line number or test name. */
export function pathIn({ kind, text }: Fact): string | null {
  if (kind !== 'path' && kind !== 'mention' && !(kind === 'test' && text.includes('::'))) return null;
  return text.replace(/^@|::.*$|(?::\d+){1,2}$|#L?\d+(?:-L?\d+)?$/g, '');
}

function kindOf(word: string): Fact['kind'] | null {
  if (/^[A-Za-z]?[a-z]*$(?<!file)|\s/.test(word) || TOOLS.has(word.toLowerCase())) return null;
  return KINDS.find(([, matches]) => matches(word))?.[0] ?? null;
}

function isSymbol(word: string): boolean {
  return (
    !/^(?:s3|e2e|k8s|i18n|a11y|oauth2|utf-?8)$/i.test(word) &&
    /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[_(.:#=@$\d]/.test(word) &&
    !/\(s\)$/.test(word)
  );
}

function withoutPunctuation(raw: string): string {
  let word = raw.replace(/^(?:[(['‘]|\*\*(?=\w))+/, '');
  const closesNothing = () =>
    (word.endsWith(')') && !word.includes('(')) || (word.endsWith(']') && !word.includes('['));
  while (/[.:?'’]/.test(word.at(-1) ?? '') || closesNothing()) word = word.slice(0, -1);
  return word.replace(/['’]s$|(?<=\w)\*\*$/, '');
}
