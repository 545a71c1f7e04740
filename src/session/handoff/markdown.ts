import type { RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';

// Entries are cut from the source, so only the block structure is needed. Inline syntax is also where the parser
// takes quadratic time on hostile text.
const INLINE =
  'attention autolink characterEscape characterReference codeText definition hardBreakEscape htmlText labelEnd labelStartImage labelStartLink';
const BLOCKS_ONLY = { extensions: [{ disable: { null: INLINE.split(' ') } }] };

export interface Block {
  node: RootContent;
  /** Line indexes, from 0; `end` is exclusive. */
  start: number;
  end: number;
}

/** The top-level blocks, with each item of a list as a block of its own. */
export function blocksOf(lines: string[]): Block[] {
  const { children } = fromMarkdown(lines.join('\n'), BLOCKS_ONLY);
  return children
    .flatMap((node): RootContent[] => (node.type === 'list' ? node.children : [node]))
    .map((node) => ({ node, start: (node.position?.start.line ?? 1) - 1, end: node.position?.end.line ?? 0 }));
}

export function isBlank(line: string | undefined): boolean {
  return !line?.trim();
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** Removes the indentation that all lines share, or at most `limit` of it. */
export function dedent(lines: string[], limit = Number.POSITIVE_INFINITY): string[] {
  const shared = lines.reduce((least, line) => (isBlank(line) ? least : Math.min(least, indentOf(line))), limit);
  return lines.map((line) => line.slice(Math.min(shared, indentOf(line))));
}
