// From a path as someone typed it to the patterns that it stands for.
import { posix } from 'node:path';
import { anyOf } from '../text/cues';

export interface TypedAt {
  /** Relative to the project, and '' for its root. */
  folder: string;
  /** The project's absolute path. Without it, an absolute path gives no pattern. */
  root?: string;
}

const EXTENSION = anyOf(`
  [cm]?[jt]sx? jsonc?l? py[ic]? rb go rs java kts? swift cs cpp cc [ch] hpp php exs? erl scala dart lua sh ps1 bat sql
  s?css less html? vue svelte astro mdx? rst txt ya?ml toml ini cfg conf xml csv tsv lockb? tf tfvars tfstate proto
  graphql prisma gradle ipynb env log png svg jpe?g pdf erb mod sum db sqlite3? pem plist properties csproj snap nix
`);
const FILE_NAME = new RegExp(
  `[^\\s./]\\.${EXTENSION}$|^\\.[a-z][\\w.*-]+$|^\\*\\.\\w+$|^(?:Docker|Make|Gem|Jenkins|Proc|Pod)file$`,
  'i',
);
/** "Any .sql files". */
const BARE_EXTENSION = new RegExp(`^\\.(?!env|gradle)${EXTENSION}$`);
/** A framework, a pair of words, an address, a possessive, or a quoted command line. */
const NO_PATH =
  /^(?:(?:node|next|nuxt|vue|react|three|chart|d3)\.js|and\/or|ci\/cd|ui\/ux|i\/o|w\/o?)$|:\/\/|['’]s$| -| \.\//i;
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

/** A path by its slash, its extension or its usual name, or because the word "folder" is next to it. */
export function isPath(word: string, isCalledFolder: boolean): boolean {
  if (NO_PATH.test(word)) return false;
  const hasSlash = /[/\\]/.test(word) && /[^\d/\\.]/.test(word);
  const isFolder = isCalledFolder && /^(?!(?:other|same|root|parent|current)$)[\w. -]+$/i.test(word);
  return hasSlash || isFolder || FILE_NAME.test(word) || isUsualName(word);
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
