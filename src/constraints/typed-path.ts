// From a path as someone typed it to the patterns that it stands for.
import { posix } from 'node:path';
import { EXTENSION, isPath } from '../text/paths';

export interface TypedAt {
  /** Relative to the project, and '' for its root. */
  folder: string;
  /** The project's absolute path. Without it, an absolute path gives no pattern. */
  root?: string;
}

/** "Any .sql files". */
const BARE_EXTENSION = new RegExp(`^\\.(?!env|gradle)${EXTENSION}$`);
const OUTSIDE = /^(?:~|\$|%|[a-z]:\/|\/\/|\/(?:etc|usr|var|opt|tmp|home|root|mnt|srv|Users)\/)/i;

const documentNamed = (name: string): [string, string[]] => [name.toLowerCase(), [name, `${name}.*`]];

/** Plain words that mean the same files in nearly every project. */
const USUAL_NAMES = new Map<string, string[]>([
  ...'migrations docs fixtures vendor node_modules dist src'
    .split(' ')
    .map((name): [string, string[]] => [name, [`${name}/`]]),
  ...['README', 'CHANGELOG', 'LICENSE', 'CODEOWNERS'].map(documentNamed),
  ['tests', ['tests/', 'test/']],
  ['lockfile', ['*.lock', 'package-lock.json', 'pnpm-lock.yaml']],
]);

/** A path, a usual name, or any name that has the word "folder" next to it. */
export function namesFiles(word: string, isCalledFolder: boolean): boolean {
  const isFolder = isCalledFolder && /^(?!(?:other|same|root|parent|current)$|.* -)[\w. -]+$/i.test(word);
  return isPath(word) || isFolder || isUsualName(word);
}

export function isUsualName(word: string): boolean {
  return USUAL_NAMES.has(word.toLowerCase());
}

/** None for a path outside the project. */
export function patternsFor(typed: string, { folder, root }: TypedAt): string[] {
  const path = typed.replace(/^@/, '').replaceAll('\\', '/');
  const prefix = root && `${root.replaceAll('\\', '/').replace(/\/$/, '')}/`;
  if (prefix && path.toLowerCase().startsWith(prefix.toLowerCase())) return anchored(path.slice(prefix.length));
  if (OUTSIDE.test(path)) return [];
  if (path.slice(0, -1).includes('/') || /^\.\.?\/?$/.test(path)) return anchored(posix.join(folder, `./${path}`));
  const names = USUAL_NAMES.get(path.toLowerCase()) ?? [BARE_EXTENSION.test(path) ? `*${path}` : path];
  return folder === '' ? names : names.map((name) => `${folder}/**/${name}`);
}

function anchored(path: string): string[] {
  if (/^(?:\.\.(?:\/|$)|\.?\/?$)/.test(path)) return [];
  return [path.slice(0, -1).includes('/') ? path : `/${path}`];
}
