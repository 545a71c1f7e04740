// Reads a POSIX or PowerShell command line far enough to tell what runs from what is only quoted or commented.
// It accepts anything and expands nothing.

export interface ShellWord {
  /** Without its quotes. A variable or a substitution stands as it was typed. */
  text: string;
  /** False if it holds a variable or a substitution, so that its value is not known. */
  isLiteral: boolean;
  /** Outside quotes it has a wildcard, a brace or a leading `~`. */
  expands: boolean;
}

export interface Redirection {
  /** Such as `<`, `2>` or `&>>`. */
  operator: string;
  target: ShellWord;
}

export interface Command {
  words: ShellWord[];
  redirections: Redirection[];
  /** A here-document or a here-string. */
  input: string | null;
  /** What `$(…)`, backticks and `<(…)` run first. */
  substitutions: Script[];
  /** What stands in parentheses. */
  subshell: Script | null;
}

export interface Pipeline {
  commands: Command[];
  /** What follows it. A line's end is a `;`. */
  operator: '&&' | '||' | ';' | '&';
}

export type Script = Pipeline[];

interface Cursor {
  source: string;
  at: number;
  depth: number;
  isWhole: boolean;
}

interface HereDocument {
  command: Command;
  end: string;
  isQuoted: boolean;
  /** `<<-` lets tabs stand before the end. */
  isIndented: boolean;
}

