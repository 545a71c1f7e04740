// Finding a program, and starting it on Windows without cmd.exe.
import { readFile } from 'node:fs/promises';
import { delimiter, dirname, isAbsolute, join, win32 } from 'node:path';
import which from 'which';
import type { Environment } from './state-folder';

/** The shims of npm, pnpm and Yarn name their target relative to their own folder, just before `%*`. */
const SHIM_TARGET = /"%(?:dp0%|~dp0)\\?([^"\r\n]+)" +%\*/;

export interface Program {
  command: [string, ...string[]];
  /** Whether arguments would still pass through cmd.exe. */
  isShim: boolean;
}

export function findProgram(name: string, env: Environment): Promise<string | null> {
  return findIn((env.PATH ?? env.Path ?? '').split(delimiter).map(unquoted), name, env);
}

/** Searches only absolute folders: the current folder would let a repository supply the program. */
export async function findIn(folders: string[], name: string, env: Environment): Promise<string | null> {
  for (const folder of folders.filter(isAbsolute)) {
    const found = await which(join(folder, name), { nothrow: true, pathExt: env.PATHEXT });
    if (found) return found;
  }
  return null;
}

export const unquoted = (path: string): string => path.replace(/^(["'])(.*)\1$/, '$2');

/** What a .cmd shim would start. cmd.exe cuts and expands arguments, and takes `node` from the current folder first. */
export async function programBehind(executable: string, env: Environment): Promise<Program> {
  if (process.platform !== 'win32' || !/\.(cmd|bat)$/i.test(executable)) return resolveProgram(executable, null, null);
  const node = (await findIn([dirname(executable)], 'node.exe', env)) ?? (await findProgram('node.exe', env));
  return resolveProgram(executable, await readFile(executable, 'utf8'), node);
}

/** `shim` is the text of a .cmd or .bat file, else null. `node` is node.exe, if there is one. */
export function resolveProgram(executable: string, shim: string | null, node: string | null): Program {
  const relative = shim && SHIM_TARGET.exec(shim)?.[1];
  const target = relative ? win32.resolve(win32.dirname(executable), relative) : '';
  if (/\.exe$/i.test(target)) return { command: [target], isShim: false };
  if (/\.[cm]?js$/i.test(target) && node) return { command: [node, target], isShim: false };
  return { command: [executable], isShim: shim !== null };
}
