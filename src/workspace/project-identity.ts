// Tells one project from another by what a rename keeps and a copy does not. The hooks load this, so it starts no git.
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gitFolders, mainFolder, textOf } from './checkouts';

/** One file or folder on a disk. A deleted one's inode is soon used again, and only the birth time shows that. */
interface Stamp {
  device: string;
  inode: string;
  /** In nanoseconds. Null where the system does not keep it. */
  born: string | null;
}

export interface Identity {
  /** The main checkout, or the folder that is no repository. */
  path: string;
  folder: Stamp | null;
  /** Our file in git's own folder. Its random token goes along when a repository is moved to another disk. */
  mark: (Stamp & { token: string }) | null;
}

const MARK_FILE = 'promptpilot-id';

export function identityOf(root: string): Identity {
  const shared = gitFolders(root)?.shared;
  const path = shared ? mainFolder(shared) : root;
  const token = shared && textOf(join(shared, MARK_FILE))?.slice(0, 64);
  const stamp = token && stampOf(join(shared, MARK_FILE));
  return { path, folder: stampOf(path), mark: stamp ? { ...stamp, token } : null };
}

/** Gives a repository its mark, unless it has one. */
export function marked(root: string): Identity {
  const shared = gitFolders(root)?.shared;
  const token = [1, 2].map(() => Math.floor(Math.random() * 2 ** 48).toString(36)).join('');
  try {
    if (shared) writeFileSync(join(shared, MARK_FILE), `${token}\n`, { flag: 'wx' });
  } catch {
    // Without a mark it is known by its folder, like a project that is no repository.
  }
  return identityOf(root);
}

/** Whether the project that was `known` is the one that is `seen` now, here or under another name. */
export function isSameProject(known: Identity, seen: Identity): boolean {
  const isSamePath = known.path === seen.path;
  if (known.mark && known.mark.token === seen.mark?.token) {
    const isRenamed = known.mark.inode === seen.mark.inode && !isStillThere(known, seen);
    if (isSameFile(known.mark, seen.mark, isSamePath) ?? (isSamePath || isRenamed)) return true;
  }
  if (!known.folder || !seen.folder || !(isSameFile(known.folder, seen.folder, isSamePath) ?? isSamePath)) return false;
  // After `rm -rf .git` the work is still there. A folder that was emptied for a new clone holds none of it.
  return !known.mark || holdsOlderThan(seen.path, known.mark);
}

/** A move to another disk is a copy whose original is gone. On one disk a move would have kept the inode. */
export function hasChangedDisk(known: Identity, seen: Identity): boolean {
  if (!known.mark || known.mark.token !== seen.mark?.token) return false;
  return known.mark.device !== seen.mark.device && !isStillThere(known, seen);
}

export function stampOf(path: string): Stamp | null {
  if (!existsSync(path)) return null;
  const stats = statSync(path, { bigint: true });
  const born = stats.birthtimeNs > 0n && reportsBirthTimes() ? String(stats.birthtimeNs) : null;
  return { device: String(stats.dev), inode: String(stats.ino), born };
}

/** Null if that cannot be told. Some network disks renumber inodes, and a reboot can renumber devices. */
function isSameFile(known: Stamp, seen: Stamp, isSamePath: boolean): boolean | null {
  if (known.born === null || seen.born === null) return null;
  return known.born === seen.born && (known.inode === seen.inode || isSamePath);
}

function isStillThere(known: Identity, seen: Identity): boolean {
  return known.path !== seen.path && identityOf(known.path).mark?.token === known.mark?.token;
}

function holdsOlderThan(folder: string, { born }: Stamp): boolean {
  const bornOf = (name: string): string | null => stampOf(join(folder, name))?.born ?? null;
  const times = readdirSync(folder).flatMap((name) => bornOf(name) ?? []);
  return born !== null && times.some((time) => BigInt(time) <= BigInt(born));
}

/** Where Linux has no `statx`, Node gives every file's time of change as its birth time. */
function reportsBirthTimes(): boolean {
  if (process.platform !== 'linux') return true;
  const { birthtimeNs, ctimeNs } = statSync('/proc', { bigint: true, throwIfNoEntry: false }) ?? {};
  return birthtimeNs !== ctimeNs;
}
