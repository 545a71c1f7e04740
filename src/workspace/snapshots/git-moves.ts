// What git brought into the working tree by moving HEAD, filling a submodule or applying a stash.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { git, splitAtNul } from '../git';
import { isBinary } from './line-counts';
import { type Entry, isSame, type Manifest } from './manifest';
import { merge } from './merge';
import { readObject, writeObject } from './objects';
import { type CheckoutFolders, storeOf } from './reference';
import { countSince, movedRepositories, ownGit, type ReflogEntry, readReflog } from './reflog';

export interface GitMove {
  repository: string;
  /** It happened between these times. */
  from: number;
  to: number;
  /** Git's ids for each file's content. Null where there is no file. */
  blobs: Map<string, { old: string | null; new: string | null }>;
}

/** A file at two moments. Undefined where there is none. */
export interface Edit {
  before: Entry | undefined;
  after: Entry | undefined;
}

const EMPTY_TREES: Record<number, string> = {
  40: '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  64: '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
};
const REGULAR_FILE = 0o100644;
const LFS_POINTER = 'version https://git-lfs';

/** A commit records what is there already. Every other entry may have written files. */
const isCommit = ({ action }: ReflogEntry): boolean => action.startsWith('commit');
/** A rebase takes the branch's own commits out and puts them back, so only its whole counts. */
const continuesRebase = ({ action }: ReflogEntry): boolean => /^(?!commit)[^:]*\((?!start)\w+\):/.test(action);

/** Newest first. `snapshots` are whole ones, oldest first. */
export async function headMoves(checkout: CheckoutFolders, snapshots: Manifest[]): Promise<GitMove[]> {
  const [first, last] = [snapshots[0], snapshots.at(-1)];
  if (!first || !last) return [];
  const moves: GitMove[] = [];
  for (const repository of movedRepositories(first, last)) {
    const entries = await readReflog(join(checkout.folder, repository), checkout.env);
    const counts = snapshots.map((snapshot) => countSince(entries, repository, snapshot));
    let count = counts[0] ?? 0;
    if (!(repository in first.reflogs)) {
      // A clone, or a submodule that was filled: all of it is git's, up to the first commit made in it.
      count = entries.slice(0, count).findLastIndex(isCommit) + 1;
      const filled = entries[count];
      const blobs = filled && (await blobsBetween(checkout, repository, null, filled.id));
      if (blobs) moves.push({ repository, from: first.takenAt, to: last.takenAt, blobs });
    }
    for (let start = count - 1, end = start; start >= 0; start = end - 1) {
      for (end = start; entries[end - 1] && continuesRebase(entries[end - 1] as ReflogEntry); ) end--;
      const [older, opening, closing] = [entries[start + 1], entries[start], entries[end]];
      if (!opening || !closing || (isCommit(closing) && start === end) || older?.id === closing.id) continue;
      const earliest = snapshots.findLast((_, index) => (counts[index] ?? 0) > start)?.takenAt ?? first.takenAt;
      const latest = snapshots.find((_, index) => (counts[index] ?? 0) <= end)?.takenAt ?? last.takenAt;
      const [from, to] = [
        Math.max(earliest, opening.seconds * 1000 - 1000),
        Math.min(latest, closing.seconds * 1000 + 1000),
      ];
      // GIT_COMMITTER_DATE sets the reflog's time too.
      const period = from < to ? { from, to } : { from: earliest, to: latest };
      moves.unshift({
        repository,
        ...period,
        blobs: await blobsBetween(checkout, repository, older?.id ?? null, closing.id),
      });
    }
  }
  return moves;
}

/** What each stash would bring, with its untracked files. Git records nowhere when one is applied. */
export async function stashMoves(checkout: CheckoutFolders, { stashes = [] }: Manifest): Promise<GitMove['blobs'][]> {
  const moves: GitMove['blobs'][] = [];
  for (const id of stashes) {
    const [tracked, untracked] = await Promise.all([
      blobsBetween(checkout, '', `${id}^1`, id),
      blobsBetween(checkout, '', null, id, '^3'),
    ]);
    moves.push(new Map([...tracked, ...untracked]));
  }
  return moves;
}

async function blobsBetween(
  { folder, env }: CheckoutFolders,
  repository: string,
  from: string | null,
  to: string,
  parent = '',
): Promise<GitMove['blobs']> {
  const args = ['diff-tree', '-r', '-z', '--relative', from ?? EMPTY_TREES[to.length] ?? '', to + parent, '--'];
  const fields = splitAtNul(await git(join(folder, repository), args, ownGit(env)).catch(() => ''));
  const blobs: GitMove['blobs'] = new Map();
  for (let index = 0; index < fields.length; index += 2) {
    const [old = null, fresh = null] = (fields[index] ?? '')
      .split(' ')
      .slice(2, 4)
      .map((id) => (/^0+$/.test(id) ? null : id));
    blobs.set(repository + fields[index + 1], { old, new: fresh });
  }
  return blobs;
}

/** What is left of an edit without the part that git made. Null if the move is not in it. */
export async function withoutMove(
  checkout: CheckoutFolders,
  path: string,
  { before, after }: Edit,
  { repository, blobs }: Pick<GitMove, 'repository' | 'blobs'>,
): Promise<Edit | null> {
  const blob = blobs.get(path);
  if (!blob) return null;
  const store = storeOf(checkout);
  const nothing = { before, after: before };
  if (before?.hash === null || after?.hash === null) return nothing;
  const [old, current] = [before, after].map((entry) => entry?.hash && readObject(store, entry.hash)) as (
    | Buffer
    | undefined
  )[];
  const [wasOld, isNew] = [isBlob(old, blob.old), isBlob(current, blob.new)];
  if (wasOld && isNew) return nothing;
  if (isBlob(old, blob.new) || isBlob(current, blob.old)) return null;

  const like = after ?? before;
  const entryOf = async (id: string | null): Promise<Entry | undefined | null> => {
    if (id === null) return undefined;
    const text = await git(join(checkout.folder, repository), ['cat-file', 'blob', id], ownGit(checkout.env));
    const raw = Buffer.from(text);
    // Git filters such a file on its way out, or it is no text, so what git wrote to the disk is unknown.
    if (isBinary(raw) || text.startsWith(LFS_POINTER) || !isBlob(raw, id)) return null;
    const content = (current ?? old)?.includes('\r\n') ? Buffer.from(text.replace(/\r?\n/g, '\r\n')) : raw;
    const stats = { mode: REGULAR_FILE, mtimeMs: 0, ctimeMs: 0, ...like, ino: null };
    return { ...stats, size: content.length, hash: writeObject(store, content) };
  };
  const [left, brought] = await Promise.all([entryOf(blob.old), entryOf(blob.new)]);
  if (left === null || brought === null) return nothing;
  if (isNew) return { before, after: left };
  const merged = after && left && brought && (await merge(checkout, after, brought, left));
  if (!merged) return { before: brought, after };
  return isSame(merged, after) ? null : { before, after: merged };
}

/** Git may store with LF what it writes out with CRLF. */
function isBlob(content: Buffer | undefined, id: string | null): boolean {
  if (!content || id === null) return !content && id === null;
  const idOf = (bytes: Buffer): string =>
    createHash(id.length === 40 ? 'sha1' : 'sha256')
      .update(`blob ${bytes.length}\0`)
      .update(bytes)
      .digest('hex');
  return (
    idOf(content) === id || idOf(Buffer.from(content.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')) === id
  );
}
