import { literal } from './parse';
import { locate } from './paths';
import type { Write } from './use';

const PATCHED_FILE = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/gm;

/** The files of a patch in Codex's format. */
export function patchWrites(patch: string, cwd: string | null): Write[] {
  return [...patch.matchAll(PATCHED_FILE)].flatMap(([, action, name = '']) => {
    const path = locate(literal(name.trim()), cwd);
    return path === null ? [] : { path, removes: action === 'Delete File' };
  });
}
