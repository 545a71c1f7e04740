import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { pathInside } from '../paths';
import { homeFolder } from '../state-folder';
import { lastReflogLine } from './commits';
import { isUntouched, looker } from './disk';
import { holdsRepository, type Listing, listFolder, searchIgnored } from './listing';
import { type Entry, ignoredAs, type Manifest, readManifest } from './manifest';
import type { Pause } from './pause';
import { type CheckoutFolders, type Snapshot, storeOf } from './reference';

export interface Coverage {
  /** The snapshot that this one will be compared with. Its files stay covered even if they are now ignored. */
  since?: Snapshot;
  /** More paths to cover even if they are ignored. */
  paths?: string[];
  /** Picks ignored files to cover. */
  include?: (path: string) => boolean;
}

/** One look at the project. Files that have not changed are already in the manifest, and the others are `unread`. */
interface Survey {
  manifest: Manifest;
  unread: Map<string, Stats>;
}

export async function survey(
  checkout: CheckoutFolders,
  start: { takenAt: number; listing: Promise<Listing>; latest: Manifest | null; pause: Pause },
  { since, paths = [], include }: Coverage,
): Promise<Survey> {
  const { folder, env } = checkout;
  const { takenAt, latest, pause } = start;
  const manifest: Manifest = {
    takenAt,
    files: new Map(),
    ignored: new Map(),
    searched: [],
    absent: [],
    unseen: [],
    reflogs: {},
    table: latest?.table ?? null,
  };
  const unread = new Map<string, Stats>();
  const lookAt = looker(folder);
  // CI jobs often put PROMPTPILOT_HOME inside the checkout.
  const ours = [homeFolder(env), storeOf(checkout)]
    .flatMap((own) => pathInside(folder, own) || [])
    .map((own) => `${own}/`);
  const isOurs = (path: string): boolean => ours.some((own) => path.startsWith(own));

  function look(path: string): Stats | undefined {
    try {
      const stats = lookAt(path);
      // A name that is not UTF-8 arrives with this character, and then names nothing.
      if (!stats && path.includes('\uFFFD')) manifest.unseen.push(path);
      return stats;
    } catch {
      manifest.unseen.push(path);
      return undefined;
    }
  }

  // The known files are checked while git is still listing.
  const untouched = latest?.files ?? new Map<string, Entry>();
  let checked = 0;
  for (const [path, entry] of untouched) {
    const stats = look(path);
    if (!stats || !isUntouched(entry, stats)) untouched.delete(path);
    if (++checked % 256 === 0) await pause();
  }

  async function cover(paths: string[]): Promise<void> {
    for (const path of paths) {
      if (isOurs(path)) continue;
      const entry = untouched.get(path);
      if (entry) {
        manifest.files.set(path, entry);
        continue;
      }
      const stats = look(path);
      if (stats?.isFile() || stats?.isSymbolicLink()) unread.set(path, stats);
      else if (stats?.isDirectory() && path && ignoredAs(manifest.ignored, `${path}/`) === null) {
        const nested = join(folder, path);
        await coverListing(`${path}/`, await listFolder(nested, holdsRepository(nested), env));
      }
      await pause();
    }
  }

  async function coverListing(prefix: string, listing: Listing): Promise<void> {
    for (const name of listing.repositories)
      manifest.reflogs[prefix + name] = lastReflogLine(join(folder, prefix, name));
    for (const path of listing.ignored.map((name) => prefix + name)) {
      if (!isOurs(path)) manifest.ignored.set(path, look(path.replace(/\/$/, ''))?.ctimeMs ?? 0);
    }
    await cover(prefix ? listing.paths.map((name) => prefix + name) : listing.paths);
  }

  await coverListing('', await start.listing);
  const named = include ? searchIgnored(folder, [...manifest.ignored.keys()], include) : { paths: [], searched: [] };
  const isCovered = (path: string): boolean => manifest.files.has(path) || unread.has(path);
  const earlier = since ? readManifest(storeOf(checkout), since) : null;
  const wanted = [...named.paths, ...paths, ...(earlier?.files.keys() ?? []), ...(earlier?.absent ?? [])];
  const extra = wanted.filter((path) => !isCovered(path) && ignoredAs(manifest.ignored, path) !== null);
  await cover(extra);
  manifest.searched = named.searched;
  manifest.absent = [...new Set(extra.filter((path) => !isCovered(path)))];
  return { manifest, unread };
}
