// The only code that writes a snapshot back. Each file is replaced whole, so making the same step again finishes a
// restore that was cut off, and the opposite step reverses it.
import { chmod, lchown, lstat, mkdir, readdir, rename, rm, rmdir, symlink, unlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { hasCode, isDiskFull, messageOf } from '../errors';
import { renameWhenFree } from '../replace-file';
import { OWNER_ONLY_FILE } from '../state-folder';
import { isLink, looker, readContent } from './disk';
import { type Entry, foldersAbove, readManifest } from './manifest';
import { hashOf, readObject } from './objects';
import { DRAFT_NAME, type Refusal, type RestorePlan } from './plan-restore';
import { type CheckoutFolders, storeOf } from './reference';
import { speller } from './spelling';

/** A file that cannot be written is refused by name, and the others are still restored. */
export async function applyRestore(
  checkout: CheckoutFolders,
  plan: RestorePlan,
): Promise<{ restored: string[]; refused: Refusal[] }> {
  const root = checkout.folder;
  const store = storeOf(checkout);
  const [before, after] = [readManifest(store, plan.before), readManifest(store, plan.after)];
  const restored: string[] = [];
  const refused = [...plan.refused];
  // Deletions come first, since they make room where a file became a folder or the reverse.
  const inOrder = plan.paths.toSorted(
    (first, second) => Number(after.files.has(first)) - Number(after.files.has(second)),
  );
  for (const path of inOrder) {
    const [current, wanted] = [before.files.get(path), after.files.get(path)];
    const check = (): void => checkUnchanged(root, path, current);
    try {
      // Redo depends on this copy, so it has to be readable before the file goes.
      if (current?.hash) readObject(store, current.hash);
      if (wanted?.hash) {
        await write(root, path, readObject(store, wanted.hash), wanted, check);
      } else {
        check();
        await unlink(join(root, path));
        await removeNewFolders(root, path, after.takenAt);
      }
      restored.push(path);
    } catch (error) {
      refused.push({ path, reason: `was left as it is: ${causeOf(error)}` });
    }
  }
  return { restored: restored.sort(), refused };
}

function checkUnchanged(root: string, path: string, expected: Entry | undefined): void {
  const stats = looker(root)(expected ? path : speller(root)(path));
  const isFile = stats?.isFile() || stats?.isSymbolicLink();
  const hash = stats && (isFile ? hashOf(readContent(join(root, path), stats)) : null);
  if (hash !== expected?.hash) throw new Error('it changed just now');
}

async function write(root: string, path: string, content: Buffer, entry: Entry, check: () => void): Promise<void> {
  for (const folder of foldersAbove(path)) {
    const stats = looker(root)(folder);
    const namesake = speller(root)(folder);
    if (namesake !== folder) await rename(join(root, namesake), join(root, folder));
    else if (!stats) await mkdir(join(root, folder));
    else if (!stats.isDirectory()) throw new Error(`${folder} is in the way`);
  }
  const target = join(root, path);
  const draft = join(dirname(target), DRAFT_NAME);
  const old = looker(root)(path);
  try {
    if (isLink(entry)) await symlink(content, draft);
    else await writeFile(draft, content, { flag: 'wx', flush: true, mode: OWNER_ONLY_FILE });
    if (process.getuid?.() === 0) {
      const { uid, gid } = old ?? (await lstat(dirname(target)));
      await lchown(draft, uid, gid);
    }
    if (!isLink(entry)) await chmod(draft, entry.mode);
    if (old?.isDirectory()) await removeEmptyTree(target);
    check();
    await renameWhenFree(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Fails rather than delete a file. */
async function removeEmptyTree(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await removeEmptyTree(join(folder, entry.name));
  }
  await rmdir(folder);
}

/** Removes the folders above a deleted file that are now empty, unless they were there before `since`. */
async function removeNewFolders(root: string, path: string, since: number): Promise<void> {
  try {
    for (const folder of foldersAbove(path).reverse()) {
      const { birthtimeMs } = await lstat(join(root, folder));
      // Zero means that the disk does not record it.
      if (birthtimeMs > 0 && birthtimeMs < since) return;
      await rmdir(join(root, folder));
    }
  } catch {
    // It is not empty.
  }
}

function causeOf(error: unknown): string {
  if (isDiskFull(error)) return 'the disk is full';
  if (['EACCES', 'EPERM', 'EROFS'].some((code) => hasCode(error, code))) return 'there is no permission to write it';
  return messageOf(error);
}
