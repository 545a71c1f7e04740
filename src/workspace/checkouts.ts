// The working trees of one project. The hook before every tool call loads this, so it reads git's files and starts no git.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { pathInside, realPath } from './paths';

export interface WorkingTree {
  /** Names it in stored records. It survives a move, and a later worktree of the same name has another. */
  id: string;
  folder: string;
}

/** The id of a repository's first working tree, and of a project that is no repository. */
export const MAIN_CHECKOUT = '';

/**
 * The innermost checkout that holds `path`, which need not exist, of the project that has a checkout at `root`. Null
 * if the path lies outside them all. A submodule or a nested repository is part of the checkout around it.
 */
export function checkoutAt(root: string, path: string): WorkingTree | null {
  const shared = gitFolders(root)?.shared;
  const target = throughLinks(resolve(root, path));
  for (let folder = target; shared && folder !== dirname(folder); folder = dirname(folder)) {
    if (gitFolders(folder)?.shared === shared) return workingTree(folder);
  }
  const own = throughLinks(root);
  return pathInside(own, target) === null ? null : workingTree(own);
}

export const checkoutIdOf = (root: string): string => workingTree(throughLinks(root)).id;

/** Where the checkout with this id is now. Null if it is gone. */
export function checkoutFolder(root: string, id: string): string | null {
  return checkoutsOf(root).find((checkout) => checkout.id === id)?.folder ?? null;
}

/** The folder of `checkout` that matches `folder` of `root`, or else `checkout` itself. */
export function namesakeIn(checkout: string, root: string, folder: string): string {
  const namesake = join(checkout, pathInside(root, folder) ?? '');
  return existsSync(namesake) ? namesake : checkout;
}

/** All that exist, the one at `root` included. The main one comes first. */
export function checkoutsOf(root: string): WorkingTree[] {
  const shared = gitFolders(root)?.shared;
  // A copy of a repository still lists the worktrees of its original.
  const others = shared ? listedCheckouts(shared).filter((folder) => gitFolders(folder)?.shared === shared) : [];
  return [...new Set([...others, root].map(throughLinks))].map(workingTree);
}

/** The folders that git knows as checkouts of the repository, whether or not they are still there. */
function listedCheckouts(shared: string): string[] {
  const worktrees = join(shared, 'worktrees');
  const names = existsSync(worktrees) ? readdirSync(worktrees) : [];
  const linked = names.flatMap((name) => listedFolder(join(worktrees, name)) ?? []);
  return [mainFolder(shared), ...linked];
}

/** For a bare repository this is git's own folder. */
export function mainFolder(shared: string): string {
  if (basename(shared) === '.git') return dirname(shared);
  // A submodule's git folder lies in its parent's.
  return resolve(shared, /^\s*worktree = (.+)$/m.exec(textOf(join(shared, 'config')) ?? '')?.[1] ?? '.');
}

/** Git's folder for this checkout, and the one that all checkouts share. Null if `folder` is not a checkout's root. */
export function gitFolders(folder: string): { own: string; shared: string } | null {
  const dotGit = join(folder, '.git');
  if (!existsSync(dotGit)) return null;
  const own = resolve(folder, textOf(dotGit)?.replace(/^gitdir: /, '') ?? '.git');
  if (!existsSync(join(own, 'HEAD'))) return null;
  return { own: realPath(own), shared: throughLinks(resolve(own, textOf(join(own, 'commondir')) ?? '.')) };
}

/** Resolves the links in a path whose end may not exist. */
export function throughLinks(path: string): string {
  if (existsSync(path)) return realPath(path);
  return dirname(path) === path ? path : join(throughLinks(dirname(path)), basename(path));
}

function workingTree(folder: string): WorkingTree {
  const git = gitFolders(folder);
  if (!git || git.own === git.shared) return { id: MAIN_CHECKOUT, folder };
  // Git writes this file once, when it adds the worktree.
  const addedAt = Math.floor(statSync(join(git.own, 'commondir')).mtimeMs);
  const id = `${basename(git.own)}@${addedAt.toString(36)}`;
  const listed = listedFolder(git.own);
  const isCopy = listed !== null && listed !== folder && gitFolders(listed)?.own === git.own;
  return { id: isCopy ? `${id}@${statSync(folder).ino}` : id, folder };
}

function listedFolder(own: string): string | null {
  const dotGit = textOf(join(own, 'gitdir'));
  return dotGit ? throughLinks(dirname(resolve(own, dotGit))) : null;
}

/** Null unless it is a regular file: reading a pipe would never end. */
export function textOf(path: string): string | null {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8').trim() : null;
  } catch {
    return null;
  }
}
