// Follows a file's lines through its versions, to tell the session's from those of anyone else.

import { hunksBetween, overlap } from '../workspace/snapshots/hunks';
import { linesOf } from '../workspace/snapshots/line-counts';
import type { Hunk } from '../workspace/snapshots/merge-lines';

export interface Version {
  content: Buffer;
  /** The session made it from the version before. */
  isOwn: boolean;
  /** The file has been committed since, so that HEAD may hold the session's lines up to here. */
  mayBeCommitted: boolean;
}

interface Line {
  text: string;
  /** Whether it is in the file with and without the session's work. */
  state: 'plain' | 'added' | 'removed';
  /** It comes from someone's edit of both the session's lines and others. */
  isMixed?: boolean;
}

/**
 * The last version as it would be without the session's uncommitted work. A later edit of the session's own lines,
 * such as a revert or a correction, counts as part of that work.
 */
export function withoutOwnLines(
  first: Buffer,
  versions: Version[],
  head: Buffer,
): { content: Buffer; isMixed: boolean } {
  let lines = linesOf(first).map((text): Line => ({ text, state: 'plain' }));
  for (const { content, isOwn, mayBeCommitted } of versions) {
    lines = edited(lines, hunksBetween(textsOf(lines, 'removed'), linesOf(content)), isOwn);
    lines = settled(lines, mayBeCommitted ? linesOf(head) : null);
  }
  const content = Buffer.from(textsOf(lines, 'added').join(''), 'latin1');
  return { content, isMixed: lines.some(({ isMixed }) => isMixed) };
}

function textsOf(lines: Line[], without: Line['state']): string[] {
  return lines.filter(({ state }) => state !== without).map(({ text }) => text);
}

function edited(lines: Line[], hunks: Hunk[], isOwn: boolean): Line[] {
  const places = [...lines.flatMap(({ state }, index) => (state === 'removed' ? [] : index)), lines.length];
  const pieces: Line[][] = [];
  let done = 0;
  for (const hunk of hunks) {
    // The span takes in the removed lines on both sides.
    const [from, to] = [Math.max(done, (places[hunk.start - 1] ?? -1) + 1), places[hunk.end] ?? lines.length];
    const span = lines.slice(from, to);
    const isInside = lines[from - 1]?.state === 'added' && lines[to]?.state === 'added';
    pieces.push(lines.slice(done, from), isOwn ? ownEdit(span, hunk.lines) : othersEdit(span, hunk.lines, isInside));
    done = to;
  }
  return [...pieces, lines.slice(done)].flat();
}

function ownEdit(span: Line[], texts: string[], isMixed = span.some((line) => line.isMixed)): Line[] {
  return [
    ...textsOf(span, 'added').map((text): Line => ({ text, state: 'removed', isMixed })),
    ...texts.map((text): Line => ({ text, state: 'added', isMixed })),
  ];
}

function othersEdit(span: Line[], texts: string[], isInside: boolean): Line[] {
  const has = (state: Line['state']): boolean => span.some((line) => line.state === state);
  const written = new Set(texts);
  const bringsBack = span.some(({ state, text }) => state === 'removed' && text.trim() !== '' && written.has(text));
  if (has('added') || bringsBack) return ownEdit(span, texts, has('plain') || undefined);
  if (!has('plain') && (isInside || textsOf(span, 'added').join('') === texts.join(''))) return ownEdit(span, texts);
  const firstKept = span.findIndex(({ state }) => state !== 'removed');
  const plain = texts.map((text): Line => ({ text, state: 'plain' }));
  const removed = span.filter(({ state }) => state === 'removed');
  return firstKept === 0 ? [...plain, ...removed] : [...removed, ...plain];
}

/** A run of the session's lines stops being its work once it changes nothing, or is the same in `head`. */
function settled(lines: Line[], head: string[] | null): Line[] {
  // Git may store other line endings than the checkout has.
  const bare = (texts: string[]): string[] => texts.map((text) => text.replace(/\r\n$/, '\n'));
  const uncommitted = head && hunksBetween(bare(textsOf(lines, 'removed')), bare(head));
  const pieces: Line[][] = [];
  let start = 0;
  for (const run of runsOf(lines)) {
    const kept = textsOf(run, 'removed');
    const span = { start, end: start + kept.length };
    const removed = new Set(bare(textsOf(run, 'added')));
    // A deletion has no lines to overlap, and a neighbour's edit takes it into its own hunk.
    const isTouched = (hunk: Hunk): boolean =>
      overlap(hunk, span) ||
      (kept.length === 0 && hunk.start <= start && start <= hunk.end && hunk.lines.some((text) => removed.has(text)));
    const isSettled = kept.join('') === textsOf(run, 'added').join('') || (uncommitted && !uncommitted.some(isTouched));
    pieces.push(isSettled ? kept.map((text) => ({ text, state: 'plain' })) : run);
    start = span.end;
  }
  return pieces.flat();
}

function runsOf(lines: Line[]): Line[][] {
  const runs: Line[][] = [];
  for (const line of lines) {
    const open = runs.at(-1);
    if (open && (open[0]?.state === 'plain') === (line.state === 'plain')) open.push(line);
    else runs.push([line]);
  }
  return runs;
}
