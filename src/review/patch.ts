// A session's changes as text for a model.
import { structuredPatch } from 'diff';
import { isBinary, MAX_EDITS } from '../workspace/snapshots/line-counts';
import type { ReviewFile } from './changes';

/** Whole files, as many as fit in `room` characters. `leftOut` names the others. */
export function patchOf(files: ReviewFile[], room: number): { text: string; leftOut: string[] } {
  const parts: string[] = [];
  const leftOut: string[] = [];
  let left = room;
  for (const file of files) {
    const part = partOf(file);
    if (part === null || part.length > left) leftOut.push(file.path);
    else {
      parts.push(part);
      left -= part.length;
    }
  }
  return { text: parts.join('\n\n'), leftOut };
}

/** Each line has its number in today's file, because a model miscounts from a hunk's header. */
function partOf({ path, before, now }: ReviewFile): string | null {
  const title = `=== ${path} (${!before ? 'added' : now ? 'modified' : 'deleted'})`;
  if ([before, now].some((side) => side && isBinary(side.content))) return `${title}\nBinary file`;
  const [old, fresh] = [before?.content.toString() ?? '', now?.content.toString() ?? ''];
  const patch = structuredPatch(path, path, old, fresh, '', '', { context: 8, maxEditLength: MAX_EDITS });
  const hunks = patch?.hunks.map(({ newStart, lines }) => {
    let number = newStart;
    return lines.map((line) => `${/^[-\\]/.test(line) ? '' : number++}\t${line}`).join('\n');
  });
  return hunks ? `${title}\n${hunks.join('\n...\n')}` : null;
}
