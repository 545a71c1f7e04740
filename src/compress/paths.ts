import { bytesOf, countOf, groupBy, note } from './lines';

/** Up to this many files are all named, whatever the room. */
const ALWAYS_NAMED = 200;

export interface Entry {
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

/** Names every path if there is room. Otherwise it names every folder, with as many of its entries as fit. */
export function listPaths(paths: string[], room: number): string[] {
  const folders = [...groupBy(paths, folderOf)];
  const listWith = (limit: number): string[] =>
    folders.map(([folder, all]) => {
      const names = all.slice(0, limit).map((path) => path.slice(folder.length));
      if (folder === '' && all.length <= limit) return names.join('; ');
      if (all.length === 1 && limit > 0) return all[0];
      if (all.length > limit) names.push(note(`${all.length - limit} ${limit > 0 ? 'more' : 'not named'}`));
      return `${folder}{${names.join('; ')}}`;
    });

  const everything = listWith(Number.POSITIVE_INFINITY);
  // Listings name folders as entries too, and those do not count as files.
  if (paths.length - folders.length <= ALWAYS_NAMED || bytesOf(everything) <= room) return everything;
  let limit = 0;
  while (limit < paths.length && bytesOf(listWith(larger(limit))) <= room) limit = larger(limit);
  return [...listWith(limit), note(`no room for every name: at most ${countOf(limit, 'name')} per folder`)];
}

function larger(limit: number): number {
  return Math.ceil(limit * 1.25) || 1;
}
