/** The start and the end of a long text, verbatim, around a note of what is missing. */
export function clipMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  // Most of the room goes to the end, where an agent puts its question and the options.
  const head = wholeCharacters(text.slice(0, limit / 4));
  const tail = wholeCharacters(text.slice((-limit * 3) / 4));
  return `${head}\n[… ${text.length - head.length - tail.length} characters left out …]\n${tail}`;
}

export function oneLine(text: string, limit: number): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length <= limit ? line : `${wholeCharacters(line.slice(0, limit - 1))}…`;
}

export function unique(items: string[]): string[] {
  return [...new Set(items)];
}

function wholeCharacters(slice: string): string {
  return slice.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
}
