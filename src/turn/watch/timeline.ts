// Each file's life during a turn, as the changes from one look at it to the next.
import { compare } from '../../workspace/snapshots/compare';
import type { Edit } from '../../workspace/snapshots/git-moves';
import { covers, type Entry, isSame, isWithin, type Manifest, readManifest } from '../../workspace/snapshots/manifest';
import { pauser } from '../../workspace/snapshots/pause';
import type { Snapshot } from '../../workspace/snapshots/reference';
import type { Period } from './writers';

/** What one snapshot saw of the files that matter. */
export interface Sight {
  snapshot: Snapshot;
  /** No two sights have the same. */
  at: number;
  /** Without its files. */
  manifest: Manifest;
  /** Only the paths that it covers. */
  files: Map<string, Entry | undefined>;
}

/** A file was last seen as `before` at `from`, and first as `after` at `to`. */
export type Change = Edit & Period;

export interface Timeline {
  sights: Sight[];
  changes: Map<string, Change[]>;
}

/** `between` are in the order in which they were taken. One that has expired or is damaged is left out. */
export async function timelineOf(
  store: string,
  first: Manifest,
  between: Snapshot[],
  last: Manifest,
): Promise<Timeline> {
  const pause = pauser();
  const net = new Set(compare(first, last).differences.map(({ path }) => path));
  const paths = new Set(net);
  // A turn can have hundreds of whole snapshots, so each is read twice and none is held.
  for (const snapshot of between) {
    const manifest = manifestIfKept(store, snapshot);
    const { only } = manifest ?? {};
    const differences =
      manifest && (only ? partly(first, manifest, only) : compare(first, manifest).differences.map(({ path }) => path));
    for (const path of differences ?? []) if (covers(first, path) && covers(last, path)) paths.add(path);
    await pause();
  }

  const sights: Sight[] = [];
  for (const snapshot of between) {
    const manifest = manifestIfKept(store, snapshot);
    if (manifest)
      sights.push(
        sightOf(
          snapshot,
          manifest,
          [...paths].filter((path) => covers(manifest, path)),
        ),
      );
    await pause();
  }
  sights.sort((one, other) => one.at - other.at);
  const all = [sightOf('', first, [...paths]), ...sights, sightOf('', last, [...paths])];
  for (const [index, sight] of all.entries()) sight.at = Math.max(sight.at, (all[index - 1]?.at ?? 0) + 0.001);
  return { sights: all, changes: new Map([...paths].sort().map((path) => [path, changesOf(path, all)])) };
}

export function manifestIfKept(store: string, snapshot: Snapshot): Manifest | null {
  try {
    return readManifest(store, snapshot);
  } catch {
    // The turn is then judged without it.
    return null;
  }
}

function partly(first: Manifest, manifest: Manifest, only: Set<string>): string[] {
  // Most steps name one file, which needs no search of the whole checkout.
  const folders = new Set([...only].filter((path) => !manifest.files.has(path) && !first.files.has(path)));
  const inFolders = folders.size > 0 ? [...first.files.keys()].filter((path) => isWithin(folders, path)) : [];
  return [...only, ...manifest.files.keys(), ...inFolders].filter(
    (path) => !isSame(first.files.get(path), manifest.files.get(path)),
  );
}

function sightOf(snapshot: Snapshot, manifest: Manifest, paths: string[]): Sight {
  const files = new Map(paths.map((path) => [path, manifest.files.get(path)]));
  return { snapshot, at: manifest.takenAt, manifest: { ...manifest, files: new Map() }, files };
}

function changesOf(path: string, sights: Sight[]): Change[] {
  const seen = sights.filter(({ files }) => files.has(path));
  return seen.flatMap((sight, index) => {
    const earlier = seen[index - 1];
    const [before, after] = [earlier?.files.get(path), sight.files.get(path)];
    return earlier && !isSame(before, after) ? { before, after, from: earlier.at, to: sight.at } : [];
  });
}
