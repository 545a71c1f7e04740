// Finds a name, number or quotation in a brief that is neither typed nor in the project or memory.
import { oneLine } from '../../text/clip';
import { ownWords } from '../../text/pasted';
import { wordsIn } from '../../text/words';
import type { FileIndex } from '../../workspace/file-index';
import type { Fact } from '../decision';
import { findFacts, pathIn } from './facts';
import { inventedNumber } from './numbers';
import { TOOLS } from './tools';

/** In English, a capital followed by small letters in mid-sentence marks a name. */
const ENGLISH = /\b(?:the|and|with|for|that|it|use|add|fix)\b/i;
const PROPER_NAME = /(?<=[a-z,] )[A-Z][a-z]{2,}\b/g;

export function inventedIn(brief: string, known: string, files: FileIndex | null): string | null {
  const invented =
    findFacts(brief).find((fact) => fact.kind !== 'number' && !isKnown(fact, known, files))?.text ??
    inventedNumber(brief, known) ??
    inventedName(brief, known, files);
  return invented
    ? `The brief named "${oneLine(invented, 80)}", which is not in your prompt, the session or the project's file names.`
    : null;
}

export function namesMissingFile(text: string, known: string, files: FileIndex | null): boolean {
  return findFacts(text).some((fact) => pathIn(fact) !== null && !isKnown(fact, known, files));
}

function isKnown(fact: Fact, known: string, files: FileIndex | null): boolean {
  const { kind, text } = fact;
  if (kind === 'code' || kind === 'trace') {
    const lines = text.split('\n').map((line) => line.trim());
    return lines.every((line) => /^(?:```|~~~)\w*$/.test(line) || holds(known, line)) || namesAFile(text, files);
  }
  if (holds(known, text.replace(/(?<=\w)\(\)$/, ''))) return true;
  // Capitals and quotation marks may be put on the user's own words, as in "README" or the "Save" button.
  const mayBeRespelled = kind === 'quote' || /^[a-zA-Z\d]+$/.test(text);
  if (mayBeRespelled && holds(known.toLowerCase(), text.toLowerCase().replace(/[.,]$/, ''))) return true;
  const path = pathIn(fact);
  // A line number or a test's name after the path is a claim of its own.
  if (path === null) return namesAFile(text, files);
  return path === text.replace(/^@/, '') && (holds(known, path) || namesAFile(path, files));
}

function inventedName(brief: string, known: string, files: FileIndex | null): string | undefined {
  const prose = ownWords(brief).replace(/\S*\w[./\\_]\w\S*/g, '_');
  const names = [
    ...wordsIn(prose).filter((word) => TOOLS.has(word)),
    ...((ENGLISH.test(prose) && prose.match(PROPER_NAME)) || []),
  ];
  const words = wordsIn(known);
  // "postgres" may come back as "PostgreSQL", and "monday" as "Mondays".
  const isTyped = (name: string): boolean =>
    words.some((word) => word === name || word === `${name}s` || (word.length > 4 && name.startsWith(word)));
  return names.find((name) => !isTyped(name.toLowerCase()) && !namesAFile(name, files));
}

/** A file's path, its name, or its name without the extension, as a class or a component has. */
function namesAFile(name: string, files: FileIndex | null): boolean {
  if (!files) return false;
  if (files.has(name) || files.named(name).length > 0) return true;
  return /^\w+$/.test(name) && files.paths.some((path) => path.includes(name) && path.split(/[/.-]/).includes(name));
}

/** Whether the text has the part whole: `user` is not in `user_id`. */
function holds(text: string, part: string): boolean {
  if (part === '') return true;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    const runsOnBefore = /^[\w-]/.test(part) && /[\w-]/.test(text[at - 1] ?? '');
    const runsOnAfter = /\w$/.test(part) && /^(?:\w|-\w)/.test(text.slice(at + part.length, at + part.length + 2));
    if (!runsOnBefore && !runsOnAfter) return true;
  }
  return false;
}
