// Without hooks nothing copies a file just before a step. So each file is copied soon after any write, which keeps
// the user's save apart from the agent's later command in the same file.
import { type FSWatcher, watch } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { copyFiles } from '../../workspace/snapshots/copies';
import { type Manifest, writeManifest } from '../../workspace/snapshots/manifest';
import { type CheckoutFolders, MEGABYTE, storeOf } from '../../workspace/snapshots/reference';
import { composed } from '../../workspace/snapshots/spelling';
import { noteLook, type TurnFiles } from './looks';

/** A write comes as several events, and the file is whole only after the last. */
const GATHER_MS = 50;
const LIMITS = { folders: 2000, bytes: MEGABYTE, copiesOfOneFile: 50 };

/** Follows the small files of the snapshot from the turn's start. Call the result to stop. */
export function copyOnWrites(
  turn: TurnFiles & CheckoutFolders,
  { files, checkout = '' }: Manifest,
): () => Promise<void> {
  const copiesLeft = new Map(
    [...files].flatMap(([path, { size }]) => (size > LIMITS.bytes ? [] : [[path, LIMITS.copiesOfOneFile]])),
  );
  const written = new Set<string>();
  let copying: Promise<unknown> | undefined;
  let timer: NodeJS.Timeout | undefined;

  async function copy(): Promise<void> {
    const paths = [...written];
    written.clear();
    timer = undefined;
    for (const path of paths) copiesLeft.set(path, (copiesLeft.get(path) ?? 0) - 1);
    const named = writeManifest(storeOf(turn), await copyFiles(turn, paths));
    noteLook(turn, { step: `written ${named}`, when: 'after', at: Date.now(), checkout, paths: [], named });
  }

  function onWrite(path: string): void {
    if (!copiesLeft.get(path)) return;
    written.add(path);
    // A copy that fails only leaves two changes to be judged as one.
    timer ??= setTimeout(() => {
      copying = Promise.all([copying, copy().catch(() => {})]);
    }, GATHER_MS);
  }

  const watchers = watchFiles(turn.folder, [...copiesLeft.keys()], onWrite);
  return async () => {
    clearTimeout(timer);
    for (const watcher of watchers) watcher.close();
    await copying;
    if (written.size > 0) await copy().catch(() => {});
  };
}

/**
 * Linux needs a watcher for each folder. On Windows each would keep the folders above it from being renamed, and on macOS
 * each would restart the stream of them all, so there one watches the whole tree.
 */
function watchFiles(root: string, paths: string[], onWrite: (path: string) => void): FSWatcher[] {
  const recursive = process.platform !== 'linux';
  const folders = recursive ? ['.'] : [...new Set(paths.map(posix.dirname))].slice(0, LIMITS.folders);
  return folders.flatMap((folder) => {
    const onEvent = (_: string, name: string | null): void =>
      onWrite(composed(posix.join(folder, ...(name ?? '').split(sep))));
    try {
      return [watch(join(root, folder), { persistent: false, recursive }, onEvent).on('error', () => {})];
    } catch {
      // The folder has gone, or the system has no more watchers to give.
      return [];
    }
  });
}
