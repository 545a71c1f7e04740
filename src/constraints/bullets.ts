// Reads the bullets of a Markdown file by line, so that one can be changed and the rest left byte for byte.

export interface Bullet {
  /** Its wrapped lines joined, without the mark. */
  text: string;
  /** The heading, lead-in line or outer bullet that it is listed under. */
  under: string | null;
  /** Indent, mark and checkbox. */
  mark: string;
  /** Its lines, from 0; `end` is exclusive. */
  start: number;
  end: number;
}

export interface Bullets {
  bullets: Bullet[];
  /** Lines with text that belongs to no bullet. */
  strays: number[];
  /** The line of a comment or a code fence that is never closed, and so hides the rest of the file. */
  unclosed: number | null;
}

const MARK = /^\s*(?:[-*+]\s+|[•◦▪‣·–—]\s*|-(?=[A-Za-z`])|\(?\d{1,3}[.)]\s+)(?:\[[ xX]?\]\s+)?/;
const HEADING = /^\s*(?:#{1,6}\s*(.*?)[\s#]*|\*\*([^*]+)\*\*:?\s*|(.+):\s*)$/;
const RULE = /^\s*(?:[-=*_]\s*){3,}$|^\s*[-*+]\s*$/;
const HIDDEN = /^---\n(?:[\w-]+:.*\n)+---(?=\n|$)|<!--[\s\S]*?(?:-->|$)|(?<=^|\n) *(```|~~~)[\s\S]*?(?:\n *\1|$)/g;

export function bulletsOf(typedLines: string[]): Bullets {
  const result: Bullets = { bullets: [], strays: [], unclosed: null };
  const whole = typedLines.join('\n');
  const lines = whole
    .replace(HIDDEN, (hidden: string, _fence: string, at: number) => {
      if (!/(?:-->|\n *(?:```|~~~|---))$/.test(hidden)) result.unclosed = whole.slice(0, at).split('\n').length - 1;
      return hidden.replace(/[^\n]+/g, '');
    })
    .split('\n');

  let heading: string | null = null;
  let outer: Bullet | null = null;
  for (const [index, line] of lines.entries()) {
    if (line.trim() === '' || RULE.test(line)) continue;
    const mark = MARK.exec(line)?.[0];
    const last = result.bullets.at(-1);
    if (mark) {
      const isInner: boolean = outer !== null && indentOf(mark) > indentOf(outer.mark);
      const under: string | null = isInner && outer ? outer.text : heading;
      const bullet: Bullet = { text: line.slice(mark.length).trim(), under, mark, start: index, end: index + 1 };
      result.bullets.push(bullet);
      if (!isInner) outer = bullet;
    } else if (last?.end === index && !/^\s*#/.test(line) && /^[\s\p{Ll}]/u.test(line)) {
      last.text += ` ${line.trim()}`;
      last.end++;
    } else if (HEADING.test(line) || /^\s*(?:={3,}|-{3,})\s*$/.test(lines[index + 1] ?? '')) {
      heading = HEADING.exec(line)?.slice(1).find(Boolean) ?? line.trim();
      outer = null;
    } else result.strays.push(index);
  }
  return result;
}

function indentOf(mark: string): number {
  return mark.replaceAll('\t', '    ').search(/\S/);
}
