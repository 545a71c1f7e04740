import { diffArrays } from 'diff';

/** Past this many moved lines, counting would take seconds. */
export const MAX_EDITS = 2000;

export const isBinary = (content: Buffer): boolean => content.subarray(0, 8000).includes(0);

/** Lines added and removed. Null for binary content, or a change too tangled to count quickly. */
export function lineCounts(before: Buffer, after: Buffer): { added: number; removed: number } | null {
  if (isBinary(before) || isBinary(after)) return null;
  const [old, current] = [linesOf(before), linesOf(after)];
  // A line that only one side has cannot be a kept line. Without those even a rewrite is quick to compare.
  const parts = diffArrays(alsoIn(current, old), alsoIn(old, current), { maxEditLength: MAX_EDITS });
  if (!parts) return null;
  const kept = parts.reduce((sum, part) => sum + (part.added || part.removed ? 0 : part.count), 0);
  return { added: current.length - kept, removed: old.length - kept };
}

export const linesOf = (content: Buffer): string[] => content.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];

function alsoIn(other: string[], lines: string[]): string[] {
  const known = new Set(other);
  return lines.filter((line) => known.has(line));
}
