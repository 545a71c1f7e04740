// Edits to JSON with comments that touch nothing but the value in question. jsonc-parser's own `modify`
// reformats the neighbouring lines and drops comments beside a removed value.
import { applyEdits, createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';

const BYTE_ORDER_MARK = /^\uFEFF/;

/** Throws with the place of the first mistake. */
export function parseDocument(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(BYTE_ORDER_MARK, ' '), errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const lines = text.slice(0, first.offset).split(/\r\n?|\n/);
    const mistake = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw new Error(`${mistake.toLowerCase()} at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`);
  }
  if (root?.type !== 'object') throw new Error('it must hold one JSON object');
  return root;
}

/** Of two equal keys the last one counts, as in JSON.parse. */
export function member(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== 'object') return undefined;
  return object.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

export function replaceValue(text: string, node: Node, value: unknown): string {
  return applyEdits(text, [{ offset: node.offset, length: node.length, content: JSON.stringify(value) }]);
}

/** Adds a last element to an array, or with `key` a last member to an object, in the file's own layout. */
export function append(text: string, container: Node, key: string | null, value: unknown): string {
  const last = container.children?.at(-1);
  const closing = endOf(container) - 1;
  const endOfContent = text.slice(0, closing).trimEnd().length;
  const inside = text.slice(container.offset, closing);
  const inline = last !== undefined && !/[\r\n]/.test(inside);

  const newline = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = newline + indentationAt(text, container.offset);
  const inner = last ? newline + indentationAt(text, last.offset) : outer + step;
  const label = key === null ? '' : `${JSON.stringify(key)}: `;
  const item = inline
    ? ` ${label}${JSON.stringify(value)}`
    : inner + label + JSON.stringify(value, null, step).replaceAll('\n', inner);

  const hasTrailingComma = last !== undefined && commaAfter(text, last) !== null;
  const ending = (hasTrailingComma ? ',' : '') + (last || /[\r\n]/.test(inside) ? '' : outer);
  const withItem = text.slice(0, endOfContent) + item + ending + text.slice(endOfContent);
  return last && !hasTrailingComma ? `${withItem.slice(0, endOf(last))},${withItem.slice(endOf(last))}` : withItem;
}

/** Takes a value out of its array or object, with its key, its comma and the blanks before it. */
export function remove(text: string, value: Node): string {
  const item = value.parent?.type === 'property' ? value.parent : value;
  const siblings = item.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(item) - 1];
  const comma = commaAfter(text, item) ?? (previous ? commaAfter(text, previous) : null);
  const before = text.slice(0, item.offset).trimEnd();
  // A line comment before the item needs its line break, unless another one follows.
  const endsLine = /^,?[ \t]*[\r\n]/.test(text.slice(endOf(item)));
  const afterComment = before.slice(before.lastIndexOf('\n') + 1).includes('//');
  const start = afterComment && !endsLine ? item.offset : before.length;
  return applyEdits(text, [
    { offset: start, length: endOf(item) - start, content: '' },
    ...(comma === null ? [] : [{ offset: comma, length: 1, content: '' }]),
  ]);
}

/** Whether an array or object holds nothing, not even a comment. */
export function isEmpty(text: string, container: Node): boolean {
  return text.slice(container.offset + 1, endOf(container) - 1).trim() === '';
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function commaAfter(text: string, node: Node): number | null {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : null;
}

function indentationAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart, offset))?.[0] ?? '';
}
