// The hook loads this file on every shell call, so it imports nothing that is slow to start.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { checkoutIdOf } from './checkouts';
import { mergeFolder } from './merge-folder';
import { ownFolderOf } from './path-state';
import { pathInside, realPath } from './paths';
import { projectState, stateByPath } from './project-state';

export { fingerprint } from './fingerprint';
export { makePrivateFolder, OWNER_ONLY_FILE } from './private-files';
export { isFirstAtItsPath, isProjectGone, presentPath } from './project-state';

export type Environment = Readonly<Record<string, string | undefined>>;

/** The home that the agents use. On Windows they ignore HOME, which only some shells set. */
export function userHome(env: Environment): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}

export function homeFolder(env: Environment): string {
  if (env.PROMPTPILOT_HOME) return resolve(env.PROMPTPILOT_HOME);
  const usual = resolve(userHome(env), '.promptpilot');
  // Version 1.0 followed HOME on Windows too.
  const earlier = env.HOME ? resolve(env.HOME, '.promptpilot') : usual;
  return earlier !== usual && !existsSync(usual) && existsSync(earlier) ? earlier : usual;
}

/** The enclosing git checkout, else the folder itself. A dotfiles repository in the user's home does not count. */
export function projectRoot(folder: string, env: Environment): string {
  return realPath(rootAsSpelled(folder, env));
}

function rootAsSpelled(folder: string, env: Environment): string {
  const start = realpathSync(folder);
  const checkout = enclosingCheckout(start);
  if (checkout === null) return start;
  const home = userHome(env);
  const holdsHome = existsSync(home) && pathInside(realPath(checkout), realPath(home)) !== null;
  return holdsHome && pathInside(realPath(home), realPath(start)) !== null ? start : checkout;
}

/** The nearest folder at or above this one that git takes for a checkout. */
function enclosingCheckout(folder: string): string | null {
  for (let current = folder; current !== dirname(current); current = dirname(current)) {
    if (isCheckout(current)) return current;
  }
  return null;
}

/** In a worktree or a submodule `.git` is a file. An empty `.git` folder is nothing to git either. */
function isCheckout(folder: string): boolean {
  const git = join(folder, '.git');
  return existsSync(join(git, 'HEAD')) || (existsSync(git) && statSync(git).isFile());
}

/**
 * Where the editor, `prpt` and the hooks keep what they share about a project, in all its checkouts. It may not exist
 * yet. The first call after it does ties it to the project, so that it follows a rename.
 */
export function stateFolder(folder: string, env: Environment): string {
  const home = homeFolder(env);
  const spelled = rootAsSpelled(folder, env);
  const root = realPath(spelled);
  // Version 1.0 kept a folder for each spelling of the path.
  const editorSpelling = root.replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
  for (const other of new Set([spelled, editorSpelling])) {
    if (other !== root) mergeFolder(stateByPath(home, other), stateByPath(home, root));
  }
  return projectState(home, root);
}

/** The part of the state that the checkout at `root` does not share, such as the backups of its hook files. */
export function checkoutState(state: string, root: string): string {
  return join(state, ownFolderOf(checkoutIdOf(root)));
}

/** An on/off environment variable such as PROMPTPILOT_AUTONOMOUS. */
export function isSwitchedOn(value: string | undefined): boolean {
  return /^(1|true|yes|on)$/i.test(value?.trim() ?? '');
}
