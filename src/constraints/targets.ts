// Which file of the project a call would really reach, through `..`, links and the removal of a folder.
import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Write } from '../shell/effects';
import { checkoutAt } from '../workspace/checkouts';
import { unlessFailing } from '../workspace/errors';
import { pathInside } from '../workspace/paths';
import { withoutBuildCopies } from './build-copies';
import { forbidsPath, onFiles } from './match';
import type { Bans } from './record';
import type { Site } from './repository';

const MAX_LINKS = 16;
/** No disk takes a longer path. */
const MAX_PATH_LENGTH = 4096;

/** The forbidden paths that the writes reach, each relative to its checkout. */
export function forbiddenWrites(bans: Bans, writes: Write[], { root, git }: Site): string[] {
  if (!bans.isReadOnly && bans.forbids.paths.length + bans.allows.paths.length === 0) return [];
  return byCheckout(writes, root).flatMap(([checkout, inIt]) =>
    withoutBuildCopies(forbiddenIn(checkout, bans, inIt), checkout, bans, git),
  );
}

/** The same for reads. A copy holds what its original does, so it is forbidden too. */
export function forbiddenReads({ forbids, allows }: Bans, reads: string[], { root }: Site): string[] {
  if (!forbids.reads?.length) return [];
  const bans = onFiles(forbids.reads, allows.reads);
  // The `secrets` of `npm run secrets` is no file.
  const files = reads.filter((path) => basename(path).includes('.') || existsSync(path));
  const targets = files.map((path) => ({ path, removes: false }));
  return byCheckout(targets, root).flatMap(([checkout, inIt]) => forbiddenIn(checkout, bans, inIt));
}

function byCheckout(targets: Write[], root: string): [string, Write[]][] {
  const groups = new Map<string, Write[]>();
  const checkoutOf = remembering((folder) => unlessFailing(() => checkoutAt(root, folder))?.folder ?? root);
  for (const target of targets.filter(({ path }) => path.length <= MAX_PATH_LENGTH)) {
    const checkout = checkoutOf(dirname(target.path));
    const group = groups.get(checkout) ?? [];
    group.push(target);
    groups.set(checkout, group);
  }
  return [...groups];
}

function forbiddenIn(checkout: string, bans: Bans, targets: Write[]): string[] {
  const realRoot = realPath(checkout);
  // The forbidden paths that exist at the root. One may be a link, or lie in a folder that is removed.
  const existing = bans.forbids.paths
    .map((pattern) => pattern.replace(/\/\**$|^\//g, ''))
    .filter((path) => existsSync(join(checkout, path)))
    .map((path) => ({ path, real: realPath(join(checkout, path)) }));
  const realFolder = remembering(realPath);
  return targets.flatMap(({ path, removes }) => {
    const typed = join(realFolder(dirname(path)), basename(path));
    const isLink = unlessFailing(() => lstatSync(typed, { throwIfNoEntry: false })?.isSymbolicLink());
    const real = isLink && !removes ? realPath(typed) : typed;
    const aliases = existing.flatMap((each) => {
      const below = pathInside(each.real, real);
      if (below !== null) return below === '' ? each.path : `${each.path}/${below}`;
      return removes && pathInside(real, join(realRoot, each.path)) !== null ? each.path : [];
    });
    const inside = [pathInside(realRoot, real), pathInside(checkout, path), pathInside(realRoot, typed)];
    const names = [...new Set([...inside, ...aliases])].flatMap((name) => name || []);
    return forbidsPath(bans, names) ? (names.find((name) => forbidsPath(bans, [name])) ?? []) : [];
  });
}

function remembering(of: (folder: string) => string): (folder: string) => string {
  const known = new Map<string, string>();
  return (folder) => {
    const answer = known.get(folder) ?? of(folder);
    known.set(folder, answer);
    return answer;
  };
}

/** Resolves links in a path that need not exist yet. */
function realPath(path: string, links = 0): string {
  const existing = unlessFailing(() => realpathSync.native(path));
  if (existing !== null || dirname(path) === path) return existing ?? path;
  const target = links < MAX_LINKS ? unlessFailing(() => readlinkSync(path)) : null;
  if (target !== null) return realPath(resolve(dirname(path), target), links + 1);
  return join(realPath(dirname(path), links), basename(path));
}
