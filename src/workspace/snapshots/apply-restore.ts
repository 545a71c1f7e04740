// The only code that writes a snapshot back. Each file is replaced whole, so making the same step again finishes a
// restore that was cut off, and the opposite step reverses it.
// The calls are synchronous because each file takes a dozen, and promises would cost more than the disk does.
import {
  chmodSync,
  lchownSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode, isDiskFull, messageOf } from '../errors';
import { renameWhenFree } from '../rename';
import { OWNER_ONLY_FILE } from '../state-folder';
import { isLink, looker, readContent } from './disk';
import { type Entry, foldersAbove, readManifest } from './manifest';
import { hashOf, readObject } from './objects';
import { pauser } from './pause';
import { DRAFT_NAME, type Refusal, type RestorePlan } from './plan-restore';
import { type CheckoutFolders, storeOf } from './reference';
import { speller } from './spelling';

/** The files under `root`. To spell a name is to list its folder, so one speller lasts until a spelling may have changed. */
interface Tree {
  root: string;
  spell(path: string): string;
}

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
  const pause = pauser();
  const isWritten = (path: string): boolean => after.files.has(path);
  // Deletions come first, since they make room where a file became a folder or the reverse.
  for (const paths of [plan.paths.filter((path) => !isWritten(path)), plan.paths.filter(isWritten)]) {
    const tree = { root, spell: speller(root) };
    for (const path of paths) {
      await pause();
      const [current, wanted] = [before.files.get(path), after.files.get(path)];
      const check = (): void => checkUnchanged(tree, path, current);
      try {
        // Redo depends on this copy, so it has to be readable before the file goes.
        if (current?.hash) readObject(store, current.hash);
        if (wanted?.hash) {
          await write(tree, path, readObject(store, wanted.hash), wanted, check);
        } else {
          check();
          unlinkSync(join(root, path));
          removeNewFolders(root, path, after.takenAt);
        }
        restored.push(path);
      } catch (error) {
        refused.push({ path, reason: `was left as it is: ${causeOf(error)}` });
      }
    }
  }
  return { restored: restored.sort(), refused };
}

function checkUnchanged({ root, spell }: Tree, path: string, expected: Entry | undefined): void {
  const stats = looker(root, spell)(expected ? path : spell(path));
  const isFile = stats?.isFile() || stats?.isSymbolicLink();
  const hash = stats && (isFile ? hashOf(readContent(join(root, path), stats)) : null);
  if (hash !== expected?.hash) throw new Error('it changed just now');
}

async function write(tree: Tree, path: string, content: Buffer, entry: Entry, check: () => void): Promise<void> {
  for (const folder of foldersAbove(path)) makeFolder(tree, folder);
  const target = join(tree.root, path);
  const draft = join(dirname(target), DRAFT_NAME);
  const old = looker(tree.root, tree.spell)(path);
  try {
    if (isLink(entry)) symlinkSync(content, draft);
    // Waiting for the disk keeps a power cut from emptying the file that is replaced. A new file puts none at risk.
    else writeFileSync(draft, content, { flag: 'wx', flush: old !== undefined, mode: OWNER_ONLY_FILE });
    if (process.getuid?.() === 0) {
      const { uid, gid } = old ?? lstatSync(dirname(target));
      lchownSync(draft, uid, gid);
    }
    if (!isLink(entry)) chmodSync(draft, entry.mode);
    if (old?.isDirectory()) removeEmptyTree(target);
    check();
    await renameWhenFree(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

function makeFolder(tree: Tree, folder: string): void {
  const { root, spell } = tree;
  const [stats, namesake] = [looker(root, spell)(folder), spell(folder)];
  if (stats?.isDirectory()) return;
  if (stats) throw new Error(`${folder} is in the way`);
  if (namesake === folder) mkdirSync(join(root, folder));
  else renameSync(join(root, namesake), join(root, folder));
  tree.spell = speller(root);
}

/** Fails rather than delete a file. */
function removeEmptyTree(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) removeEmptyTree(join(folder, entry.name));
  }
  rmdirSync(folder);
}

/** Removes the folders above a deleted file that are now empty, unless they were there before `since`. */
function removeNewFolders(root: string, path: string, since: number): void {
  try {
    for (const folder of foldersAbove(path).reverse()) {
      const { birthtimeMs } = lstatSync(join(root, folder));
      // Zero means that the disk does not record it.
      if (birthtimeMs > 0 && birthtimeMs < since) return;
      rmdirSync(join(root, folder));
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
