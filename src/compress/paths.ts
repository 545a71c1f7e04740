import { bytesOf, flatMap, groupBy, note, sectionsOf } from './lines';
import { fullestThatFits } from './room';

export const NO_ROOM_FOR_NAMES = note('no room for every name; list fewer folders to see the rest');
const MAX_DEPTH = 30;

interface Entry {
  path: string;
  /** Written straight after the name, such as line numbers. */
  suffix?: string;
}

/** The folder with its closing separator, or '' for a bare name. */
function folderOf(path: string): string {
  const last = path.length - 2;
  return path.slice(0, Math.max(path.lastIndexOf('/', last), path.lastIndexOf('\\', last)) + 1);
}

/** Writes each folder once: `src/{a.ts:3; b.ts:8}`. */
export function listByFolder(entries: Entry[]): string[] {
  return [...groupBy(entries, ({ path }) => folderOf(path))].map(([folder, files]) => {
    const names = files.map(({ path, suffix = '' }) => path.slice(folder.length) + suffix).join('; ');
    return folder === '' || files.length === 1 ? folder + names : `${folder}{${names}}`;
  });
}

/** The first `limit` names, and a count of the rest. */
export function firstNames(names: string[], limit: number): string {
  if (names.length <= limit) return names.join('; ');
  return names
    .slice(0, limit)
    .concat(note(`${names.length - limit} not named`))
    .join('; ');
}

/** Names every path if there is room, else every folder with as many of its entries as fit, else the upper folders. */
export function listPaths(paths: string[], room: number): string[] {
  const folders = [...groupBy(paths, folderOf)].map(([folder, all]) => ({
    folder,
    names: all.map((path) => path.slice(folder.length)),
  }));
  const listWith = (limit: number): string[] =>
    folders.map(({ folder, names }) => {
      const needsNoBraces = folder === '' || (names.length === 1 && limit > 0);
      return needsNoBraces ? folder + firstNames(names, limit) : `${folder}{${firstNames(names, limit)}}`;
    });

  const everything = listWith(Number.POSITIVE_INFINITY);
  if (bytesOf(everything) <= room) return everything;
  // An entry that may be a folder stands for more than a file does, so it is the last to go.
  for (const entry of folders) entry.names.sort((a, b) => Number(mayBeFolder(b)) - Number(mayBeFolder(a)));
  const most = folders.reduce((longest, { names }) => Math.max(longest, names.length), 0);
  const some = fullestThatFits(Math.min(most, Math.floor(room)), room, (limit) =>
    listWith(limit).concat(NO_ROOM_FOR_NAMES),
  );
  return some ?? upperFolders(folders, room);
}

/** Only neighbours share a folder. Without room the middle goes, since a sorted list is read for one of its ends. */
export function listInOrder(paths: string[], room: number): string[] {
  const list = (some: string[]): string[] =>
    flatMap(
      sectionsOf(some, (path, index) => folderOf(path) !== folderOf(some[index - 1] ?? '')),
      (neighbours) => listByFolder(neighbours.map((path) => ({ path }))),
    );
  const everything = list(paths);
  if (bytesOf(everything) <= room) return everything;
  const ends = (count: number): string[] =>
    list(paths.slice(0, count)).concat(
      note(`no room for ${paths.length - count * 2} names here`),
      list(paths.slice(paths.length - count)),
    );
  return fullestThatFits(Math.min((paths.length - 1) >> 1, Math.floor(room)), room, ends) ?? ends(0);
}

function mayBeFolder(name: string): boolean {
  return name.lastIndexOf('.') <= 0;
}

/** Counts the paths under each folder, going down one level at a time and one folder at a time while that fits. */
function upperFolders(folders: { folder: string; names: string[] }[], room: number): string[] {
  const countsAt = (depth: (index: number) => number): string[] => {
    const counts = new Map<string, number>();
    folders.forEach(({ folder, names }, index) => {
      const upper = startOf(folder, depth(index));
      counts.set(upper, (counts.get(upper) ?? 0) + names.length);
    });
    return [...counts].map(([folder, count]) => `${folder}{${note(`${count} not named`)}}`).concat(NO_ROOM_FOR_NAMES);
  };
  let depth = 0;
  while (depth < MAX_DEPTH && bytesOf(countsAt(() => depth + 1)) <= room) depth++;
  const deeper = fullestThatFits(folders.length, room, (amount) => countsAt((index) => depth + Number(index < amount)));
  return deeper ?? countsAt(() => 0);
}

/** The first `depth` parts of a folder. */
function startOf(folder: string, depth: number): string {
  let end = 0;
  for (let found = 0; found < depth && end < folder.length; end++) {
    if (folder[end] === '/' || folder[end] === '\\') found++;
  }
  return folder.slice(0, end);
}
