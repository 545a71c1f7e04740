import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { gitFolders } from '../checkouts';
import { pathInside } from '../paths';
import { homeFolder } from '../state-folder';
import { isUntouched, looker } from './disk';
import { holdsRepository, type Listing, listFolder, searchIgnored } from './listing';
import { type Entry, ignoredAs, type Manifest, readManifest } from './manifest';
import { lostObjects } from './objects';
import type { Pause } from './pause';
import { type CheckoutFolders, MEGABYTE, type Snapshot, storeOf } from './reference';
import { lastReflogLine, standingOf } from './reflog';
import { speller } from './spelling';

export interface Coverage {
  /** The snapshot that this one will be compared with. Its files stay covered even if they are now ignored. */
  since?: Snapshot;
  /** Picks ignored files to cover. */
  include?: (path: string) => boolean;
}

/** Ignored files outside ignored folders, such as `.env`, are kept up to this size and number. */
const SMALL_IGNORED = { bytes: MEGABYTE, files: 1000 };

/** One look at the project. Files that have not changed are already in the manifest, and the others are `unread`. */
interface Survey {
  manifest: Manifest;
  unread: Map<string, Stats>;
}

export async function survey(
  checkout: CheckoutFolders,
  start: { takenAt: number; listing: Promise<Listing>; latest: Manifest | null; pause: Pause },
  { since, include }: Coverage,
): Promise<Survey> {
  const { folder, env } = checkout;
  const { takenAt, latest, pause } = start;
  const lost = lostObjects(storeOf(checkout));
  const manifest: Manifest = {
    takenAt,
    files: new Map(),
    ignored: new Map(),
    searched: [],
    absent: [],
    unseen: [],
    reflogs: {},
    table: latest?.table && !lost.has(latest.table) ? latest.table : null,
  };
  const unread = new Map<string, Stats>();
  const lookAt = looker(folder);
  const spell = speller(folder);
  const small: string[] = [];
  const standing = standingOf(checkout, latest);
  // It is awaited later, unless an abort comes first.
  standing.catch(() => {});
  // CI jobs often put PROMPTPILOT_HOME inside the checkout.
  const ours = [homeFolder(env), storeOf(checkout)]
    .flatMap((own) => pathInside(folder, own) || [])
    .map((own) => `${own}/`);
  const isOurs = (path: string): boolean => ours.some((own) => path.startsWith(own));

  function look(path: string): Stats | undefined {
    try {
      // A crafted index can name a path outside the folder.
      const stats = /^\.\.(?:$|\/)/.test(path) ? undefined : lookAt(path);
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
    if (!stats || !isUntouched(entry, stats) || lost.has(entry.hash ?? '')) untouched.delete(path);
    if (++checked % 256 === 0) await pause();
  }

  function isAnotherCheckout(nested: string): boolean {
    const shared = gitFolders(nested)?.shared;
    return shared !== undefined && shared === gitFolders(folder)?.shared;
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
        if (isAnotherCheckout(nested)) manifest.ignored.set(`${path}/`, 0);
        else await coverListing(`${path}/`, await listFolder(nested, holdsRepository(nested), env));
      }
      await pause();
    }
  }

  async function coverListing(prefix: string, listing: Listing): Promise<void> {
    for (const repository of listing.repositories.map((name) => prefix + name)) {
      manifest.reflogs[repository] = repository
        ? await lastReflogLine(join(folder, repository), env)
        : (await standing).line;
    }
    for (const path of listing.ignored.map((name) => prefix + name).filter((each) => !isOurs(each))) {
      const stats = look(path.replace(/\/$/, ''));
      manifest.ignored.set(path, stats?.ctimeMs ?? 0);
      if (stats && !stats.isDirectory() && stats.size <= SMALL_IGNORED.bytes) small.push(path);
    }
    await cover(listing.paths.map((name) => spell(prefix + name)));
  }

  await coverListing('', await start.listing);
  const named = include ? searchIgnored(folder, [...manifest.ignored.keys()], include) : { paths: [], searched: [] };
  const isCovered = (path: string): boolean => manifest.files.has(path) || unread.has(path);
  const earlier = since ? readManifest(storeOf(checkout), since) : null;
  // Dotfiles come first, so that a tree full of object files does not push `.env` out.
  const isDotfile = (path: string): number => Number(/(?:^|\/)\.[^/]*$/.test(path));
  const smallest = small.sort((one, other) => isDotfile(other) - isDotfile(one)).slice(0, SMALL_IGNORED.files);
  const wanted = [...named.paths, ...smallest, ...(earlier?.files.keys() ?? []), ...(earlier?.absent ?? [])];
  const extra = wanted.filter((path) => !isCovered(path) && ignoredAs(manifest.ignored, path) !== null);
  await cover(extra);
  const { stashes, reflogStamp } = await standing;
  manifest.searched = named.searched;
  manifest.absent = [...new Set(extra.filter((path) => !isCovered(path)))];
  return { manifest: { ...manifest, stashes, reflogStamp }, unread };
}
