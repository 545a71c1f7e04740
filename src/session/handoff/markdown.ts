import { stripVTControlCharacters } from 'node:util';
import MarkdownIt from 'markdown-it';
import { VERBATIM } from './content';

// Entries are cut from the source, so only the block structure is needed.
const parser = new MarkdownIt('commonmark').disable(['inline', 'reference']);

export interface Block {
  /** markdown-it's name for it: paragraph, heading, list_item, blockquote, fence, code_block, html_block or hr. */
  type: string;
  /** Line indexes, from 0; `end` is exclusive. */
  start: number;
  end: number;
  /** Of a heading. */
  depth: number;
  /** A heading's words, or the code in a code block. */
  text: string;
  /** Of a fence. */
  language: string;
}

/** The top-level blocks, with each item of a list as a block of its own. */
export function blocksOf(lines: string[]): Block[] {
  const tokens = parser.parse(`${lines.join('\n')}\n`, {});
  return tokens.flatMap(({ type, level, map, tag, content, info }, index) => {
    const isTopLevel = type === 'list_item_open' ? level === 1 : level === 0 && !type.endsWith('_list_open');
    if (!isTopLevel || !map) return [];
    const isHeading = type === 'heading_open';
    return {
      type: type.replace('_open', ''),
      start: map[0],
      end: map[1],
      depth: isHeading ? Number(tag.slice(1)) : 0,
      text: isHeading ? (tokens[index + 1]?.content ?? '') : content.replace(/\n$/, ''),
      language: info.trim(),
    };
  });
}

/** The lines without what pasting and editors leave in them unseen. A verbatim fence is left exactly as it is. */
export function cleanLines(text: string): string[] {
  const typed = text.replace(/^\uFEFF/, '').split(/\r\n|\r|\n/);
  const lines = typed.map((line) =>
    stripVTControlCharacters(line).replaceAll('\0', '').replaceAll('\u00a0', ' ').trimEnd(),
  );
  const fences = text.includes(VERBATIM) ? blocksOf(lines).filter(({ language }) => language === VERBATIM) : [];
  for (const { start, end } of fences) {
    for (let index = start + 1; index < end - 1; index++) lines[index] = typed[index] ?? '';
  }
  return lines;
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
