import anyWidth from 'string-width';
import { clip, oneLine } from '../text/clip';
import { paint, printable } from './output';

const GAP = '  ';
const WIDTH_WHEN_PIPED = 140;
const MIN_LAST_COLUMN = 20;
const MAX_COLUMN = 48;

export interface Column {
  title: string;
  alignRight?: boolean;
  /** Left out of a terminal that is too narrow for it. */
  optional?: boolean;
}

/** One line for each row. The last column takes the width that is left; a row of one cell is a note across all. */
export function table(columns: Column[], rows: string[][]): string {
  const fullWidth = process.stdout.columns || WIDTH_WHEN_PIPED;
  const leading = columns.slice(0, -1).map(({ title, alignRight }, index) => {
    const cells = rows.filter((row) => row.length > 1).map((row) => fitted(row[index] ?? '', MAX_COLUMN));
    return { alignRight, width: cells.reduce((widest, cell) => Math.max(widest, stringWidth(cell)), title.length) };
  });
  const left = leading.reduce((width, column) => width - column.width - GAP.length, fullWidth);
  if (left < MIN_LAST_COLUMN && columns.some((column) => column.optional)) {
    const needed = <Cell>(cells: Cell[]): Cell[] => cells.filter((_, index) => !columns[index]?.optional);
    return table(needed(columns), rows.map(needed));
  }

  function line(row: string[]): string {
    if (row.length === 1) return paint('dim', fitted(row[0] ?? '', fullWidth), process.stdout);
    const cells = row.map((cell, index) => {
      const column = leading[index];
      if (!column) return fitted(cell, Math.max(left, MIN_LAST_COLUMN));
      const text = fitted(cell, MAX_COLUMN);
      const padding = ' '.repeat(Math.max(0, column.width - stringWidth(text)));
      return column.alignRight ? padding + text : text + padding;
    });
    return cells.join(GAP).trimEnd();
  }

  return [paint('bold', line(columns.map((column) => column.title)), process.stdout), ...rows.map(line)].join('\n');
}

/** Our own punctuation is narrow, and the first text that is not ASCII costs the library some 20 ms. */
const stringWidth = (text: string): number => anyWidth(text.replace(/[…–·’]/g, '.'));

/** One line of at most `width` columns. A wide character takes two. */
function fitted(text: string, width: number): string {
  let line = oneLine(printable(text), width);
  for (let length = width - 1; stringWidth(line) > width; length--) line = clip(line, length);
  return line;
}
