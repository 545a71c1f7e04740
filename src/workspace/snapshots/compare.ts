import { covers, type Entry, ignoredAs, isSame, type Manifest } from './manifest';

export interface Difference {
  path: string;
  before: Entry | undefined;
  after: Entry | undefined;
}

/**
 * The files that differ, in order of path. A file that only one snapshot holds is `unknown` if the other did not look
 * there: a file that is no longer ignored is not new, and undo must not delete it.
 */
export function compare(before: Manifest, after: Manifest): { differences: Difference[]; unknown: Difference[] } {
  const all: Difference[] = [];
  for (const [path, entry] of before.files) {
    if (!isSame(entry, after.files.get(path))) all.push({ path, before: entry, after: after.files.get(path) });
  }
  for (const [path, entry] of after.files)
    if (!before.files.has(path)) all.push({ path, before: undefined, after: entry });
  all.sort((first, second) => (first.path < second.path ? -1 : 1));

  function wasSearchedFor(path: string, entry: Entry | undefined): boolean {
    const folder = ignoredAs(before.ignored, path) ?? '';
    return before.searched.includes(folder) && after.ignored.has(folder) && (entry?.ctimeMs ?? 0) >= before.takenAt;
  }
  const isKnown = ({ path, after: entry }: Difference): boolean =>
    (covers(before, path) || wasSearchedFor(path, entry)) && covers(after, path);
  return { differences: all.filter(isKnown), unknown: all.filter((difference) => !isKnown(difference)) };
}
