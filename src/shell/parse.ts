// Reads a POSIX or PowerShell command line far enough to tell what runs from what is only quoted or commented.

export interface ShellWord {
  text: string;
  /** False if it holds a variable or a substitution, so that its value is not known. */
  isLiteral: boolean;
  /** It has a `*` outside quotes. */
  isGlob: boolean;
}

export interface SimpleCommand {
  words: ShellWord[];
  /** The files that its output is redirected to. */
  outputs: ShellWord[];
  hereDocument: string | null;
}

/** A nested list runs in a subshell, so a `cd` in it ends with it. */
export type Script = (SimpleCommand | Script)[];

interface Cursor {
  source: string;
  at: number;
  depth: number;
}

const MAX_DEPTH = 20;
const REDIRECTION = /[\d&*]?(?:<<<|<<-?|>>|>\||[<>])&?/y;
/** Tests and arithmetic, where `>` compares; PowerShell's block comment; a function's or an array's definition. */
const NOT_RUN =
  /\[\[ [^\n]{0,500}?\]\]|\(\([^\n]{0,500}?\)\)|<#[\s\S]*?(?:#>|$)|#[^\n]*|\w+=\([^)]*\)?|[\\`]\r?\n|[ \t\r]+/y;
const CURRENT_FOLDER = /\$(?:PWD|\{PWD\}|\(pwd\))(?="?\/)/y;
const WORD_END = ' \t\r\n;&|<>()';
/** Before any other character a backslash stays, as it must in a Windows path. */
const ESCAPED = ' \t"\'`$\\;&|<>()#*';

export function parseShell(source: string): Script {
  return readScript({ source, at: 0, depth: 0 });
}

function readScript(cursor: Cursor): Script {
  const script: Script = [];
  const waiting: { command: SimpleCommand; end: string }[] = [];
  let command: SimpleCommand = { words: [], outputs: [], hereDocument: null };
  const endCommand = (): void => {
    if (command.words.length + command.outputs.length > 0) script.push(command);
    command = { words: [], outputs: [], hereDocument: null };
  };
  while (cursor.at < cursor.source.length) {
    if (take(cursor, NOT_RUN) !== null) continue;
    const redirection = take(cursor, REDIRECTION);
    const character = cursor.source.charAt(cursor.at);
    if (redirection !== null) {
      take(cursor, /[ \t]+/y);
      const target = readWord(cursor, script);
      if (/<<-?$/.test(redirection) && redirection !== '<<<')
        waiting.push({ command, end: target.text.replace(/^\\/, '') });
      else if (/>\|?$/.test(redirection) && target.text !== '') command.outputs.push(target);
    } else if (!WORD_END.includes(character)) command.words.push(readWord(cursor, script));
    else {
      cursor.at++;
      endCommand();
      if (character === ')' && cursor.depth > 0) return script;
      if (character === '(') script.push(readNested(cursor));
      if (character === '\n')
        for (const each of waiting.splice(0)) each.command.hereDocument = readUntilLine(cursor, each.end);
    }
  }
  endCommand();
  return script;
}

function readNested(cursor: Cursor): Script {
  if (cursor.depth >= MAX_DEPTH) cursor.at = cursor.source.length;
  cursor.depth++;
  const script = readScript(cursor);
  cursor.depth--;
  return script;
}

/** Commands that are substituted into the word are added to `script`. */
function readWord(cursor: Cursor, script: Script): ShellWord {
  const word = { text: '', isLiteral: true, isGlob: false };
  const hereString = take(cursor, /@(['"])\r?\n[\s\S]*?(?:\n\1@|$)/y);
  if (hereString !== null) return { ...word, text: hereString, isLiteral: false };
  let inQuotes = false;
  while (cursor.at < cursor.source.length) {
    const character = cursor.source.charAt(cursor.at);
    const next = cursor.source.charAt(cursor.at + 1);
    if (!inQuotes && WORD_END.includes(character)) break;
    if (character === "'" && !inQuotes) word.text += take(cursor, /'[^']*'?/y)?.replace(/^'|'$/g, '');
    else if (character === '\\' && (next === '\n' || (inQuotes ? '"`$\\' : ESCAPED).includes(next))) {
      word.text += next === '\n' ? '' : next;
      cursor.at += 2;
    } else if (word.text === '' && take(cursor, CURRENT_FOLDER) !== null) word.text = '.';
    else if (character === '$' || character === '`') {
      word.isLiteral = false;
      word.text += '$';
      readExpansion(cursor, script, inQuotes);
    } else {
      if (character === '"') inQuotes = !inQuotes;
      else word.text += character;
      word.isGlob ||= character === '*' && !inQuotes;
      cursor.at++;
    }
  }
  return word;
}

function readExpansion(cursor: Cursor, script: Script, inQuotes: boolean): void {
  if (!inQuotes && take(cursor, /\$'(?:[^'\\]|\\[\s\S])*'?/y) !== null) return;
  const quotedCommand = take(cursor, /`[^`"\n]*`/y);
  if (quotedCommand !== null) script.push(parseShell(quotedCommand.slice(1, -1)));
  if (quotedCommand !== null || take(cursor, /\$\(\([^\n]{0,500}?\)\)|\$\{[^}]*\}?|`"?/y) !== null) return;
  if (take(cursor, /\$\(?/y) === '$(') script.push(readNested(cursor));
}

function readUntilLine(cursor: Cursor, end: string): string {
  const start = cursor.at;
  while (cursor.at < cursor.source.length) {
    const lineStart = cursor.at;
    if (take(cursor, /[^\n]*\n?/y)?.trim() === end) return cursor.source.slice(start, lineStart);
  }
  return cursor.source.slice(start);
}

function take(cursor: Cursor, pattern: RegExp): string | null {
  pattern.lastIndex = cursor.at;
  const found = pattern.exec(cursor.source)?.[0] ?? null;
  cursor.at += found?.length ?? 0;
  return found;
}
