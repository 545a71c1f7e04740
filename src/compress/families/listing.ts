import { asksForOrder } from '../command/order';
import type { Family, Job } from '../family';
import { bytesOf, flatMap, note, sectionsOf } from '../lines';
import { firstNames, listInOrder, listPaths, NO_ROOM_FOR_NAMES } from '../paths';
import { fullestThatFits, shareRoom } from '../room';

const MIN_RUN = 5;
/** What `ls -l` says of a file, with the last to go first. */
const COLUMNS = ['sizes', 'times', 'modes and owners'];
/** A path and nothing else. `du`, `wc` and error messages all put something before theirs. */
const PATH = /^(?:[A-Za-z]:)?[^\s:;{}]+(?:[/\\][^:;{}\t]*)?$/;
const LONG_ROW =
  /^([-dlcbps][-rwxsStT]{9}[.+@]?) +\d+ (\S+) +(\S+) +([\d.,]+[BKMGT]?) (\w+ +\w+ +[\d:]+|[\d-]+ [\d:]+) (.+)$/;
const TREE_ROW = /^((?:[│| ][ \u00a0]{3}){0,60})(?:[├└]──|[|`]--) (.+)$/;

/** A row of `tree`. Any other line has depth 0. */
interface Branch {
  depth: number;
  name: string;
}

/** Names that share a line. */
interface Group {
  shared: string;
  names: string[];
}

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
  const list = asksForOrder(job.command) ? listInOrder : listPaths;
  const listed = shareRoom(runs, room > 0 ? room : Number.POSITIVE_INFINITY, list);
  const listOf = new Map(runs.map((run, index) => [run, listed[index]]));
  const result = flatMap(parts, (part) => listOf.get(part) ?? part);
  const last = result.lastIndexOf(NO_ROOM_FOR_NAMES);
  return result.filter((line, index) => line !== NO_ROOM_FOR_NAMES || index === last);
}

/** Without room, the modes and owners go, then the times, then the sizes, and then names. */
function shortenLongRows(lines: string[], { room }: Job): string[] {
  const rows = lines.map((line) => LONG_ROW.exec(line) ?? line);
  for (let columns = COLUMNS.length; columns >= 0 && lines.length <= room; columns--) {
    const advice = columns < COLUMNS.length ? note(`no room for ${COLUMNS.slice(columns).join(', ')}`) : [];
    const listed = listGroups(groupRows(rows, columns), lines.length).concat(advice);
    if (bytesOf(listed) <= room) return listed;
  }
  const bare = groupRows(rows, 0);
  const some = (limit: number): string[] => listGroups(bare, limit).concat(NO_ROOM_FOR_NAMES);
  return (
    fullestThatFits(Math.min(lines.length, room), room, some) ??
    listGroups(groupRows(rows, COLUMNS.length), lines.length)
  );
}

/** Neighbours with the same mode, owner and time share a line, so the order of `ls -lt` or `ls -lS` holds. */
function groupRows(rows: (string[] | string)[], columns: number): Group[] {
  const groups: Group[] = [];
  for (const row of rows) {
    if (typeof row === 'string') {
      groups.push({ shared: row, names: [] });
      continue;
    }
    const [, mode = '', owner, group, size, time, name] = row;
    const shared = ['', '', `${time}: `][columns] ?? `${mode} ${owner} ${group} ${time}: `;
    const slash = columns < COLUMNS.length && mode.startsWith('d') ? '/' : '';
    const own = `${columns > 0 ? `${size} ` : ''}${name}${slash}`;
    const last = groups.at(-1);
    if (last?.shared === shared && last.names.length > 0) last.names.push(own);
    else groups.push({ shared, names: [own] });
  }
  return groups;
}

/** Without room, each folder shows fewer files, and then the deepest folders go. */
function shortenTree(lines: string[], { room }: Job): string[] {
  const branches = lines.map((line): Branch => {
    const [, drawing = '', name] = TREE_ROW.exec(line) ?? [];
    return name === undefined ? { depth: 0, name: line } : { depth: drawing.length / 4 + 1, name };
  });
  const inFull = listTree(branches)(lines.length);
  if (bytesOf(inFull) <= room) return inFull;
  const deepest = branches.reduce((most, { depth }) => Math.max(most, depth), 0);
  for (let level = deepest; level > 0; level--) {
    const list = listTree(branches.filter(({ depth }) => depth <= level));
    const advice = level < deepest ? [note(`no room for what is below level ${level}`)] : [];
    const some = fullestThatFits(Math.min(lines.length, room), room, (more) =>
      list(more + 1).concat(advice, NO_ROOM_FOR_NAMES),
    );
    if (some) return some;
  }
  return inFull;
}

/** Indentation takes the place of the drawn branches, and up to `limit` neighbouring files share a line. */
function listTree(branches: Branch[]): (limit: number) => string[] {
  const isFolder = (index: number): boolean => (branches[index + 1]?.depth ?? 0) > (branches[index]?.depth ?? 0);
  const startsLine = ({ depth }: Branch, index: number): boolean =>
    depth === 0 || isFolder(index) || depth !== branches[index - 1]?.depth;
  const groups = sectionsOf(branches, startsLine).map(
    (group): Group => ({ shared: '  '.repeat(group[0]?.depth ?? 0), names: group.map(({ name }) => name) }),
  );
  return (limit) => listGroups(groups, limit);
}

function listGroups(groups: Group[], limit: number): string[] {
  return groups.map(({ shared, names }) => shared + firstNames(names, limit));
}