/** How far to follow a shell that is started by a shell. */
export const MAX_NESTING = 4;
const MAX_DEPTH = 20;
const REDIRECTION = /[\d&*]?(?:<<<|<<-?|<>|>>|>\||[<>])&?/y;
const OPERATOR = /&&|\|\||\|&?|[;&\n()]/y;
/** Blanks, comments, a continued line and an array's definition. */
const SKIPPED = /[ \t\r]+|<#[\s\S]*?(?:#>|$)|#[^\n]*|[\\`]\r?\n|\w{1,80}=\([^)]*\)?/y;
/** In a test or in arithmetic, `>` compares. */
const TEST = /\[\[ [^\n]{0,500}?\]\]|\(\([^\n]{0,500}?\)\)/y;
const CURRENT_FOLDER = /\$(?:PWD|\{PWD\}|\(pwd\))(?="?\/)/y;
/** A substitution, or a `${…}` whose end is hard to tell. */
const HIDES_A_COMMAND = /\$\(|`|^\{.*['"\\{]/s;
const WORD_END = ' \t\r\n;&|<>()';
/** Before any other character a backslash stays, as it must in a Windows path. */
const ESCAPED = ' \t"\'`$\\;&|<>()#*';

/** `isWhole` is false if the line may run something that the script does not show. */
export function parseShell(source: string): { script: Script; isWhole: boolean } {
  const cursor = { source, at: 0, depth: 0, isWhole: true };
  const script = readScript(cursor);
  return { script, isWhole: cursor.isWhole };
}

export const literal = (text: string): ShellWord => ({ text, isLiteral: true, expands: false });

const newCommand = (): Command => ({ words: [], redirections: [], input: null, substitutions: [], subshell: null });

function readScript(cursor: Cursor): Script {
  const script: Script = [];
  const hereDocuments: HereDocument[] = [];
  let commands: Command[] = [];
  let command = newCommand();
  const isBegun = (): boolean => command.words.length + command.redirections.length > 0 || command.subshell !== null;
  const endCommand = (): void => {
    if (isBegun() || command.input !== null) commands.push(command);
    command = newCommand();
  };
  const endPipeline = (operator: Pipeline['operator']): void => {
    endCommand();
    if (commands.length > 0) script.push({ commands, operator });
    commands = [];
  };
  while (cursor.at < cursor.source.length) {
    if (skip(cursor, SKIPPED)) continue;
    if (skip(cursor, TEST)) command.words.push(literal('[['));
    else if (take(cursor, /[<>]\(/y) !== null) {
      command.substitutions.push(readNested(cursor));
      command.words.push(literal('/dev/fd/63'));
    } else if (!readRedirection(cursor, command, hereDocuments)) {
      const operator = take(cursor, OPERATOR);
      if (operator === null) command.words.push(readWord(cursor, command));
      else if (operator.startsWith('|') && operator !== '||') endCommand();
      else if (operator === '&&' || operator === '||' || operator === '&') endPipeline(operator);
      else if (operator === '(') {
        // After a word it defines a function, or is PowerShell's.
        if (isBegun()) {
          cursor.isWhole = false;
          endPipeline(';');
        }
        command.subshell = readNested(cursor);
      } else if (operator === ')' && cursor.depth > 0) break;
      // A pipe may end a line.
      else if (operator !== '\n' || isBegun() || command.input !== null) endPipeline(';');
      if (operator === '\n') for (const each of hereDocuments.splice(0)) readHereDocument(cursor, each);
    }
  }
  endPipeline(';');
  return script;
}

function readNested(cursor: Cursor): Script {
  if (cursor.depth >= MAX_DEPTH) {
    cursor.at = cursor.source.length;
    cursor.isWhole = false;
  }
  cursor.depth++;
  const script = readScript(cursor);
  cursor.depth--;
  return script;
}

function readRedirection(cursor: Cursor, command: Command, hereDocuments: HereDocument[]): boolean {
  const operator = take(cursor, REDIRECTION);
  if (operator === null) return false;
  take(cursor, /[ \t]+/y);
  const start = cursor.at;
  const target = readWord(cursor, command);
  if (operator.endsWith('<<<')) command.input = target.text;
  else if (operator.includes('<<')) {
    const isQuoted = /['"\\]/.test(cursor.source.slice(start, cursor.at));
    command.input = '';
    hereDocuments.push({ command, end: target.text.replace(/^\\/, ''), isQuoted, isIndented: operator.endsWith('-') });
  } else if (target.text !== '') command.redirections.push({ operator, target });
  return true;
}

function readWord(cursor: Cursor, command: Command): ShellWord {
  const word = literal('');
  const hereString = take(cursor, /@(['"])\r?\n[\s\S]*?(?:\n\1@|$)/y);
  if (hereString !== null) {
    cursor.isWhole = false;
    return { ...word, text: hereString, isLiteral: false };
  }
  const start = cursor.at;
  let inQuotes = false;
  while (cursor.at < cursor.source.length) {
    const character = cursor.source.charAt(cursor.at);
    const next = cursor.source.charAt(cursor.at + 1);
    if (!inQuotes && WORD_END.includes(character)) break;
    if (character === "'" && !inQuotes) word.text += readSingleQuoted(cursor);
    else if (character === '\\' && (next === '\n' || (inQuotes ? '"`$\\' : ESCAPED).includes(next))) {
      word.text += next === '\n' ? '' : next;
      cursor.at += 2;
    } else if (word.text === '' && take(cursor, CURRENT_FOLDER) !== null) word.text = '.';
    else if (character === '`' || (character === '$' && isExpansion(next, inQuotes))) {
      const from = cursor.at;
      readExpansion(cursor, command, inQuotes);
      word.isLiteral = false;
      word.text += cursor.source.slice(from, cursor.at);
    } else {
      if (character === '"') inQuotes = !inQuotes;
      else word.text += character;
      word.expands ||= !inQuotes && ('*?[{'.includes(character) || (character === '~' && cursor.at === start));
      cursor.at++;
    }
  }
  cursor.isWhole &&= !inQuotes;
  return word;
}

function readSingleQuoted(cursor: Cursor): string {
  const text = take(cursor, /'[^']*/y)?.slice(1) ?? '';
  if (take(cursor, /'/y) === null) cursor.isWhole = false;
  return text;
}

/** The `$` that ends a pattern, as in "a$" or "s/a$//", is only a character. */
function isExpansion(next: string, inQuotes: boolean): boolean {
  return !`${WORD_END.replace('(', '')}/\\${inQuotes ? '"' : ''}`.includes(next);
}

function readExpansion(cursor: Cursor, command: Command, inQuotes: boolean): void {
  if (!inQuotes && take(cursor, /\$'(?:[^'\\]|\\[\s\S])*'?/y) !== null) return;
  const quotedCommand = take(cursor, inQuotes ? /`[^`"\n]*`/y : /`[^`\n]*`/y);
  if (quotedCommand !== null) {
    const { script, isWhole } = parseShell(quotedCommand.slice(1, -1));
    command.substitutions.push(script);
    cursor.isWhole &&= isWhole;
  } else if (take(cursor, /\$(?=\(\(|\{)/y) !== null && skip(cursor, /\(\([^\n]{0,500}?\)\)|\{[^}]*\}?/y)) return;
  else if (take(cursor, /\$?\(/y) !== null) command.substitutions.push(readNested(cursor));
  else if (!skip(cursor, /`"?/y)) cursor.at++;
}

function readHereDocument(cursor: Cursor, { command, end, isQuoted, isIndented }: HereDocument): void {
  const start = cursor.at;
  let bodyEnd = cursor.source.length;
  while (cursor.at < bodyEnd) {
    const lineStart = cursor.at;
    const line = take(cursor, /[^\n]*\n?/y)?.replace(/\r?\n$/, '');
    if ((isIndented ? line?.replace(/^\t+/, '') : line) === end) bodyEnd = lineStart;
  }
  // Shells differ on where an unfinished one ends.
  cursor.isWhole &&= bodyEnd < cursor.source.length;
  command.input = cursor.source.slice(start, bodyEnd);
  if (isQuoted) return;
  const body = { ...cursor, source: command.input, at: 0 };
  while (body.at < body.source.length) {
    if (take(body, /[^\\$`]+|\\[\s\S]?/y) === null) readExpansion(body, command, true);
  }
  cursor.isWhole = body.isWhole;
}

/** Passes over text that is not read further, and notes if a command may hide in it. */
function skip(cursor: Cursor, pattern: RegExp): boolean {
  const text = take(cursor, pattern);
  if (text !== null && !text.startsWith('#') && HIDES_A_COMMAND.test(text)) cursor.isWhole = false;
  return text !== null;
}

function take(cursor: Cursor, pattern: RegExp): string | null {
  pattern.lastIndex = cursor.at;
  const found = pattern.exec(cursor.source)?.[0] ?? null;
  cursor.at += found?.length ?? 0;
  return found;
}
