// A checkout's files as a git tree, committed or not. It is built in an index of our own, so the user's stays as it is.
import { existsSync } from 'node:fs';
import { copyFile, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { gitFolders } from '../checkouts';
import { git, splitAtNul } from '../git';
import { inScratchFolder } from '../run-program';
import type { Environment } from '../state-folder';

export interface WorkingState {
  head: string;
  tree: string;
  /** Makes git use the index that holds `tree`. */
  env: Environment;
}

/** Checking out or hashing a large repository takes minutes. */
export const PATIENT = { timeoutMs: 30 * 60_000 };

const OUR_IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'PromptPilot'],
    [`GIT_${role}_EMAIL`, 'promptpilot@localhost'],
  ]),
);

export async function gitLine(folder: string, args: string[], env: Environment): Promise<string> {
  return (await git(folder, args, env, PATIENT)).trim();
}

/** Ignored files and nested repositories are left out. */
export function withWorkingState<T>(
  folder: string,
  env: Environment,
  use: (state: WorkingState) => Promise<T>,
): Promise<T> {
  return inScratchFolder(env, async (scratch) => {
    const [index, copy] = [join(gitFolders(folder)?.own ?? folder, 'index'), join(scratch, 'index')];
    if (existsSync(index)) {
      // Git reads a file again if it is as new as the index, so the copy must not look newer than its original.
      const writtenAt = Math.floor((await stat(index)).mtimeMs / 1000);
      await copyFile(index, copy);
      await utimes(copy, writtenAt, writtenAt);
    }
    const own = { ...env, GIT_INDEX_FILE: copy };
    await git(folder, ['add', '--update'], own, PATIENT);
    const untracked = splitAtNul(await git(folder, ['ls-files', '-z', '--others', '--exclude-standard'], own, PATIENT));
    const input = untracked.map((path) => (path.endsWith('/') ? '' : `${path}\0`)).join('');
    if (input) await git(folder, ['update-index', '--add', '--remove', '-z', '--stdin'], own, { ...PATIENT, input });
    const [tree, head] = await Promise.all([gitLine(folder, ['write-tree'], own), headOf(folder, env)]);
    return use({ head, tree, env: own });
  });
}

export function headOf(folder: string, env: Environment): Promise<string> {
  return gitLine(folder, ['rev-parse', '--verify', 'HEAD^{commit}'], env).catch((cause: unknown) => {
    throw new Error(`${folder} has no commit yet. Make one first.`, { cause });
  });
}

/** A commit that no branch will hold. */
export function privateCommit(folder: string, tree: string, parents: string[], env: Environment): Promise<string> {
  const args = [
    'commit-tree',
    '--no-gpg-sign',
    '-m',
    'Working files',
    ...[...new Set(parents)].flatMap((id) => ['-p', id]),
    tree,
  ];
  return gitLine(folder, args, { ...env, ...OUR_IDENTITY });
}

/** Changes only the files that differ. Git refuses before it writes any, if one has changed since `state`. */
export async function moveFilesTo(folder: string, state: WorkingState, tree: string): Promise<void> {
  // Git would overwrite an ignored file without a word.
  const added = await changedPaths(folder, state.tree, tree, state.env, ['--diff-filter=A']);
  const inTheWay = (await ignoredIn(folder, state.env)).flatMap((ignored) =>
    added.filter((path) => {
      const depth = ignored.endsWith('/') ? undefined : ignored.split('/').length;
      // In the added path's own spelling, so that the disk says whether letter case counts.
      return overlaps(ignored, path) && existsSync(join(folder, ...path.split('/').slice(0, depth)));
    }),
  );
  if (inTheWay[0])
    throw new Error(`${join(folder, inTheWay[0])} would replace something that git ignores. Move that away first.`);
  await git(folder, ['read-tree', '-m', '-u', '--no-recurse-submodules', state.tree, tree], state.env, PATIENT);
}

export async function changedPaths(
  folder: string,
  from: string,
  to: string,
  env: Environment,
  options: string[] = [],
): Promise<string[]> {
  return splitAtNul(await git(folder, ['diff-tree', '-r', '-z', '--name-only', ...options, from, to], env));
}

/** What `git status` lists, by its two letters. A folder that is ignored whole ends in a slash. */
export type Status = { code: string; path: string }[];

export async function statusOf(folder: string, env: Environment): Promise<Status> {
  const args = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored=matching'];
  const rows = splitAtNul(await git(folder, args, env, PATIENT));
  return rows.map((row) => ({ code: row.slice(0, 2), path: row.slice(3) }));
}

async function ignoredIn(folder: string, env: Environment): Promise<string[]> {
  return (await statusOf(folder, env)).filter(({ code }) => code === '!!').map(({ path }) => path);
}

function overlaps(first: string, second: string): boolean {
  const [one = '', other = ''] = [first, second].map((path) => path.toLowerCase().replace(/\/?$/, '/'));
  return one.startsWith(other) || other.startsWith(one);
}
