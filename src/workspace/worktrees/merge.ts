// Merges a worktree's files into the checkout that it came from. Conflicts are only ever written into the worktree.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gitFolders, textOf } from '../checkouts';
import { git, splitAtNul } from '../git';
import { writePrivateFile } from '../private-files';
import type { Environment } from '../state-folder';
import {
  changedPaths,
  gitLine,
  moveFilesTo,
  PATIENT,
  privateCommit,
  type WorkingState,
  withWorkingState,
} from './working-state';

export interface MergeRequest {
  folder: string;
  origin: string;
  /** The commit that the worktree branched from. */
  start: string;
  /** The files that both last had in common. */
  base: string;
  /** What an earlier merge left in the worktree. */
  conflict: Conflict | null;
  /** For a merge commit. */
  message: string;
}

export interface Conflict {
  paths: string[];
  /** The worktree's files with the markers in them. */
  tree: string;
}

export type MergeResult =
  | { kind: 'merged'; files: string[]; commits: number; areCommitsMerged: boolean }
  /** `before` is a commit of the worktree's files before the markers were written. */
  | { kind: 'conflict'; conflict: Conflict; base: string; before: string }
  | { kind: 'unresolved'; paths: string[] };

export type Sides = Record<'base' | 'session' | 'origin', string>;

const UNFINISHED = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply'];

export function mergeWorktree(request: MergeRequest, env: Environment): Promise<MergeResult> {
  const { folder, origin } = request;
  for (const each of [folder, origin]) refuseUnfinished(each);
  return withWorkingState(folder, env, (session) =>
    withWorkingState(origin, env, (target) => merge(request, session, target, env)),
  );
}

/**
 * Writes the three sides of a file in conflict into git's folder for the worktree, with which they go, and returns
 * their paths. Null unless both sides have the file, and it is still in conflict.
 */
export async function sidesOf(folder: string, path: string, env: Environment): Promise<Sides | null> {
  const parent = join(gitFolders(folder)?.own ?? folder, 'promptpilot-sides');
  const sides = { base: join(parent, '1', path), session: join(parent, '2', path), origin: join(parent, '3', path) };
  const write = (stage: number): Promise<unknown> =>
    git(
      folder,
      ['checkout-index', '--force', `--stage=${stage}`, `--prefix=${join(parent, `${stage}`)}/`, '--', path],
      env,
    );
  const [base, ...others] = await Promise.allSettled([1, 2, 3].map(write));
  if (others.some(({ status }) => status === 'rejected')) return null;
  // Both added the file.
  if (base?.status === 'rejected') writePrivateFile(sides.base, '');
  return sides;
}

async function merge(
  request: MergeRequest,
  session: WorkingState,
  target: WorkingState,
  env: Environment,
): Promise<MergeResult> {
  const { folder, origin, base, conflict } = request;
  const unresolved = conflict ? await stillInConflict(folder, conflict, session.tree, env) : [];
  if (unresolved.length > 0) return { kind: 'unresolved', paths: unresolved };

  // With `base` as a parent of both, git takes only what each side did since then, whatever branch the origin is on.
  const ours = await privateCommit(folder, session.tree, [session.head, base], env);
  const theirs = await privateCommit(origin, target.tree, [target.head, base], env);
  const { tree, stages } = await mergeTrees(folder, ours, theirs, env);
  if (stages.length > 0) {
    const paths = [...new Set(stages.map((row) => row.slice(row.indexOf('\t') + 1)))];
    await moveFilesTo(folder, session, tree);
    const input = [...paths.map((path) => `0 ${'0'.repeat(tree.length)}\t${path}`), ...stages]
      .map((row) => `${row}\0`)
      .join('');
    await git(folder, ['update-index', '-z', '--index-info'], env, { input });
    return { kind: 'conflict', conflict: { paths, tree }, base: theirs, before: ours };
  }
  const files = await changedPaths(origin, target.tree, tree, env);
  const commits = Number(
    await gitLine(origin, ['rev-list', '--count', session.head, `^${target.head}`, `^${request.start}`], env),
  );
  await moveFilesTo(origin, target, tree);
  const areCommitsMerged =
    commits === 0 || (await mergeCommits(request, session.head, target.head, env).catch(() => false));
  return { kind: 'merged', files, commits, areCommitsMerged };
}

/** Moves the origin's branch and index, and no file. It fails if the commits clash with the user's, or with staged work. */
async function mergeCommits(
  { origin, start, message }: MergeRequest,
  incoming: string,
  head: string,
  env: Environment,
): Promise<boolean> {
  const holds = async (commit: string, ancestor: string): Promise<boolean> =>
    (await gitLine(origin, ['rev-list', '--count', ancestor, `^${commit}`], env)) === '0';
  // On another branch the commits would bring all that they were built on.
  if (!(await holds(head, start))) return false;
  let merged = incoming;
  if (!(await holds(incoming, head))) {
    const { tree, stages } = await mergeTrees(origin, head, incoming, env);
    if (stages.length > 0) return false;
    merged = await gitLine(origin, ['commit-tree', '-m', message, '-p', head, '-p', incoming, tree], env);
  }
  await git(origin, ['read-tree', '-m', '-i', head, merged], env, PATIENT);
  await git(origin, ['update-ref', '-m', message, 'HEAD', merged, head], env).catch(async (error: unknown) => {
    await git(origin, ['read-tree', '-m', '-i', merged, head], env, PATIENT);
    throw error;
  });
  return true;
}

/** `stages` are the index's rows for the files in conflict. */
async function mergeTrees(
  folder: string,
  ours: string,
  theirs: string,
  env: Environment,
): Promise<{ tree: string; stages: string[] }> {
  const args = ['merge-tree', '--write-tree', '-z', '--no-messages', ours, theirs];
  const output = await git(folder, args, env, PATIENT).catch((error: { code?: number; stdout?: string }) => {
    if (error.code === 1 && error.stdout) return error.stdout;
    throw error.code === 129 ? new Error('Merging needs git 2.38 or later.', { cause: error }) : error;
  });
  const [tree = '', ...stages] = splitAtNul(output);
  return { tree, stages };
}

/** A conflict with no markers, as in a binary file, is resolved by changing the file or by `git add`. */
async function stillInConflict(folder: string, conflict: Conflict, tree: string, env: Environment): Promise<string[]> {
  const unmerged = splitAtNul(await git(folder, ['ls-files', '-z', '--unmerged'], env));
  const changed = await changedPaths(folder, conflict.tree, tree, env);
  const hasMarkers = (path: string): boolean => /^(?:<{7,}|>{7,}) [\da-f]{40}/m.test(textOf(join(folder, path)) ?? '');
  const isUntouched = (path: string): boolean =>
    !changed.includes(path) && unmerged.some((row) => row.endsWith(`\t${path}`));
  return conflict.paths.filter((path) => hasMarkers(path) || isUntouched(path));
}

function refuseUnfinished(folder: string): void {
  const own = gitFolders(folder)?.own ?? folder;
  if (UNFINISHED.some((name) => existsSync(join(own, name)))) {
    throw new Error(`Git is in the middle of a merge or a rebase in ${folder}. Finish or abort that first.`);
  }
}
