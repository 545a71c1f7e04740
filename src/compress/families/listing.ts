import type { Family, Job } from '../family';
import { bytesOf, flatMap, note, replaceRuns, sectionsOf } from '../lines';
import { firstNames, listPaths, NO_ROOM_FOR_NAMES } from '../paths';
import { fullestThatFits, shareRoom } from '../room';

const MIN_RUN = 5;
const MAX_TREE_DEPTH = 61;
/** What `ls -l` says of a file, with the last to go first. */
const COLUMNS = ['sizes', 'times', 'modes and owners'];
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
    if (lines.some((line) => LONG_ROW.test(line))) return shortenLongRows(lines, job);
    if (lines.some((line) => TREE_ROW.test(line))) return shortenTree(lines, job);
    return shortenPaths(lines, job);
  },
};

function shortenPaths(lines: string[], job: Job): string[] {
  const isPath = (line = ''): boolean => line.length < 1_000 && PATH.test(line);
  const parts = sectionsOf(lines, (line, index) => isPath(line) !== isPath(lines[index - 1]));
  const runs = parts.filter((part) => part.length >= MIN_RUN && isPath(part[0]));
  const room = job.room - bytesOf(lines) + runs.reduce((sum, run) => sum + bytesOf(run), 0);
  // Where the other lines alone are too long, giving up names would gain nothing.
  const listed = shareRoom(runs, room > 0 ? room : Number.POSITIVE_INFINITY, listPaths);
  const listOf = new Map(runs.map((run, index) => [run, listed[index]]));
  const result = flatMap(parts, (part) => listOf.get(part) ?? part);
  const last = result.lastIndexOf(NO_ROOM_FOR_NAMES);
  return result.filter((line, index) => line !== NO_ROOM_FOR_NAMES || index === last);
}

/** Without room, the modes and owners go, then the times, then the sizes, and then names. */
function shortenLongRows(lines: string[], { room }: Job): string[] {
  const list = (columns: number, limit = Number.POSITIVE_INFINITY): string[] =>
    replaceRuns(
      lines,
      (line) => LONG_ROW.test(line),
      (run) => joinRows(run, columns, limit),
    );
  const inFull = list(COLUMNS.length);
  if (bytesOf(inFull) <= room) return inFull;
  for (let columns = COLUMNS.length - 1; columns >= 0; columns--) {
    const fewer = list(columns).concat(note(`no room for ${COLUMNS.slice(columns).join(', ')}`));
    if (bytesOf(fewer) <= room) return fewer;
  }
  return (
    fullestThatFits(Math.min(lines.length, room), room, (limit) => list(0, limit).concat(NO_ROOM_FOR_NAMES)) ?? inFull
  );
}

/** Neighbours with the same mode, owner and time share a line, so the order of `ls -lt` or `ls -lS` holds. */
function joinRows(run: string[], columns: number, limit: number): string[] {
  const rows = run.map((line) => {
    const [, mode = '', owner, group, size, time, name] = LONG_ROW.exec(line) ?? [];
    const shared = ['', '', `${time}: `][columns] ?? `${mode} ${owner} ${group} ${time}: `;
    const slash = columns < COLUMNS.length && mode.startsWith('d') ? '/' : '';
    return { shared, own: `${columns > 0 ? `${size} ` : ''}${name}${slash}` };
  });
  const alike = sectionsOf(rows, ({ shared }, index) => shared !== rows[index - 1]?.shared);
  return alike.map(
    (files) =>
      files[0]?.shared +
      firstNames(
        files.map(({ own }) => own),
        limit,
      ),
  );
}

/** Without room, each folder shows fewer files, and then the deepest folders go. */
function shortenTree(lines: string[], { room }: Job): string[] {
  const list = (limit: number, depth = MAX_TREE_DEPTH): string[] =>
    replaceRuns(
      lines,
      (line) => TREE_ROW.test(line),
      (run) => joinBranches(run, limit, depth),
    );
  const inFull = list(Number.POSITIVE_INFINITY);
  if (bytesOf(inFull) <= room) return inFull;
  const upper = (depth: number): string[] =>
    list(Number.POSITIVE_INFINITY, depth + 1).concat(note(`no room for what is deeper than level ${depth + 1}`));
  return (
    fullestThatFits(Math.min(lines.length, room), room, (limit) => list(limit).concat(NO_ROOM_FOR_NAMES)) ??
    fullestThatFits(MAX_TREE_DEPTH, room, upper) ??
    inFull
  );
}

/** Indentation takes the place of the drawn branches, and neighbouring files share a line. */
function joinBranches(run: string[], limit: number, maxDepth: number): string[] {
  const rows = run
    .map((line) => {
      const [, branches = '', name = ''] = TREE_ROW.exec(line) ?? [];
      return { depth: branches.length / 4 + 1, name };
    })
    .filter(({ depth }) => depth <= maxDepth);
  const isFolder = (index: number): boolean => (rows[index + 1]?.depth ?? 0) > (rows[index]?.depth ?? 0);
  const groups = sectionsOf(rows, ({ depth }, index) => isFolder(index) || depth !== rows[index - 1]?.depth);
  return groups.map(
    (group) =>
      '  '.repeat(group[0]?.depth ?? 0) +
      firstNames(
        group.map(({ name }) => name),
        Math.max(1, limit),
      ),
  );
}
