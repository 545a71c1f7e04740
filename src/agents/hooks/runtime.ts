// Where the installed hook lives and how agents start it. The hook loads this file.
import { join, win32 } from 'node:path';
import { type Environment, homeFolder } from '../../workspace/state-folder';
import type { AgentId } from '../turn';

export type HookScope = 'workspace' | 'global';

/** What an agent's configuration needs for our hook. */
export interface HookConfig {
  /** The events to register for, each with its tool matcher. */
  events: Record<string, string | null>;
  workspaceFile(projectRoot: string, env: Environment): Promise<string>;
  globalFile(env: Environment): string;
  command(scope: HookScope, env: Environment, platform?: NodeJS.Platform): string;
  acceptsByteOrderMark: boolean;
}

/** Why an agent will not run an installed hook, and what the user can do about it. */
export interface Obstacle {
  detail: string;
  fix: string;
}

/** Names the installed files, and so marks an entry in an agent's configuration as ours. */
const NAME = 'promptpilot-hook';
const OUR_COMMAND = new RegExp(`[\\\\/]${NAME}\\.(sh|cmd)\\b`);

/** An empty file in the state folder (or the home folder, for the global hook), touched when the hook is removed. */
export const REMOVAL_STAMP = 'hook-removed';

export function runtimePaths(env: Environment): { folder: string; script: string; sh: string; cmd: string } {
  const folder = join(homeFolder(env), 'hook');
  const file = (extension: string) => join(folder, `${NAME}.${extension}`);
  return { folder, script: file('cjs'), sh: file('sh'), cmd: file('cmd') };
}

export function isOurCommand(command: unknown): boolean {
  return typeof command === 'string' && OUR_COMMAND.test(command);
}

export function quoteForShell(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * For sh, bash, zsh and fish. It never changes, because Codex's approval is tied to it, and it is silent and exits 0
 * where PromptPilot is not installed. The usual home is spelled with $HOME, so that teammates can share the entry.
 */
export function shellCommand(args: [AgentId, ...string[]], env: Environment, platform: NodeJS.Platform): string {
  const { sh } = runtimePaths(env);
  const inUsualHome = platform !== 'win32' && env.HOME && homeFolder(env) === join(env.HOME, '.promptpilot');
  const path = platform === 'win32' ? sh.replaceAll('\\', '/') : sh;
  const launcher = inUsualHome ? `"$HOME/.promptpilot/hook/${NAME}.sh"` : quoteForShell(path);
  return `/bin/sh ${launcher} ${args.join(' ')} 2>/dev/null || true`;
}

/** Reads the same in cmd.exe and PowerShell. A missing launcher exits 1, which leaves the output alone. */
export function windowsCommand(args: [AgentId, ...string[]], env: Environment): string {
  return `cmd.exe /d /c call "${win32.normalize(runtimePaths(env).cmd)}" ${args.join(' ')}`;
}
