import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { git } from '../git';
import { inScratchFolder } from '../run-program';
import { isLink } from './disk';
import type { Entry } from './manifest';
import { mergeLines } from './merge-lines';
import { readObject, writeObject } from './objects';
import { type CheckoutFolders, storeOf } from './reference';

/** `current` with the change from `from` to `to` made in it. Null if the two sets of edits clash. */
export async function merge(checkout: CheckoutFolders, current: Entry, from: Entry, to: Entry): Promise<Entry | null> {
  if (!current.hash || !from.hash || !to.hash || [current, from, to].some(isLink)) return null;
  const mode = from.mode === to.mode ? current.mode : to.mode;
  if (current.hash === from.hash) return { ...to, mode };
  if (from.hash === to.hash || current.hash === to.hash) return { ...current, mode };
  const store = storeOf(checkout);
  const sides = {
    current: readObject(store, current.hash),
    from: readObject(store, from.hash),
    to: readObject(store, to.hash),
  };
  const content = await inScratchFolder(checkout.env, async (folder) => {
    for (const [name, side] of Object.entries(sides)) await writeFile(join(folder, name), side);
    return git(folder, ['merge-file', '--quiet', ...Object.keys(sides)], checkout.env).then(
      () => readFile(join(folder, 'current')),
      () => mergeLines(sides.from, sides.current, sides.to),
    );
  });
  return content && { ...current, mode, size: content.length, hash: writeObject(store, content) };
}
