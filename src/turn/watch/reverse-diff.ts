// The agent's own record of an edit tells it from other changes to the file, where no copy was taken in between.
import { applyPatch, parsePatch, reversePatch } from 'diff';
import { MASK } from '../../workspace/secrets';
import type { Edit } from '../../workspace/snapshots/git-moves';
import { readObject, writeObject } from '../../workspace/snapshots/objects';

/** A diff that was shortened has a line that begins otherwise. */
const DIFF_LINE = /^(?:[ +\-\\@]|$)/;

/**
 * What is left of a change without the edit that `diff` records. Null if the diff does not fit the file. `isOnlyEdit`
 * says that no other step of the agent lies in the change.
 */
export function withoutDiff(store: string, { before, after }: Edit, diff: string, isOnlyEdit: boolean): Edit | null {
  const lines = diff.split('\n');
  if (!before?.hash || !after?.hash || !diff.startsWith('@@') || !lines.every((line) => DIFF_LINE.test(line)))
    return null;
  const [old, current] = [readObject(store, before.hash).toString(), readObject(store, after.hash)];
  const removed = lines.filter((line) => line.startsWith('-')).map((line) => line.slice(1).replace(/\r$/, ''));
  if (!areTrueCopies(removed, old, isOnlyEdit)) return null;
  const text = current.toString();
  const reversed = Buffer.from(text).equals(current) && reverse(text, diff);
  if (reversed === false || reversed === text) return null;
  // An edit tool may also change line ends or the last newline, and its diff does not say so.
  const bare = (content: string): string => content.replaceAll('\r\n', '\n').trimEnd();
  if (bare(reversed) === bare(old)) return { before, after: before };
  const content = Buffer.from(reversed);
  return { before, after: { ...after, size: content.length, hash: writeObject(store, content) } };
}

/** Undo would write these lines. A stored diff has its secrets masked, and an agent may have turned tabs into spaces. */
function areTrueCopies(removed: string[], old: string, mustBeOld: boolean): boolean {
  const exact = new Set(old.split(/\r?\n/));
  const trimmed = new Set([...exact].map((line) => line.trim()));
  return removed.every((line) => exact.has(line) || !(mustBeOld || line.includes(MASK) || trimmed.has(line.trim())));
}

function reverse(text: string, diff: string): string | false {
  try {
    const [patch, another] = parsePatch(diff);
    return patch && !another ? applyPatch(text, reversePatch(patch)) : false;
  } catch {
    return false;
  }
}
