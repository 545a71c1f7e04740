import type { Family } from '../family';
import { groupBy, replaceRuns } from '../lines';
import { listByFolder } from '../paths';

const ROW = /^\t(?:([a-z ]{5,16}:) +)?(.+)$/;
const HINT = /^ {2}\(use "git (?:add|restore|rm|reset|checkout)\b/;

/** The long form of `git status`: every path, under its state and folder. */
export const gitStatus: Family = {
  name: 'git-status',
  sign: /^(?:Changes to be committed|Changes not staged for commit|Untracked files|Unmerged paths):/m,
  shorten(lines, job) {
    const kept = lines.filter((line) => !HINT.test(line));
    job.leaveOut('hints', lines.length - kept.length);
    return replaceRuns(
      kept,
      (line) => ROW.test(line),
      (run) =>
        [...groupBy(run, (line) => ROW.exec(line)?.[1] ?? '')].flatMap(([state, rows]) => {
          const entries = rows.map((row) => ({ path: ROW.exec(row)?.[2] ?? '' }));
          // A rename, a quoted name or a remark on a submodule is more than a path.
          if (entries.some(({ path }) => / -> |[";(]/.test(path))) return rows;
          return listByFolder(entries).map((paths) => `\t${state === '' ? '' : `${state} `}${paths}`);
        }),
    );
  },
};
