import type { FileLinks } from '../../../src/extension/chat/file-links';
import { FILE_LINE } from '../../../src/text/file-lines';

interface Node {
  type: string;
  value?: string;
  url?: string;
  children?: Node[];
}

/** A remark plugin that makes a link of each `path:line` whose file exists. */
export function linkFileLines(links: FileLinks): (tree: Node) => void {
  function linked(node: Node): Node[] {
    const { type, value = '', children } = node;
    if (type === 'link' || type === 'linkReference') return [node];
    if (children) return [{ ...node, children: children.flatMap(linked) }];
    if (type !== 'text' && type !== 'inlineCode') return [node];
    const parts: Node[] = [];
    let end = 0;
    for (const { 0: whole, 1: path = '', 2: line, index } of value.matchAll(FILE_LINE)) {
      if (!Object.hasOwn(links, path)) continue;
      const url = `${encodeURIComponent(links[path] ?? '')}#L${line}`;
      parts.push({ type, value: value.slice(end, index) }, { type: 'link', url, children: [{ type, value: whole }] });
      end = index + whole.length;
    }
    return [...parts, { type, value: value.slice(end) }].filter((part) => part.value !== '');
  }
  return (tree) => {
    tree.children = tree.children?.flatMap(linked);
  };
}
