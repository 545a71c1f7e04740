// Which file of the project a write would really reach, through `..`, links and the removal of a folder.
import { existsSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Write } from '../shell/effects';
import { unlessFailing } from '../workspace/errors';
import { pathInside } from '../workspace/paths';
import { forbidsPath } from './match';
import type { Bans } from './record';

const MAX_LINKS = 16;
/** No disk takes a longer path. */
const MAX_PATH_LENGTH = 4096;

/** The first forbidden path that the writes reach, relative to the project. */
export function forbiddenTarget(bans: Bans, writes: Write[], root: string): string | null {
  if (writes.length === 0 || bans.forbids.paths.length + bans.allows.paths.length === 0) return null;
  const realRoot = realPath(root);
  // The forbidden paths that exist at the root. One may be a link, or lie in a folder that is removed.
  const existing = bans.forbids.paths
    .map((pattern) => pattern.replace(/\/\**$|^\//g, ''))
    .filter((path) => existsSync(join(root, path)))
    .map((path) => ({ path, real: realPath(join(root, path)) }));
  for (const { path, removes } of writes.filter((write) => write.path.length <= MAX_PATH_LENGTH)) {
    const real = removes ? join(realPath(dirname(path)), basename(path)) : realPath(path);
    const aliases = existing.flatMap((each) => {
      const below = pathInside(each.real, real);
      if (below !== null) return below === '' ? each.path : `${each.path}/${below}`;
      return removes && pathInside(real, join(realRoot, each.path)) !== null ? each.path : [];
    });
    const names = [pathInside(realRoot, real), pathInside(root, path), ...aliases].flatMap((name) => name || []);
    if (forbidsPath(bans, names)) return names.find((name) => forbidsPath(bans, [name])) ?? null;
  }
  return null;
}

/** Resolves links in a path that need not exist yet. */
function realPath(path: string, links = 0): string {
  const existing = unlessFailing(() => realpathSync.native(path));
  if (existing !== null || dirname(path) === path) return existing ?? path;
  const target = links < MAX_LINKS ? unlessFailing(() => readlinkSync(path)) : null;
  if (target !== null) return realPath(resolve(dirname(path), target), links + 1);
  return join(realPath(dirname(path), links), basename(path));
}
