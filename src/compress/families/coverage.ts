import type { Family } from '../family';
import { endOfRun, sectionsOf } from '../lines';

/** Istanbul's table (Jest, Vitest, nyc, c8) or coverage.py's. */
const HEADING = /^(?:File +\| +% Stmts |Name +Stmts +Miss )/m;
const RULE = /^-[-|]*$/;
const ROW = /\| +[\d.]+ \|| \d+(?:\.\d+)?%/;
const FULLY_COVERED = /\.\w+ +(?:(?:\| +100 ){4}\| *| 100%|(?:\d+ +){2,4}100(?:\.0+)?% *)$/;

/** Coverage tables lose their padding and the files that have nothing uncovered. */
export const coverage: Family = {
  name: 'coverage',
  sign: HEADING,
  shorten: (lines, job) =>
    sectionsOf(lines, (line) => HEADING.test(line)).flatMap((section) => {
      if (!HEADING.test(section[0] ?? '')) return section;
      const end = endOfRun(section, 1, (line) => RULE.test(line) || ROW.test(line));
      const rows = section
        .slice(0, end)
        .filter((line) => !RULE.test(line))
        .map((line) => line.replace(/(\S) +/g, '$1 ').trimEnd());
      const kept = rows.filter((row) => !isFullyCovered(row) || job.command.includes(row.trim().split(' ')[0] ?? ''));
      job.leaveOut('fully covered files', rows.length - kept.length);
      return kept.concat(section.slice(end));
    }),
};

function isFullyCovered(row: string): boolean {
  return FULLY_COVERED.test(row.slice(-120));
}
