// Other layouts of a search's result, rewritten as grep prints it: `file:12:match` and `file-13-context`.
import { flatMap, isBlank, sectionsOf } from '../../lines';

const SELECT_STRING_ROW = /^([> ] )?((?:[A-Za-z]:)?[^\s:][^:]{0,300}):(\d+):/;
const UNDER_HEADING = /^(?:\d+([:-])|--$)/;
/** PowerShell breaks lines at its console's width, and no console is narrower. */
const MIN_WIDTH = 79;

export function asGrepLines(lines: string[], command: string): string[] {
  const words = command.toLowerCase().split(/[\s|;("']/);
  if (words.includes('select-string') || words.includes('sls')) return fromSelectString(lines);
  return words.includes('--heading') ? fromHeadings(lines) : lines;
}

function fromSelectString(lines: string[]): string[] {
  const width = lines.reduce((widest, { length }) => Math.max(widest, length), MIN_WIDTH);
  const wasBroken = lines.filter(({ length }) => length === width).length > 1;
  const startsRow = (line: string, index: number): boolean =>
    lines[index - 1]?.length !== width || SELECT_STRING_ROW.test(line) || !wasBroken;
  return sectionsOf(lines, startsRow)
    .map((pieces) => pieces.join(''))
    .filter((row) => !isBlank(row))
    .map((row) => row.replace(SELECT_STRING_ROW, row.startsWith(' ') ? '$2-$3-' : '$2:$3:'));
}

/** `rg --heading -n` names a file once, and parts the files with an empty line. */
function fromHeadings(lines: string[]): string[] {
  const files = sectionsOf(lines, (line) => line === '').map((section) => section.filter(Boolean));
  return flatMap(files, (section) => {
    const [file, ...rows] = section;
    if (rows.length === 0 || !rows.every((row) => UNDER_HEADING.test(row))) return section;
    return rows.map((row) => (row === '--' ? row : `${file}${UNDER_HEADING.exec(row)?.[1]}${row}`));
  });
}
