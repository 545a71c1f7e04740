// Merge and Discard. Both put the worktree away, and it can be restored for as long as snapshots last.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { titleOf } from '../../session/history';
import { withRemark } from '../../session/memory';
import { readSession, updateSession } from '../../session/store';
import { leaveThreads } from '../../session/threads';
import {
  allWorktrees,
  expiredWorktrees,
  folderOf,
  KEPT_DAYS,
  placesOf,
  saveWorktree,
  type Worktree,
  worktreeOf,
} from '../../session/worktrees';
import { checkoutAt, checkoutFolder } from '../../workspace/checkouts';
import { messageOf } from '../../workspace/errors';
import { git } from '../../workspace/git';
import { lock } from '../../workspace/lock';
import { mergeWorktree } from '../../workspace/worktrees/merge';
import { deleteBranch, deleteForGood, outsideGit, putAway, takeBack } from '../../workspace/worktrees/put-away';
import { changedPaths, gitLine, headOf, withWorkingState } from '../../workspace/worktrees/working-state';
import type { Checkout } from '../checkout';
import { isUnderway } from '../turn';
import { openTurns } from '../turn-store';
import { refOf } from './start';

export type Merge =
  | {
      status: 'merged';
      /** The checkout that the work went into. */
      into: string;
      files: string[];
      commits: number;
      /** Set if the commits could not be merged as commits. Their changes then arrived uncommitted. */
      keptBranch: string | null;
      /** Ignored files and nested repositories, which stay in the worktree that is put away. */
      leftBehind: string[];
    }
  /** `isRepeated` if an earlier merge left them. */
  | { status: 'conflict'; folder: string; conflicts: string[]; isRepeated: boolean };

/** What only the worktree has. */
export interface Losses {
  files: string[];
  /** Their subjects. */
  commits: string[];
  outsideGit: string[];
}

/** On a conflict the origin is left as it is, and the worktree gets the origin's changes, with markers. */
export function mergeSession(checkout: Checkout, sessionId: string): Promise<Merge> {
  const { store, folder: root, env } = checkout;
  return withIdleWorktree(checkout, sessionId, async (worktree) => {
    const [folder, origin] = [folderOf(store, root, worktree), checkoutFolder(root, worktree.origin)];
    if (!folder)
      throw new Error(`${worktree.folder} is gone. What was committed there is on the branch ${worktree.branch}.`);
    if (!origin) throw new Error(`The checkout that this session came from is gone. Its work is in ${folder}.`);
    const message = `Merge "${titleOf(readSession(store, sessionId))}"`;
    const result = await mergeWorktree({ ...worktree, folder, origin, message }, env);
    if (result.kind === 'unresolved') return { status: 'conflict', folder, conflicts: result.paths, isRepeated: true };
    if (result.kind === 'conflict') {
      const { conflict, base, before } = result;
      await saveWorktree(store, { ...worktree, base, conflict });
      await git(folder, ['update-ref', refOf(sessionId, 'base'), base], env);
      await git(folder, ['update-ref', refOf(sessionId, 'before-conflict'), before], env);
      await tell(
        checkout,
        sessionId,
        `Changes from ${origin} were merged into this worktree, and some files now have conflict markers.`,
      );
      return { status: 'conflict', folder, conflicts: conflict.paths, isRepeated: false };
    }
    const { files, commits, areCommitsMerged } = result;
    const leftBehind = await outsideGit(folder, origin, env);
    const head = await headOf(folder, env);
    const isOnBranch = head === (await tipOf(origin, worktree, checkout));
    const merged: Worktree = { ...worktree, folder, state: 'merged', conflict: null };
    await end(checkout, merged, { keepsBranch: !areCommitsMerged || !isOnBranch }).catch((cause: unknown) => {
      throw new Error(`The work was merged into ${origin}, but the worktree is still there: ${messageOf(cause)}`, {
        cause,
      });
    });
    await tell(checkout, sessionId, `The work was merged into ${origin}, and goes on there. ${folder} is gone.`, {
      leavesThreads: true,
    });
    const keptBranch = areCommitsMerged ? null : isOnBranch ? worktree.branch : head;
    return { status: 'merged', into: origin, files, commits, keptBranch, leftBehind };
  });
}

export async function lossesOf(checkout: Checkout, sessionId: string): Promise<Losses> {
  const { store, folder: root, env } = checkout;
  const worktree = openWorktree(checkout, sessionId);
  const folder = folderOf(store, root, worktree);
  const tips = [await tipOf(root, worktree, checkout), folder && (await headOf(folder, env))].flatMap(
    (tip) => tip ?? [],
  );
  const elsewhere = ['--not', worktree.start, `--exclude=${worktree.branch}`, '--branches', '--remotes', '--tags'];
  const subjects = tips.length > 0 ? await gitLine(root, ['log', '--format=%s', ...tips, ...elsewhere, '--'], env) : '';
  return {
    files: folder
      ? await withWorkingState(folder, env, ({ tree }) => changedPaths(folder, worktree.base, tree, env))
      : [],
    commits: subjects.split('\n').filter(Boolean),
    outsideGit: folder ? await outsideGit(folder, checkoutFolder(root, worktree.origin), env) : [],
  };
}

