// Comments on lines: where each one is now, and what the agent gets for it.
import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { quotedText } from '../agents/quoted';
import { clipMiddle, oneLine } from '../text/clip';
import { fenced } from '../text/fenced';
import type { Attachment } from '../turn/turn';
import { fingerprint } from '../workspace/fingerprint';
import { maskStored } from '../workspace/known-secrets';
import { pathInside } from '../workspace/paths';
import type { Comment } from './record';

/** Lines count from 1, and `last` is one of them. */
export interface Place {
  line: number;
  last: number;
}

const NEIGHBOURS = 3;
const MARKED_LENGTH = 200;
const CODE_LENGTH = 8000;
const LABEL_LENGTH = 60;
/** How many lines may have come between a comment's neighbours, when its own were rewritten. */
const GROWTH = 20;

export const COMMENTS_PROMPT = 'Address these review comments.';

export const splitLines = (text: string): string[] => text.replace(/^\uFEFF/, '').split(/\r?\n/);

/** Indentation is left out, so that a comment stays on a line that was wrapped in a block. */
const markOf = (line: string): string => fingerprint(line.trim().slice(0, MARKED_LENGTH));
const BLANK = markOf('');

export function newComment(
  stateFolder: string,
  words: Pick<Comment, 'path' | 'text' | 'author'>,
  lines: string[],
  { line, last }: Place,
): Comment {
  const all = lines.map(markOf);
  const { agreeing, isAt } = comparing(all);
  const above = all.slice(Math.max(0, line - 1 - NEIGHBOURS), line - 1);
  const [own, below] = [all.slice(line - 1, last), all.slice(last, last + NEIGHBOURS)];
  const supportAt = (start: number): number =>
    agreeing(above, start - above.length) + agreeing(below, start + own.length);
  const ofTwins = all.reduce(
    (most, _, at) => (at !== line - 1 && isAt(own, at) ? Math.max(most, supportAt(at)) : most),
    -1,
  );
  const marks = { above, own, below, twinSupport: Math.min(ofTwins, supportAt(line - 1) - 1) };
  const code = clipMiddle(maskStored(stateFolder, lines.slice(line - 1, last).join('\n')), CODE_LENGTH);
  return { ...words, id: randomUUID(), line, code, marks };
}

function comparing(marks: string[]) {
  return {
    isAt: (wanted: string[], start: number): boolean => wanted.every((mark, at) => marks[start + at] === mark),
    agreeing: (wanted: string[], start: number): number =>
      wanted.filter((mark, at) => mark !== BLANK && marks[start + at] === mark).length,
  };
}

/** Gives a function that finds a comment in this text. Null if its lines are gone. */
export function placer(lines: string[]): (comment: Comment) => Place | null {
  const marks = lines.map(markOf);
  const { agreeing, isAt } = comparing(marks);

  return ({ line, marks: { above, own, below, twinSupport } }) => {
    let best: { place: Place; score: number } | undefined;
    function consider(start: number, end: number, bonus: number): void {
      const distance = Math.abs(start + 1 - line) / (marks.length + line + 1);
      const support = agreeing(above, start - above.length) + agreeing(below, end);
      // Its twin, such as another closing brace, must not take the comment over when its own line goes.
      if (support <= twinSupport) return;
      const score = bonus + support - distance;
      if (!best || score > best.score) best = { place: { line: start + 1, last: end }, score };
    }
    for (let start = 0; start < marks.length; start++) {
      if (isAt(own, start)) consider(start, start + own.length, 2 * own.length);
      // Its lines may have been rewritten between neighbours that still stand.
      if (above.length === 0 ? start > 0 : !isAt(above, start - above.length)) continue;
      const limit = Math.min(marks.length, start + own.length + GROWTH);
      for (let end = start + 1; end <= limit; end++) {
        if (below.length === 0 ? end === marks.length : isAt(below, end)) consider(start, end, 0);
      }
    }
    return best?.place ?? null;
  };
}

/** `lines` is the file now, and `cwd` is where the agent works. */
export function attachmentOf(
  comment: Comment,
  lines: string[],
  { root, cwd }: { root: string; cwd: string },
): Attachment {
  const { id, text, author } = comment;
  const place = placer(lines)(comment);
  const { line, last } = place ?? { line: comment.line, last: comment.line + comment.marks.own.length - 1 };
  const numbers = last > line ? `${line}-${last}` : `${line}`;
  const path = posix.relative(`/${pathInside(root, cwd) ?? ''}`, `/${comment.path}`);
  const code = place ? clipMiddle(lines.slice(line - 1, last).join('\n'), CODE_LENGTH) : comment.code;
  const parts = [
    `${path}:${numbers}${place ? '' : ' (as it was: these lines are no longer there)'}`,
    fenced(code, ''),
    author ? `Finding by ${author}: ${text}` : `Comment: ${text}`,
  ];
  const label = `${posix.basename(path)}:${numbers} ${oneLine(text, LABEL_LENGTH)}`;
  return { id, path, label, text: quotedText(parts.join('\n'), cwd) };
}
