// Formats 1 and 2 kept a state folder for each checkout. This takes a worktree's into that of its project.
import { existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MAIN_CHECKOUT } from './checkouts';
import { fingerprint } from './fingerprint';
import { mergeFolder } from './merge-folder';
import { makePrivateFolder, writePrivateFile } from './private-files';

/** Relative to the state folder: what each checkout has for itself. The main one's is the state folder itself. */
export const ownFolderOf = (checkoutId: string): string =>
  checkoutId === MAIN_CHECKOUT ? '.' : `checkouts/${fingerprint(checkoutId)}`;

/** In the store: names a checkout's current session. A worktree without one follows the main checkout. */
export const currentFileOf = (checkoutId: string): string =>
  checkoutId === MAIN_CHECKOUT ? 'current.json' : `current-${fingerprint(checkoutId)}.json`;

const OWN_FILES = ['session.json', 'backups'];
const UNDOS = 'store/undo.json';

export function takeInPathState(old: string, state: string, checkoutId: string): void {
  for (const name of OWN_FILES) move(join(old, name), join(old, ownFolderOf(checkoutId), name));
  move(join(old, 'store', currentFileOf(MAIN_CHECKOUT)), join(old, 'store', currentFileOf(checkoutId)));
  // These two only save time, and are wrong for another checkout.
  for (const name of ['latest', 'expired']) rmSync(join(old, 'snapshots', name), { force: true });
  joinUndos(join(old, UNDOS), join(state, UNDOS), checkoutId);
  mergeFolder(old, state);
  // Cards and the agents' threads name images and saved output by their old paths.
  if (!existsSync(old)) symlinkSync(state, old, 'junction');
}

function move(from: string, to: string): void {
  if (from === to || !existsSync(from)) return;
  makePrivateFolder(dirname(to));
  renameSync(from, to);
}

function joinUndos(from: string, to: string, checkout: string): void {
  const theirs = undosIn(from)?.map((undo) => ({ ...undo, checkout }));
  const ours = existsSync(to) ? undosIn(to) : [];
  if (!theirs || !ours) return;
  const undos = [...new Map([...ours, ...theirs].map((undo) => [undo.before, undo])).values()];
  writePrivateFile(to, JSON.stringify({ v: 2, undos: undos.sort((first, second) => first.at - second.at) }));
  rmSync(from, { force: true });
}

function undosIn(path: string): { at: number; before: string }[] | null {
  try {
    const { v, undos } = JSON.parse(readFileSync(path, 'utf8'));
    return v === 2 && Array.isArray(undos) ? undos : null;
  } catch {
    return null;
  }
}
