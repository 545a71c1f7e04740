const GAP = '[… the middle is left out here; it is in the file named below …]';
/** How far an end may shrink in order to stop at a line break. */
const LONGEST_LINE = 500;

/** The start and the end of a text, within `maxCharacters`, cut between lines or else between whole characters. */
export function bothEnds(text: string, maxCharacters: number): string {
  if (text.length <= maxCharacters) return text;
  const half = Math.floor((maxCharacters - GAP.length) / 2) - 1;
  const head = text.slice(0, half);
  const tail = text.slice(-half);
  const headBreak = head.lastIndexOf('\n');
  const tailBreak = tail.indexOf('\n');
  return [
    headBreak > 0 && half - headBreak < LONGEST_LINE ? head.slice(0, headBreak) : head.replace(/[\ud800-\udbff]$/, ''),
    GAP,
    tailBreak >= 0 && tailBreak < LONGEST_LINE ? tail.slice(tailBreak + 1) : tail.replace(/^[\udc00-\udfff]/, ''),
  ].join('\n');
}
