// Makes a worktree that is ready for work. It runs none of the repository's hooks.
import { constants, existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { git } from '../git';
import { makePrivateFolder } from '../private-files';
import type { Environment } from '../state-folder';
import { moveFilesTo, PATIENT, privateCommit, type Status, statusOf, withWorkingState } from './working-state';

export interface NewWorktree {
  folder: string;
  branch: string;
  /** The commit to branch from. */
  start: string;
}

const SMALL_FILE_BYTES = 2 ** 20;
/** More than this are the products of a build that lie beside their sources. */
const MAX_COPIED_FILES = 200;

/** `copied` are ignored files of `origin`, such as `.env`. `uncommitted` are those that it lacks, or has as committed. */
export async function addWorktree(
  origin: string,
  { folder, branch, start }: NewWorktree,
  env: Environment,
): Promise<{ copied: string[]; uncommitted: string[] }> {
  makePrivateFolder(dirname(folder));
  const [status] = await Promise.all([
    statusOf(origin, env).catch(() => []),
    git(origin, ['worktree', 'add', '--quiet', '-b', branch, folder, start], env, PATIENT),
  ]);
  const copied: string[] = [];
  for (const path of await smallIgnoredFiles(origin, status)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    if (existsSync(join(folder, path))) continue;
    await copyFile(join(origin, path), join(folder, path), constants.COPYFILE_EXCL);
    copied.push(path);
  }
  return { copied, uncommitted: uncommittedOf(status) };
}

export async function uncommittedIn(folder: string, env: Environment): Promise<string[]> {
  return uncommittedOf(await statusOf(folder, env));
}

/** Copies them, and leaves `origin` as it is. Returns a commit of the files that both then have. */
export async function bringChanges(origin: string, folder: string, env: Environment): Promise<string> {
  const { head, tree } = await withWorkingState(origin, env, async (state) => state);
  await withWorkingState(folder, env, (state) => moveFilesTo(folder, state, tree));
  return privateCommit(origin, tree, [head], env);
}

function uncommittedOf(status: Status): string[] {
  return status.filter(({ code, path }) => code !== '!!' && !path.endsWith('/')).map(({ path }) => path);
}

async function smallIgnoredFiles(origin: string, status: Status): Promise<string[]> {
  const depthOf = (path: string): number => path.split('/').length;
  const isHidden = (path: string): number => Number(/(^|\/)\.[^/]*$/.test(path));
  const ignored = status
    .flatMap(({ code, path }) => (code === '!!' && !path.endsWith('/') ? path : []))
    .sort((first, second) => isHidden(second) - isHidden(first) || depthOf(first) - depthOf(second));
  const small: string[] = [];
  for (const path of ignored.slice(0, MAX_COPIED_FILES)) {
    const stats = await stat(join(origin, path)).catch(() => null);
    if (!stats?.isFile() || stats.size > SMALL_FILE_BYTES) continue;
    // The agents read our hook entries in the main checkout, and a copy would outlive Remove Hooks.
    const text = await readFile(join(origin, path), 'utf8').catch(() => null);
    if (text !== null && !text.includes('promptpilot-hook')) small.push(path);
  }
  return small;
}
