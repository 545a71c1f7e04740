// In code mode the model calls tools from a script. The rollout has a call only once it has ended, and some never.
import { parseJson } from '../../files';

export interface ToolUse {
  name: string;
  /** Whatever in it the script computes is null. */
  input: unknown;
}

const STRING = ['"', "'", '`']
  .map((quote) => String.raw`${quote}[^${quote}\\]*(?:\\.[^${quote}\\]*)*${quote}`)
  .join('|');
const TOKEN = new RegExp(String.raw`${STRING}|//[^\n]*|/\*.*?(?:\*/|$)|[\w$.]+|\S`, 'gs');
const ESCAPE = /\\(?:u([\da-f]{4})|x([\da-f]{2})|(.))/gis;
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', '\n': '' };
const MAX_DEPTH = 8;

/** The calls that the script's text holds. It may make some of them several times, or not at all. */
export function toolUsesIn(script: string): ToolUse[] {
  const tokens = (script.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token));
  const constants = new Map<string, unknown>();
  const uses: ToolUse[] = [];
  let at = 0;

  const isEnd = (): boolean => at >= tokens.length || /^(?:[,;)\]}]|const|await|text)$/.test(tokens[at] ?? '');

  /** Reads up to the end of an expression. */
  function value(depth: number): unknown {
    const first = tokens[at++] ?? '';
    let found: unknown = stringIn(first) ?? constants.get(first) ?? parseJson(first);
    if (depth < MAX_DEPTH && first === '[') found = listUpTo(']', () => value(depth + 1));
    if (depth < MAX_DEPTH && first === '{') found = Object.fromEntries(listUpTo('}', () => member(depth + 1)));
    return isEnd() ? found : null;
  }

  function member(depth: number): [string, unknown] {
    const name = tokens[at++] ?? '';
    if (tokens[at] !== ':') return [name, constants.get(name) ?? null];
    at++;
    return [stringIn(name) ?? name, value(depth)];
  }

  function listUpTo<Item>(closer: string, item: () => Item): Item[] {
    const items: Item[] = [];
    while (at < tokens.length && tokens[at] !== closer) {
      items.push(item());
      if (tokens[at] !== ',') break;
      at++;
    }
    if (tokens[at] === closer) at++;
    else if (at < tokens.length) at = tokens.indexOf(closer, at) + 1 || tokens.length;
    return items;
  }

  for (let index = 0; index < tokens.length; index++) {
    const [token = '', next = '', third, fourth = ''] = tokens.slice(index, index + 4);
    if (token === 'const' && third === '=' && stringIn(fourth) !== null) {
      at = index + 3;
      constants.set(next, value(0));
    } else if (token.startsWith('tools.') && next === '(') {
      // Calls inside another's arguments are not read again, so that no script takes more than one pass.
      const isNested = index < at;
      if (!isNested) at = index + 2;
      uses.push({ name: token.slice('tools.'.length), input: isNested ? null : value(0) });
    }
  }
  return uses;
}

function stringIn(token: string): string | null {
  if (token.length < 2 || !/^["'`]/.test(token) || (token[0] === '`' && token.includes('${'))) return null;
  return token.slice(1, -1).replace(ESCAPE, (_, wide?: string, narrow?: string, letter = '') => {
    const code = wide ?? narrow;
    return code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPED[letter] ?? letter);
  });
}
