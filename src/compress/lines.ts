const TROUBLE =
  /\b(?:errors?|err|fail(?:s|ed|ures?)?|fatal|panic(?:ked)?|critical|severe|warn(?:ing)?|denied|refused|timed out|killed|cannot|unable)\b(?![=:] ?0\b)|(?:Error|Exception)\b(?![=:] ?0\b)/i;

/** Whether a line speaks of something going wrong. `errors=0` does not. */
export function soundsLikeTrouble(line: string): boolean {
  return TROUBLE.test(line);
}

/** One pattern out of several, so that each can have a line and a comment of its own. */
export function anyOf(patterns: RegExp[], prefix = '', flags = ''): RegExp {
  return new RegExp(`${prefix}(?:${patterns.map(({ source }) => source).join('|')})`, flags);
}

/** A remark of ours, in a form that cannot be taken for the tool's. */
export function note(text: string): string {
  return `[… ${text}]`;
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function isBlank(line: string): boolean {
  return line.trim() === '';
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

export function bytesOf(lines: string[]): number {
  return lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);
}

/** The index of the first line from `start` on that does not belong. */
export function endOfRun(lines: string[], start: number, belongs: (line: string, index: number) => boolean): number {
  let end = start;
  while (end < lines.length && belongs(lines[end] ?? '', end)) end++;
  return end;
}

/** Replaces each unbroken run of lines that belong, and keeps the rest. */
export function replaceRuns(
  lines: string[],
  belongs: (line: string, index: number) => boolean,
  replace: (run: string[]) => string[],
): string[] {
  const result: string[] = [];
  for (let start = 0; start < lines.length; ) {
    const end = endOfRun(lines, start, belongs);
    if (end > start) append(result, replace(lines.slice(start, end)));
    if (end < lines.length) result.push(lines[end] ?? '');
    start = end + 1;
  }
  return result;
}

/** Cuts the lines into sections, each starting at a heading. The first may have none. */
export function sectionsOf<T>(lines: T[], isHeading: (line: T, index: number) => boolean): T[][] {
  const sections: T[][] = [];
  let start = 0;
  lines.forEach((line, index) => {
    if (index === 0 || !isHeading(line, index)) return;
    sections.push(lines.slice(start, index));
    start = index;
  });
  if (start < lines.length) sections.push(lines.slice(start));
  return sections;
}

/** `push(...items)` overflows the stack on a long list. */
export function append<T>(list: T[], items: T[]): void {
  for (const item of items) list.push(item);
}

/** `flatMap`, which takes ten times as long to copy each item. */
export function flatMap<T, Item>(list: T[], itemsOf: (entry: T, index: number) => Item[]): Item[] {
  const result: Item[] = [];
  list.forEach((entry, index) => {
    append(result, itemsOf(entry, index));
  });
  return result;
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
