import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { applyRestore } from '../../src/workspace/snapshots/apply-restore';
import { changesBetween } from '../../src/workspace/snapshots/changes';
import { planRestore } from '../../src/workspace/snapshots/plan-restore';
import { takeSnapshot } from '../../src/workspace/snapshots/take';
import { stateFolder } from '../../src/workspace/state-folder';

/** The kernel dates files by a coarse clock, so a write at once could seem older than the snapshot. */
const FILE_CLOCK_TICK_MS = 12;

export const checkoutOf = (box, folder = box.project, env = box.env) => ({
  folder,
  env,
  stateFolder: stateFolder(folder, env),
});

/** Takes a snapshot on each side of `edit`. `listed` has a line such as "added a.txt" for each changed file. */
export async function around(checkout, edit, options = {}) {
  const before = await takeSnapshot(checkout, options);
  await sleep(FILE_CLOCK_TICK_MS);
  await edit();
  const after = await takeSnapshot(checkout, { ...options, since: before });
  const changes = await changesBetween(checkout, before, after);
  return { before, after, ...changes, listed: changes.files.map(({ change, path }) => `${change} ${path}`) };
}

export const undoOf = ({ before, after, files }) => ({ from: after, to: before, paths: files.map(({ path }) => path) });
export const redoOf = ({ before, after, restored }) => ({ from: after, to: before, paths: restored });

export async function restore(checkout, steps, force = false) {
  const plan = await planRestore(checkout, steps, force);
  return { ...plan, ...(await applyRestore(checkout, plan)) };
}

/** As in a very large project, git does not answer a snapshot until the function that this returns is called. */
export function holdListing(box) {
  const script = `#!/bin/sh
    case "$*" in *ls-files*--ignored\\ --directory) while [ -e "$0.held" ]; do sleep 0.05; done;; esac
    PATH=/usr/bin:/bin exec git "$@"`;
  writeFileSync(join(box.bin, 'git.held'), '');
  writeFileSync(join(box.bin, 'git'), script, { mode: 0o755 });
  return () => rmSync(join(box.bin, 'git.held'));
}
