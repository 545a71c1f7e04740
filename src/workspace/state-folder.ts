// The hook loads this file on every shell call, so it imports nothing that is slow to start.
import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { hasCode } from './errors';
import { mergeFolder } from './merge-folder';
import { pathInside, realPath } from './paths';

export type Environment = Readonly<Record<string, string | undefined>>;

export const OWNER_ONLY_FILE = 0o600;
const OWNER_ONLY_FOLDER = 0o700;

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
 * Where the editor, `prpt` and the hook keep what they share about one project. It may not exist yet. Version 1.0
 * kept a folder for each spelling of the path, and those are taken in here.
 */
export function stateFolder(folder: string, env: Environment): string {
  const spelled = rootAsSpelled(folder, env);
  const root = realPath(spelled);
  const state = stateFolderOf(root, env);
  const editorSpelling = root.replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
  for (const other of new Set([spelled, editorSpelling])) {
    if (other !== root) mergeFolder(stateFolderOf(other, env), state);
  }
  return state;
}

function stateFolderOf(root: string, env: Environment): string {
  const readableName = basename(root)
    .replace(/[^\w.-]+/g, '_')
    .slice(0, 40);
  return join(homeFolder(env), 'workspaces', `${readableName}-${fingerprint(root)}`);
}

export function makePrivateFolder(path: string): string {
  try {
    mkdirSync(path, { recursive: true, mode: OWNER_ONLY_FOLDER });
  } catch (error) {
    // Node reports a full or read-only disk as "no such file or directory" here.
    if (!hasCode(error, 'ENOENT')) throw error;
    throw new Error(`cannot create ${path}; the disk may be full or read-only`, { cause: error });
  }
  return path;
}

/** An on/off environment variable such as PROMPTPILOT_AUTONOMOUS. */
export function isSwitchedOn(value: string | undefined): boolean {
  return /^(1|true|yes|on)$/i.test(value?.trim() ?? '');
}

/** 64-bit FNV-1a. Loading node:crypto would take a large part of the hook's time budget. */
export function fingerprint(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, '0');
}
