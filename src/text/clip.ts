// Every cut lands between whole characters.

export function sliceWhole(text: string, start: number, end = text.length): string {
  const whole = (index: number): number => ((text.charCodeAt(index) & 0xfc00) === 0xdc00 ? index - 1 : index);
  return text.slice(whole(Math.max(0, start)), whole(end));
}

/** At most `limit` characters, the last of which is "…" if any are missing. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${sliceWhole(text, 0, limit - 1)}…`;
}

/** The same, with each run of white space and control characters turned into one space. */
export function oneLine(text: string, limit = Number.POSITIVE_INFINITY): string {
  let line = '';
  // Word by word, so that the start of a long text costs no more than a short one.
  for (const [word] of text.matchAll(/[^\s\p{Cc}]+/gu)) {
    line += line ? ` ${word}` : word;
    if (line.length > limit) break;
  }
  return clip(line, limit);
}

/** The start and the end of a long text, verbatim, around a note of what is missing. */
export function clipMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  // Most of the room goes to the end, where an agent puts its question and the options.
  const head = sliceWhole(text, 0, Math.floor(limit / 4));
  const tail = sliceWhole(text, text.length - Math.floor((limit * 3) / 4));
  return `${head}\n[… ${text.length - head.length - tail.length} characters left out …]\n${tail}`;
}
