// The hook loads this file on every shell call, so it imports nothing that is slow to start.
import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { hasCode } from './errors';

export type Environment = Readonly<Record<string, string | undefined>>;

export const OWNER_ONLY_FILE = 0o600;
const OWNER_ONLY_FOLDER = 0o700;

export function homeFolder(env: Environment): string {
  return resolve(env.PROMPTPILOT_HOME || join(env.HOME || homedir(), '.promptpilot'));
}

/** The enclosing git checkout, else the folder itself. A dotfiles repository in the user's home does not count. */
export function projectRoot(folder: string, env: Environment): string {
  const start = realpathSync(folder);
  const userHome = env.HOME || homedir();
  for (let current = start; current !== userHome && current !== dirname(current); current = dirname(current)) {
    if (isCheckout(current)) return current;
  }
  return start;
}

/** In a worktree or a submodule `.git` is a file. An empty `.git` folder is nothing to git either. */
function isCheckout(folder: string): boolean {
  const git = join(folder, '.git');
  return existsSync(join(git, 'HEAD')) || (existsSync(git) && statSync(git).isFile());
}

/** Where the editor, `prpt` and the hook keep what they share about one project. It may not exist yet. */
export function stateFolder(folder: string, env: Environment): string {
  const root = projectRoot(folder, env);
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
