import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { FILE_LINE } from '../../text/file-lines';
import { unique } from '../../text/lists';

/** Absolute paths, by how a text spells them. */
export type FileLinks = Record<string, string>;

const MAX_LINKS = 200;

/** The files that exist, of those that a text names as `path:line`. */
export function fileLinksIn(text: string, cwd: string | undefined): FileLinks {
  if (cwd === undefined) return {};
  const named = unique([...text.matchAll(FILE_LINE)].map(([, path = '']) => path));
  // On Windows a look at //host/share would log in to that host.
  const local = named.filter((path) => !path.startsWith('//')).slice(0, MAX_LINKS);
  return Object.fromEntries(
    local.map((path) => [path, resolve(cwd, path)] as const).filter(([, file]) => isFile(file)),
  );
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
