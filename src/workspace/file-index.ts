import { git, splitAtNul } from './git';
import type { Environment } from './state-folder';
import { walk } from './walk';

/** The workspace's files, without the ignored ones. Paths are relative and use forward slashes. */
export interface FileIndex {
  paths: string[];
  /** Whether this file or folder exists. */
  has(path: string): boolean;
  /** The files that a name or the end of a path, such as `cart/total.ts`, can mean. */
  named(name: string): string[];
  /** Files that the prompt names, then those whose paths share its rarer words, best first. */
  matching(prompt: string, limit: number): string[];
}

/** Outside a repository the folder may be anything, even a whole disk. */
const MAX_WALKED_FILES = 100_000;
const MATCHED_PROMPT_CHARS = 4000;
const SAYS_NOTHING_OF_A_FILE = new Set(
  `the and for with from that this into not but are was can you all any add fix make use new get set run src lib app
  update change remove please should when what why how file code bug some more keep dont don it to in of on is do my me`.split(
    /\s+/,
  ),
);

export async function indexFiles(folder: string, env: Environment): Promise<FileIndex> {
  // Git fails outside a repository and where it is not installed; the walk serves both.
  return fileIndexOf(await listWithGit(folder, env).catch(async () => (await walk(folder, MAX_WALKED_FILES)).paths));
}

export function fileIndexOf(paths: string[]): FileIndex {
  const entries = once(() => withFolders(paths));
  const byName = once(() => groupBy(paths, (path) => [nameOf(path).toLowerCase()]));
  const byWord = once(() => groupBy(paths, (path) => wordsOf(path.replace(/\.\w+$/, ''))));

  function named(name: string): string[] {
    const ending = `/${tidy(name).toLowerCase()}`;
    return (byName().get(nameOf(ending)) ?? []).filter((path) => `/${path.toLowerCase()}`.endsWith(ending));
  }

  function matching(prompt: string, limit: number): string[] {
    const text = prompt.slice(0, MATCHED_PROMPT_CHARS);
    const scores = new Map<string, number>();
    const add = (path: string, score: number) => scores.set(path, (scores.get(path) ?? 0) + score);
    for (const token of new Set(text.match(/[\p{L}\p{N}_./\\-]+/gu))) {
      for (const path of named(token.replace(/\.$/, ''))) add(path, 1000);
    }
    for (const word of wordsOf(text)) {
      const holders = SAYS_NOTHING_OF_A_FILE.has(word) ? [] : (byWord().get(word) ?? []);
      const rarity = Math.log(1 + paths.length / holders.length);
      for (const path of holders) add(path, nameOf(path).toLowerCase().includes(word) ? 2 * rarity : rarity);
    }
    return best(scores, limit);
  }

  return { paths, has: (path) => entries().has(tidy(path)), named, matching };
}

async function listWithGit(folder: string, env: Environment): Promise<string[]> {
  const args = ['ls-files', '-z', '-t', '--cached', '--others', '--deleted', '--exclude-standard'];
  const paths = new Set<string>();
  for (const entry of splitAtNul(await git(folder, args, env))) {
    // A deleted file is listed twice: as tracked, and then with the tag R.
    if (entry.startsWith('R ')) paths.delete(tidy(entry.slice(2)));
    else paths.add(tidy(entry.slice(2)));
  }
  return [...paths].sort();
}

/** The highest scores; among equals, the shortest path. */
function best(scores: Map<string, number>, limit: number): string[] {
  const top: { path: string; rank: number }[] = [];
  for (const [path, score] of scores) {
    const rank = score - path.length / 1e4;
    const place = top.findLastIndex((other) => other.rank >= rank) + 1;
    if (place >= limit) continue;
    top.splice(place, 0, { path, rank });
    top.length = Math.min(top.length, limit);
  }
  return top.map(({ path }) => path);
}

function withFolders(paths: string[]): Set<string> {
  const entries = new Set<string>();
  for (const path of paths) {
    for (let end = path.length; end > 0 && !entries.has(path.slice(0, end)); end = path.lastIndexOf('/', end - 1)) {
      entries.add(path.slice(0, end));
    }
  }
  return entries;
}

function groupBy(paths: string[], keysOf: (path: string) => Iterable<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    for (const key of keysOf(path)) {
      const group = groups.get(key);
      if (group) group.push(path);
      else groups.set(key, [path]);
    }
  }
  return groups;
}

function wordsOf(text: string): Set<string> {
  const spaced = text.replace(/(?<=[a-z\d])(?=[A-Z])/g, ' ').toLowerCase();
  return new Set(spaced.match(/\p{L}{2,}/gu)?.map((word) => word.replace(/(?<=..[^sui])s$/, '')));
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function tidy(path: string): string {
  return path.replaceAll('\\', '/').replace(/^\.\/|\/$/g, '');
}

/** Most turns need one table or none, and each takes a while to build for a large repository. */
function once<T>(build: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= build();
    return value;
  };
}
