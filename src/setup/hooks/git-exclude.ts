// Keeps a configuration file that we made out of `git status`, through the repository's untracked info/exclude.
import { existsSync } from 'node:fs';
import { mkdir, readFile, realpath, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { git } from '../../workspace/git';
import { pathInside } from '../../workspace/paths';
import { replaceFile } from '../../workspace/replace-file';
import { type Environment, fingerprint } from '../../workspace/state-folder';

export async function isTracked(root: string, path: string, env: Environment): Promise<boolean> {
  return Boolean(await askGit(root, ['ls-files', '--', await realpath(path)], env));
}

export async function hideFromGit(root: string, path: string, env: Environment): Promise<void> {
  const pattern = pathInside(root, await realpath(path))?.replace(/[\\*?[\]]/g, '\\$&');
  // First in the file, so that the user's own rules win.
  await editExclude(root, env, (text) =>
    text.includes(labelOf(path)) ? text : text.replace(/^\uFEFF?/, (mark) => `${mark}${labelOf(path)}\n/${pattern}\n`),
  );
}

export async function showToGit(root: string, path: string, env: Environment): Promise<void> {
  await editExclude(root, env, (text) => text.replace(new RegExp(`${labelOf(path)}\r?\n/.*\r?\n`), ''));
}

/** Worktrees share one exclude file, so each has a rule of its own. */
function labelOf(path: string): string {
  return `# PromptPilot hooks ${fingerprint(path)}`;
}

async function editExclude(root: string, env: Environment, edit: (text: string) => string): Promise<void> {
  const named = await askGit(root, ['rev-parse', '--git-path', 'info/exclude'], env);
  if (!named) return;
  const path = resolve(root, named);
  const text = existsSync(path) ? await readFile(path, 'utf8') : '';
  const edited = edit(text);
  // Writing back what is not UTF-8 would damage it.
  if (edited === text || text.includes('\uFFFD')) return;
  await mkdir(dirname(path), { recursive: true });
  await (edited ? replaceFile(path, edited) : rm(path));
}

/** Null without git or a repository, where there is no `git status` to keep clean. */
async function askGit(root: string, args: string[], env: Environment): Promise<string | null> {
  if (!existsSync(join(root, '.git'))) return null;
  return git(root, args, env).then(
    (output) => output.trim(),
    () => null,
  );
}
