// What `target_files` and `context_policy` add to a brief: only names that come from the workspace itself.
import { posix } from 'node:path';
import type { FileIndex } from '../workspace/file-index';
import type { Repository } from './model/repository';
import type { ExecutionSpec } from './spec';

const MAX_LISTED = 8;
const CREATES = /\b(add|create|write|generate|scaffold|new|extract|move|rename|split|copy)\b/i;
const LEAVES_WORKSPACE = /^([/~]|[a-z]:)|(^|\/)\.\.(\/|$)/i;

/** The targets that exist, and those that the task creates. */
export function realTargets({ target_files, scope }: ExecutionSpec, typed: string, files: FileIndex | null): string[] {
  const targets = target_files.flatMap((target) => {
    const path = posix.normalize(target.trim().replace(/^@/, '').replaceAll('\\', '/'));
    if (path === '.' || LEAVES_WORKSPACE.test(path)) return [];
    if (files?.has(path)) return [path];
    const isNamed = typed.includes(posix.basename(path));
    if (scope === 'new' || (isNamed && (!files || CREATES.test(typed)))) return [path];
    const meant = files?.named(path) ?? [];
    return meant.length === 1 ? meant : [];
  });
  return [...new Set(targets)].slice(0, MAX_LISTED);
}

/** `said` is what the agent is told anyway. */
export function hintsFor(
  spec: ExecutionSpec,
  said: string,
  { files, changed }: Pick<Repository, 'files' | 'changed'>,
): string[] {
  const unnamed = spec.target_files.filter((path) => files?.has(path) && !said.includes(path));
  const targets = (): string[] => listed('Files that may be relevant', unnamed);
  const changes = (label: string): string[] => listed(label, changed);
  const layout = (): string[] => listed('Top-level folders', topFolders(files?.paths ?? []));
  const hints: Record<ExecutionSpec['context_policy'], () => string[]> = {
    none: () => [],
    targeted: targets,
    changed: () => [...targets(), ...changes('Files with uncommitted changes')],
    diff: () => [...targets(), ...changes('Uncommitted changes (see `git diff HEAD`)')],
    tree: () => [...targets(), ...layout()],
    full: () => [...targets(), ...changes('Files with uncommitted changes'), ...layout()],
  };
  return hints[spec.context_policy]();
}

function listed(label: string, paths: string[]): string[] {
  if (paths.length === 0) return [];
  // Quoted where a name could be read as an @mention or as a sentence of the user's.
  const names = paths.slice(0, MAX_LISTED).map((path) => (/^@|\s/.test(path) ? JSON.stringify(path) : path));
  const more = paths.length > MAX_LISTED ? ` and ${paths.length - MAX_LISTED} more` : '';
  return [`${label}: ${names.join(', ')}${more}`];
}

function topFolders(paths: string[]): string[] {
  return [...new Set(paths.flatMap((path) => /^[^./][^/]*\//.exec(path)?.[0] ?? []))];
}
