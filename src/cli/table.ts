import { excerpt } from '../telemetry/report/wording';
import { inert, paint } from './output';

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
    const cells = rows.filter((row) => row.length > 1).map((row) => excerpt(inert(row[index] ?? ''), MAX_COLUMN));
    return { alignRight, width: cells.reduce((widest, cell) => Math.max(widest, cell.length), title.length) };
  });
  const left = leading.reduce((width, column) => width - column.width - GAP.length, fullWidth);
  if (left < MIN_LAST_COLUMN && columns.some((column) => column.optional)) {
    const needed = <Cell>(cells: Cell[]): Cell[] => cells.filter((_, index) => !columns[index]?.optional);
    return table(needed(columns), rows.map(needed));
  }

  function line(row: string[]): string {
    if (row.length === 1) return paint('dim', excerpt(inert(row[0] ?? ''), fullWidth), process.stdout);
    const cells = row.map((cell, index) => {
      const column = leading[index];
      if (!column) return excerpt(inert(cell), Math.max(left, MIN_LAST_COLUMN));
      const text = excerpt(inert(cell), MAX_COLUMN);
      return column.alignRight ? text.padStart(column.width) : text.padEnd(column.width);
    });
    return cells.join(GAP).trimEnd();
  }

  return [paint('bold', line(columns.map((column) => column.title)), process.stdout), ...rows.map(line)].join('\n');
}