export function discardSession(checkout: Checkout, sessionId: string): Promise<Losses> {
  return withIdleWorktree(checkout, sessionId, async (worktree) => {
    const losses = await lossesOf(checkout, sessionId);
    const folder = folderOf(checkout.store, checkout.folder, worktree);
    // With no worktree to restore, the branch is all that is left of the work.
    await end(
      checkout,
      { ...worktree, folder: folder ?? worktree.folder, state: 'discarded' },
      { keepsBranch: !folder },
    );
    return losses;
  });
}

/** Brings back the worktree of a session that was discarded or merged. It takes nothing out of the origin. */
export function restoreSession(checkout: Checkout, sessionId: string): Promise<Worktree> {
  const { store, folder: root, env } = checkout;
  return exclusively(checkout, async () => {
    const worktree = worktreeOf(store, sessionId);
    if (!worktree) throw new Error('That session has no worktree.');
    if (worktree.state === 'open') return worktree;
    if (!worktree.putAway) throw new Error(`That worktree cannot be restored: it is kept for ${KEPT_DAYS} days.`);
    const { tip } = worktree.putAway;
    if (tip && !(await tipOf(root, worktree, checkout))) await git(root, ['branch', worktree.branch, tip], env);
    await takeBack(placesOf(store, root, worktree));
    const restored: Worktree = { ...worktree, state: 'open', putAway: null };
    await saveWorktree(store, restored);
    if (worktree.state === 'merged')
      await tell(checkout, sessionId, `The work goes on in ${worktree.folder} again.`, { leavesThreads: true });
    return restored;
  });
}

/** Deletes what was put away too long ago, or belongs to a deleted session. */
export async function expireWorktrees(checkout: Checkout, now = Date.now()): Promise<void> {
  const { store, folder: root, env } = checkout;
  if (expiredWorktrees(store, now).length === 0) return;
  await exclusively(checkout, async () => {
    for (const worktree of expiredWorktrees(store, now)) {
      await deleteForGood(placesOf(store, root, worktree));
      const input = await git(root, ['for-each-ref', '--format=delete %(refname)', refOf(worktree.sessionId, '')], env);
      await git(root, ['update-ref', '--stdin'], env, { input });
      await saveWorktree(store, { ...worktree, putAway: null });
    }
  });
}

/** The record comes first, so that whatever a crash leaves can be restored. */
async function end(checkout: Checkout, ended: Worktree, { keepsBranch }: { keepsBranch: boolean }): Promise<void> {
  const { store, env } = checkout;
  const places = placesOf(store, checkout.folder, ended);
  const [tip, isThere] = [await tipOf(places.root, ended, checkout), existsSync(join(ended.folder, '.git'))];
  // An index with conflicts has no tree.
  const index = isThere && (await gitLine(ended.folder, ['write-tree'], env).catch(() => null));
  const kept = { tip, index, head: isThere && (await headOf(ended.folder, env)) };
  for (const [purpose, commit] of Object.entries(kept)) {
    if (commit) await git(places.root, ['update-ref', refOf(ended.sessionId, purpose), commit], env);
  }
  await saveWorktree(store, { ...ended, putAway: { at: Date.now(), tip } });
  await putAway(places).catch(async (error: unknown) => {
    await takeBack(places).catch(() => {});
    await saveWorktree(store, { ...ended, state: 'open' });
    throw error;
  });
  if (tip && !keepsBranch) await deleteBranch(places.root, ended.branch, env);
}

function tipOf(root: string, { branch }: Worktree, { env }: Checkout): Promise<string | null> {
  return gitLine(root, ['rev-parse', '--verify', `refs/heads/${branch}`], env).catch(() => null);
}

/** A thread that has worked in another folder would go on writing to the paths that it knows. */
async function tell(
  { store }: Checkout,
  sessionId: string,
  remark: string,
  { leavesThreads = false } = {},
): Promise<void> {
  await updateSession(store, sessionId, (session) =>
    withRemark(leavesThreads ? leaveThreads(session) : session, remark),
  );
}

function openWorktree({ store }: Checkout, sessionId: string): Worktree {
  const worktree = worktreeOf(store, sessionId);
  if (!worktree) throw new Error('That session has no worktree of its own.');
  if (worktree.state !== 'open') throw new Error(`That session was already ${worktree.state}.`);
  return worktree;
}

function withIdleWorktree<T>(
  checkout: Checkout,
  sessionId: string,
  work: (worktree: Worktree) => Promise<T>,
): Promise<T> {
  return exclusively(checkout, () => {
    const worktree = openWorktree(checkout, sessionId);
    const isInside = (cwd: string | undefined): boolean =>
      cwd !== undefined && checkoutAt(checkout.folder, cwd)?.id === worktree.checkout;
    if (
      openTurns(checkout.store).some(
        (turn) => isUnderway(turn) && (turn.sessionId === sessionId || isInside(turn.run?.cwd)),
      )
    ) {
      throw new Error('An agent is at work in that worktree. Stop it, or wait for it.');
    }
    const child = allWorktrees(checkout.store).find(
      ({ state, origin }) => state === 'open' && origin === worktree.checkout,
    );
    if (child)
      throw new Error(`Session ${child.sessionId.slice(0, 8)} branched from that worktree. Merge or discard it first.`);
    return work(worktree);
  });
}

async function exclusively<T>({ stateFolder }: Checkout, work: () => Promise<T>): Promise<T> {
  const free = await lock(join(stateFolder, 'worktrees.lock'), { patienceMs: 30 * 60_000 });
  try {
    return await work();
  } finally {
    free();
  }
}
