// The sessions that have a worktree of their own. Each has a record beside the sessions, so listing them reads no others.

import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { DAY_MS } from '../text/time';
import { checkoutFolder, checkoutsOf, MAIN_CHECKOUT } from '../workspace/checkouts';
import { STORE_FORMAT } from '../workspace/format';
import { type Places, reconnect } from '../workspace/worktrees/put-away';
import { isDeleted, type Store } from './store';

const WORKTREES = 'worktrees';
/** For a worktree that was put away. It is as long as snapshots last. */
export const KEPT_DAYS = 14;

export const Worktree = z.object({
  v: z.literal(STORE_FORMAT),
  sessionId: z.string(),
  state: z.enum(['open', 'merged', 'discarded']),
  /** The ids of its checkout, and of the one that it came from. */
  checkout: z.string(),
  origin: z.string(),
  folder: z.string(),
  /** Its name under git's `worktrees`. */
  name: z.string(),
  branch: z.string(),
  /** The commit that it branched from, and one of the files that it last had in common with its origin. */
  start: z.string(),
  base: z.string(),
  conflict: z.object({ paths: z.array(z.string()), tree: z.string() }).nullable(),
  /** Set while it can be taken back. `tip` is where its branch stood. */
  putAway: z.object({ at: z.number(), tip: z.string().nullable() }).nullable(),
});
export type Worktree = z.infer<typeof Worktree>;

export const worktreeFile = (sessionId: string): string => `${WORKTREES}/${sessionId}.json`;

export function worktreeOf(store: Store, sessionId: string): Worktree | null {
  return store.read(worktreeFile(sessionId), Worktree);
}

export function allWorktrees(store: Store): Worktree[] {
  const names = store.list(WORKTREES).filter((name) => name.endsWith('.json'));
  return names.flatMap((name) => store.read(`${WORKTREES}/${name}`, Worktree) ?? []);
}

export function saveWorktree(store: Store, worktree: Worktree): Promise<void> {
  return store.locked(() => store.write(worktreeFile(worktree.sessionId), worktree, { withSpare: true }));
}

/** Where an open worktree is now, seen from any checkout. Null if it was removed behind our back. */
export function folderOf(store: Store, root: string, worktree: Worktree): string | null {
  reconnect(placesOf(store, root, worktree));
  return checkoutFolder(root, worktree.checkout);
}

/** The checkout in which a session's turns run. Null for a session that runs wherever its prompt is typed. */
export function checkoutOfSession(store: Store, root: string, sessionId: string): string | null {
  const worktree = worktreeOf(store, sessionId);
  if (!worktree || worktree.state === 'merged') return null;
  if (worktree.state === 'discarded') {
    throw new Error(
      `This session's worktree was discarded. ${worktree.putAway ? 'Restore it, or start' : 'Start'} a new session.`,
    );
  }
  const folder = folderOf(store, root, worktree);
  if (!folder)
    throw new Error(`This session's worktree, ${worktree.folder}, is gone. Discard the session, and start a new one.`);
  return folder;
}

/** The id of the checkout that now has the work which was done in this one: itself, or the one that it was merged into. */
export function afterMerges(store: Store, id: string): string {
  if (id === MAIN_CHECKOUT || id === store.checkoutId) return id;
  const merged = allWorktrees(store).find(({ state, checkout }) => state === 'merged' && checkout === id);
  return merged ? afterMerges(store, merged.origin) : id;
}

export function placesOf(store: Store, root: string, { folder, name, sessionId, checkout }: Worktree): Places {
  const other = checkoutsOf(root).find(({ id }) => id !== checkout)?.folder ?? root;
  return { root: other, folder, name, shelf: shelfOf(store, sessionId) };
}

/** Those that were put away too long ago, or whose session is deleted. */
export function expiredWorktrees(store: Store, now: number): Worktree[] {
  return allWorktrees(store).filter(
    ({ sessionId, putAway }) =>
      putAway !== null && (now - putAway.at > KEPT_DAYS * DAY_MS || isDeleted(store, sessionId)),
  );
}

/** This needs no repository, so it also works for a project that is gone. */
export async function deleteExpiredFiles(store: Store, now: number): Promise<void> {
  for (const { sessionId } of expiredWorktrees(store, now))
    await rm(shelfOf(store, sessionId), { recursive: true, force: true });
}

const shelfOf = (store: Store, sessionId: string): string => join(store.stateFolder, 'put-away', sessionId);
