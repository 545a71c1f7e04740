import type { Family, Job } from '../family';
import { replaceRuns, sliceWhole } from '../lines';

/** Source quoted beside a gutter, as Jest, Vitest, Babel, GCC, rustc, Ruff and Biome print it. */
const GUTTER = /^ {0,12}(> {0,6})?(?:(\d{1,7}) ?)?[|│](?: (.*))?$/;
const POINTER = /^[ |_]*[\^~+-]/;
const MAX_SOURCE_LINE = 300;

export function isExcerpt(line: string): boolean {
  return GUTTER.test(line);
}

/** Keeps the lines that an excerpt points at, and its labels. Text that points at nothing may be a table, and stays. */
function trimExcerpts(lines: string[], job: Job): string[] {
  return replaceRuns(lines, isExcerpt, (run) => {
    const rows = run.map((line) => {
      const [, arrow, number, text = ''] = GUTTER.exec(line) ?? [];
      return { line, text, isSource: number !== undefined, hasArrow: arrow !== undefined };
    });
    const points = (row?: (typeof rows)[number]): boolean => row?.isSource === false && POINTER.test(row.text);
    const pointedAt = rows.map((row, index) => row.isSource && (row.hasArrow || points(rows[index + 1])));
    if (!pointedAt.includes(true)) return run;
    const kept = rows.filter(({ text, isSource }, index) =>
      isSource ? pointedAt[index] || /^[/|+-] /.test(text) : /[^\s^~+|_-]/.test(text),
    );
    job.leaveOut('quoted source and notes', rows.length - kept.length);
    return kept.map(({ line, isSource }) =>
      isSource && line.length > MAX_SOURCE_LINE ? `${sliceWhole(line, 0, MAX_SOURCE_LINE)}…` : line,
    );
  });
}

export const excerpts: Family = { name: 'excerpts', sign: /^ {0,12}[|│] [ |_]*[\^~+-]/m, shorten: trimExcerpts };
