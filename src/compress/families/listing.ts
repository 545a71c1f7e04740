import type { Family, Job } from '../family';
import { replaceRuns, sectionsOf } from '../lines';
import { listPaths } from '../paths';

const MIN_RUN = 5;
/** A path and nothing else. `du`, `wc` and error messages all put something before theirs. */
const PATH = /^(?:[A-Za-z]:)?[^\s:;{}]+(?:[/\\][^:;{}\t]*)?$/;
const LONG_ROW =
  /^([-dlcbps][-rwxsStT]{9}[.+@]?) +\d+ (\S+) +(\S+) +([\d.,]+[BKMGT]?) (\w+ +\w+ +[\d:]+|[\d-]+ [\d:]+) (.+)$/;
const TREE_ROW = /^((?:[│| ][ \u00a0]{3}){0,60})(?:[├└]──|[|`]--) (.+)$/;

/** `find`, `ls`, `tree` and other lists of files. */
export const listing: Family = {
  name: 'listing',
  sign: /^/,
  shorten(lines, job) {
    if (lines.some((line) => LONG_ROW.test(line))) return shortenLongRows(lines);
    if (lines.some((line) => TREE_ROW.test(line)))
      return replaceRuns(lines, (line) => TREE_ROW.test(line), shortenTree);
    return shortenPaths(lines, job);
  },
};

function shortenPaths(lines: string[], job: Job): string[] {
  const isPath = (line: string): boolean => line.length < 1_000 && PATH.test(line);
  return replaceRuns(lines, isPath, (run) =>
    run.length < MIN_RUN ? run : listPaths(run, (job.room * run.length) / lines.length),
  );
}

/** Neighbours with the same mode, owner and time share a line, so the order of `ls -lt` or `ls -lS` holds. */
function shortenLongRows(lines: string[]): string[] {
  return replaceRuns(
    lines,
    (line) => LONG_ROW.test(line),
    (run) => {
      const rows = run.map((line) => {
        const [, mode, owner, group, size, time, name] = LONG_ROW.exec(line) ?? [];
        return { shared: `${mode} ${owner} ${group} ${time}`, own: `${size} ${name}` };
      });
      const alike = sectionsOf(rows, ({ shared }, index) => shared !== rows[index - 1]?.shared);
      return alike.map((files) => `${files[0]?.shared}: ${files.map(({ own }) => own).join('; ')}`);
    },
  );
}

/** Indentation takes the place of the drawn branches, and neighbouring files share a line. */
function shortenTree(run: string[]): string[] {
  const rows = run.map((line) => {
    const [, branches = '', name = ''] = TREE_ROW.exec(line) ?? [];
    return { depth: branches.length / 4 + 1, name };
  });
  const isFolder = (index: number): boolean => (rows[index + 1]?.depth ?? 0) > (rows[index]?.depth ?? 0);
  const groups = sectionsOf(rows, ({ depth }, index) => isFolder(index) || depth !== rows[index - 1]?.depth);
  return groups.map((group) => '  '.repeat(group[0]?.depth ?? 0) + group.map(({ name }) => name).join('; '));
}
