import { sliceWhole } from '../../text/clip';
import type { Family, Job } from '../family';
import { replaceRuns } from '../lines';

/** Source quoted beside a gutter, as Jest, Vitest, Babel, GCC, rustc, Ruff and Biome print it. */
const GUTTER = /^ {0,12}(?:> {0,6})?(?:\d{1,7} ?)?[|│](?: |$)/;
// These read lines that are known to have a gutter.
const SOURCE = /^[ >]*\d/;
const ARROW = /^ *>/;
const POINTER = /^[ >]*[|│] [ |_]*[\^~+-]/;
const LABEL = /^[ >]*[|│][\s^~+|_-]*[^\s^~+|_-]/;
/** Source inside a span of several lines, or a suggested edit. */
const MARKED = /^[ >]*\d+ ?[|│] [/|+-] /;
const MAX_SOURCE_LINE = 300;

export function isExcerpt(line: string): boolean {
  return GUTTER.test(line);
}

/** ESLint puts the rule after a message's last line, even if that is quoted source. */
function endsInRule(line: string): boolean {
  return /(?:[^ |│]|[|│] ?) {2,}@?[a-z]+(?:[/-][a-z\d]+)+$/.test(line.slice(-120));
}

/** Keeps the lines that an excerpt points at, and its labels. Text that points at nothing may be a table, and stays. */
function trimExcerpts(lines: string[], job: Job): string[] {
  return replaceRuns(lines, isExcerpt, (run) => {
    const isPointedAt = (line: string, index: number): boolean =>
      SOURCE.test(line) && (ARROW.test(line) || POINTER.test(run[index + 1] ?? ''));
    if (!run.some(isPointedAt)) return run;
    const kept = run.filter(
      (line, index) => isPointedAt(line, index) || LABEL.test(line) || MARKED.test(line) || endsInRule(line),
    );
    job.leaveOut('quoted source and notes', run.length - kept.length);
    return kept.map((line) =>
      line.length > MAX_SOURCE_LINE && SOURCE.test(line) && !endsInRule(line)
        ? `${sliceWhole(line, 0, MAX_SOURCE_LINE)}…`
        : line,
    );
  });
}

export const excerpts: Family = { name: 'excerpts', sign: /^ {0,12}[|│] [ |_]*[\^~+-]/m, shorten: trimExcerpts };
