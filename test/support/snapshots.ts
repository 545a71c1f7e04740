import { changesBetween } from '../../src/workspace/snapshots/changes';
import { takeSnapshot } from '../../src/workspace/snapshots/take';
import { stateFolder } from '../../src/workspace/state-folder';

export const checkoutOf = (box, folder = box.project, env = box.env) => ({
  folder,
  env,
  stateFolder: stateFolder(folder, env),
});

/** Takes a snapshot on each side of `edit`. `listed` has a line such as "added a.txt" for each changed file. */
export async function around(checkout, edit, options = {}) {
  const before = await takeSnapshot(checkout, options);
  await edit();
  const after = await takeSnapshot(checkout, { ...options, since: before });
  const changes = await changesBetween(checkout, before, after);
  return { before, after, ...changes, listed: changes.files.map(({ change, path }) => `${change} ${path}`) };
}
