// From a word to the path that it means.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { unlessFailing } from '../workspace/errors';
import { literal, type ShellWord } from './parse';

const MAX_MATCHES = 2000;
const BRACES = /^([^{}]*)\{([^{}]*,[^{}]*)\}([^{}]*)$/;
const DEVICE = /^(?:\/dev\/(?:null|zero|tty|std(?:in|out|err)|fd\/\d+)|nul|\$null)$/i;

export const isDevice = ({ text }: ShellWord): boolean => DEVICE.test(text);

export const isFolder = (path: string): boolean =>
  unlessFailing(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? false;

/** Null if the word holds a variable, or is relative to a folder that is not known. */
export function locate({ text, isLiteral }: ShellWord, cwd: string | null): string | null {
  const typed = text.replaceAll('\\', '/');
  const from = isAbsolute(typed) ? '' : cwd;
  if (!isLiteral || typed === '' || from === null) return null;
  const path = resolve(from, typed);
  if (!typed.includes('../')) return path;
  // After a link, `..` leads to the parent of the link's target.
  const reached = unlessFailing(() => realpathSync.native(`${from}/${dirname(typed)}`));
  const isThroughLink = reached !== null && reached !== unlessFailing(() => realpathSync.native(dirname(path)));
  return isThroughLink && basename(typed) !== '..' ? join(reached, basename(typed)) : path;
}

/** `*.{js,ts}` is `*.js` and `*.ts`. */
export function spelledOut(text: string): string[] {
  const [, before, choices, after] = BRACES.exec(text) ?? [];
  return choices?.split(',').map((choice) => `${before}${choice}${after}`) ?? [text];
}

/** The words that the shell makes of one. Those that still have `expands` are only the likely result. */
export function expand(word: ShellWord, cwd: string | null): ShellWord[] {
  if (!word.isLiteral || !word.expands || word.text === '{}') return [{ ...word, expands: false }];
  return spelledOut(word.text).flatMap((typed) => {
    const text = typed.replace(/^~(?=\/|$)/, homedir);
    // Shells differ on these.
    const expands = /^~|[[{]|\*\*/.test(text);
    const matches = /[*?]/.test(text) ? matchesOf(text, cwd) : [];
    if (matches === null) return { text, isLiteral: false, expands };
    return (matches.length > 0 ? matches : [text]).map((match) => ({ ...literal(match), expands }));
  });
}

function matchesOf(pattern: string, cwd: string | null): string[] | null {
  if (cwd === null && !isAbsolute(pattern)) return null;
  const at = (path: string): string => resolve(cwd ?? '', path);
  let found = [''];
  for (const [index, part] of pattern.split('/').entries()) {
    const folders = found.map((path) => (index === 0 ? '' : `${path}/`));
    const namesIn = (folder: string): string[] =>
      (unlessFailing(() => readdirSync(at(folder))) ?? []).filter(
        (name) => matchesName(part, name) && name.startsWith('.') === part.startsWith('.'),
      );
    found = folders.flatMap((folder) => (/[*?]/.test(part) ? namesIn(folder) : [part]).map((name) => folder + name));
    if (found.length > MAX_MATCHES) return null;
  }
  return found.filter((path) => existsSync(at(path)));
}

/** `*` matches any text and `?` one character. No pattern is slow. */
export function matchesName(pattern: string, name: string): boolean {
  const isAt = (part: string, at: number): boolean =>
    at + part.length <= name.length && part.split('').every((each, index) => each === '?' || each === name[at + index]);
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop();
  if (!isAt(first, 0)) return false;
  if (last === undefined) return name.length === first.length;
  let at = first.length;
  for (const part of parts) {
    while (at <= name.length && !isAt(part, at)) at++;
    at += part.length;
  }
  return name.length - last.length >= at && isAt(last, name.length - last.length);
}

/** What a search's filter, such as `*.json`, names: itself, and the files that it picks at the top of `folder`. */
export function filesPicked(filter: string, folder: string): string[] {
  if (filter.startsWith('!')) return [];
  const word = { ...literal(filter.replace(/^(?:\*\*)?\//, '')), expands: true };
  return [word, ...expand(word, folder)].flatMap((each) => locate(each, folder) ?? []);
}
