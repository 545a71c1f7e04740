import { bytesOf, groupBy, note } from './lines';

/** Up to this many files are all named, whatever the room. */
const ALWAYS_NAMED = 200;
/** Bytes of a folder's braces and of its count of unnamed files. */
const FOLDER_OVERHEAD = 24;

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

/** Names every path if there is room. Otherwise it names every folder, with as many of its entries as fit. */
export function listPaths(paths: string[], room: number): string[] {
  const folders = [...groupBy(paths, folderOf)];
  const listWith = (limit: number): string[] =>
    folders.map(([folder, all]) => {
      const shown = all.filter((path, index) => index < limit || mayBeFolder(path.slice(folder.length)));
      const names = shown.map((path) => path.slice(folder.length));
      if (shown.length < all.length) names.push(note(`${all.length - shown.length} not named`));
      else if (folder === '' || all.length === 1) return folder + names.join('; ');
      return `${folder}{${names.join('; ')}}`;
    });

  const everything = listWith(Number.POSITIVE_INFINITY);
  // Listings name folders as entries too, and those do not count as files.
  if (paths.length - folders.length <= ALWAYS_NAMED || bytesOf(everything) <= room) return everything;
  const limit = largestThatFits(folders, room);
  if (folders.every(([, all]) => all.length <= limit)) return everything;
  return [...listWith(limit), note('no room for every name; list fewer folders to see the rest')];
}

function mayBeFolder(name: string): boolean {
  return name.lastIndexOf('.') <= 0;
}

/** How many names each folder can show. */
function largestThatFits(folders: [string, string[]][], room: number): number {
  let left = room - folders.reduce((sum, [folder]) => sum + folder.length + FOLDER_OVERHEAD, 0);
  let limit = 0;
  for (let open = folders; open.length > 0; open = open.filter(([, all]) => all.length > limit)) {
    for (const [folder, all] of open) left -= Buffer.byteLength(all[limit]?.slice(folder.length) ?? '') + '; '.length;
    if (left < 0) break;
    limit++;
  }
  return limit;
}
