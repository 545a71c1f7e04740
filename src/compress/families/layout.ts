import type { Family } from '../family';
import { endOfRun, isBlank, note } from '../lines';

const MIN_REPEATS = 5;
const MIN_BANNER_BYTES = 40;
const MIN_CHARACTER_RUN = 500;
const DECORATION = '=_-─━⎯*';

/** Runs of blank lines, of one line and of one character, and the width of banners. */
export const layout: Family = {
  name: 'layout',
  sign: /^/,
  shorten(lines) {
    const result: string[] = [];
    for (let start = 0; start < lines.length; ) {
      const line = lines[start] ?? '';
      const end = endOfRun(lines, start + 1, line === '' ? isBlank : (other) => other === line);
      const repeats = end - start - 1;
      const short = narrowBanner(countCharacterRuns(line));
      if (line !== '' || result.length > 0) result.push(short);
      if (line !== '' && repeats >= MIN_REPEATS) result.push(note(`the line above ${repeats} more times`));
      else if (line !== '') for (let copy = 0; copy < repeats; copy++) result.push(short);
      start = end;
    }
    return result;
  },
};

function narrowBanner(line: string): string {
  const character = line.charAt(0);
  if (!DECORATION.includes(character) || Buffer.byteLength(line) < MIN_BANNER_BYTES) return line;
  let start = 0;
  let end = line.length;
  while (line[start] === character) start++;
  const edge = character.repeat(3);
  if (start === end) return edge;
  while (line[end - 1] === character) end--;
  return start > 3 && end < line.length ? edge + line.slice(start, end) + edge : line;
}

function countCharacterRuns(line: string): string {
  if (line.length < MIN_CHARACTER_RUN) return line;
  let result = '';
  let copied = 0;
  for (let start = 0, end = 1; start < line.length; start = end++) {
    const code = line.charCodeAt(start);
    while (line.charCodeAt(end) === code) end++;
    if (end - start < MIN_CHARACTER_RUN) continue;
    result += line.slice(copied, start + 3) + note(`${end - start - 3} more of this character`);
    copied = end;
  }
  return result + line.slice(copied);
}
