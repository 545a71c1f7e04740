// Path patterns read as in .gitignore: a name without a slash inside matches at any depth, `*` stays within a name, `**`
// crosses folders, and a folder covers all that is in it. Letter case is ignored, as most desktops' disks do.
import { matchesName } from '../shell/paths';
import type { Bans } from './record';

/** Installed packages have their own package.json and README, which no rule about the project means. */
export const INSTALLED = ['node_modules', '.git', '.venv', 'venv', 'site-packages'];

/** `path` is relative to the project, with forward slashes. */
export function matchesPath(pattern: string, path: string): boolean {
  const wanted = namesOf(pattern.replaceAll('\\', '/'));
  if (wanted.length === 0) return false;
  const names = namesOf(path);
  // How many of the path's names the pattern can have taken so far. No backtracking, so no pattern is slow.
  let reached = [0];
  for (const part of pattern.slice(0, -1).match(/[/\\]/) ? wanted : ['**', ...wanted]) {
    reached =
      part === '**'
        ? [...new Set(reached.flatMap((from) => depthsFrom(names, from)))]
        : reached.filter((at) => at < names.length && matchesName(part, names[at] ?? '')).map((at) => at + 1);
  }
  return reached.length > 0;
}

/** `names` are the paths under which one file is known: as written, and with links resolved. */
export function forbidsPath({ forbids, allows, isReadOnly }: Bans, names: string[]): boolean {
  const isIn = (patterns: string[]): boolean =>
    patterns.some((pattern) => names.some((name) => matchesPath(pattern, name)));
  if (names.length === 0 || isIn(allows.paths)) return false;
  if (isReadOnly) return true;
  return forbids.paths.length > 0 ? isIn(forbids.paths) : allows.paths.length > 0;
}

/** A rule's reads or commits, for `forbidsPath`. */
export function onFiles(forbidden: string[], allowed: string[] = []): Bans {
  return { forbids: { paths: forbidden, commands: [] }, allows: { paths: allowed, commands: [] } };
}

function namesOf(path: string): string[] {
  return path
    .normalize()
    .toLowerCase()
    .split('/')
    .filter((name) => name !== '' && name !== '.');
}

function depthsFrom(names: string[], from: number): number[] {
  const depths = [from];
  for (let at = from; at < names.length && !INSTALLED.includes(names[at] ?? ''); at++) depths.push(at + 1);
  return depths;
}
