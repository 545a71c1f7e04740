// Lists a folder as git would, for where git cannot.
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Ignore } from 'ignore';
import { hasCode } from './errors';

export const DEPENDENCIES_AND_CACHES = /^(?:\.(?:hg|svn|venv|cache|next|tox|\w+_cache)|node_modules|__pycache__|venv)$/;

interface Walk {
  paths: string[];
  /** Folders end in a slash, and what they hold is not listed. */
  ignored: string[];
  /** The folders that hold a `.git`, each with its closing slash. */
  repositories: string[];
  isWhole: boolean;
}

/** One .gitignore, and the folder that holds it. */
interface IgnoreFile {
  prefix: string;
  rules: Ignore;
}

export async function walk(root: string, maxEntries: number): Promise<Walk> {
  const found: Walk = { paths: [], ignored: [], repositories: [], isWhole: true };
  const folders = [{ prefix: '', inherited: [] as IgnoreFile[] }];
  for (const { prefix, inherited } of folders) {
    if (!found.isWhole) break;
    const entries = await readdir(join(root, prefix), { withFileTypes: true }).catch(unlessUnreadable([]));
    const hasRules = entries.some((entry) => entry.name === '.gitignore' && entry.isFile());
    const rules = hasRules ? [...inherited, await readIgnoreFile(root, prefix)] : inherited;
    for (const entry of entries) {
      const path = prefix + entry.name + (entry.isDirectory() ? '/' : '');
      if (entry.name === '.git') found.repositories.push(prefix);
      else if (DEPENDENCIES_AND_CACHES.test(entry.name) || isIgnored(path, rules)) found.ignored.push(path);
      else if (entry.isDirectory()) folders.push({ prefix: path, inherited: rules });
      else found.paths.push(path);
    }
    found.isWhole = Math.max(found.paths.length, folders.length) <= maxEntries;
  }
  found.paths.sort();
  return found;
}

async function readIgnoreFile(root: string, prefix: string): Promise<IgnoreFile> {
  const { default: ignore } = await import('ignore');
  const text = await readFile(join(root, prefix, '.gitignore'), 'utf8').catch(unlessUnreadable(''));
  return { prefix, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) };
}

/** The deepest file that speaks of the path decides. */
function isIgnored(path: string, files: IgnoreFile[]): boolean {
  const verdicts = files.map(({ prefix, rules }) => rules.test(path.slice(prefix.length)));
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

function unlessUnreadable<T>(nothing: T): (error: unknown) => T {
  return (error) => {
    if (['EACCES', 'EPERM', 'ENOENT'].some((code) => hasCode(error, code))) return nothing;
    throw error;
  };
}
