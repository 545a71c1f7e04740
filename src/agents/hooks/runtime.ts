// Where the installed hook lives and how agents start it.
import { join, win32 } from 'node:path';
import { type Environment, homeFolder } from '../../workspace/state-folder';

export type HookScope = 'workspace' | 'global';

/** Shortening output, checking a tool call against the constraints, and following a turn. */
export type HookRole = 'compress' | 'check' | 'turn';

/** One of our handlers, as it stands in an agent's configuration. */
export interface HookEntry {
  role: HookRole;
  event: string;
  matcher: string | null;
  handler: { type: 'command'; command: string; timeout: number; shell?: string; additionalContextLimit?: number };
}

/** The `hooks` member of a Claude Code plugin's hooks.json: for each event, its groups of handlers. */
export type LaunchHooks = Record<string, HookGroup[]>;

export interface HookGroup {
  matcher?: string;
  hooks: HookEntry['handler'][];
}

/** Why an agent will not run an installed hook, and what the user can do about it. */
export interface Obstacle {
  detail: string;
  fix: string;
}

/** Names the installed files, and so marks an entry in an agent's configuration as ours. */
const NAME = 'promptpilot-hook';
const OUR_COMMAND = new RegExp(`[\\\\/]${NAME}\\.(?:sh|cmd)\\b(?:['"]? (check|turn) )?`);

/** An empty file in the state folder (or the home folder, for the global hook), touched when the hook is removed. */
export const REMOVAL_STAMP = 'hook-removed';

// What the launcher and the hook's program agree on. hook/resident/files.ts has the files that they share.
export const RESIDENT_COMMAND = 'resident';
/** A signal that a process ignores unless it asks for it. */
export const RING = 'URG';
/** The first line of an answer. */
export const OUTCOMES = { answered: 'answered', silent: 'silent', handedBack: 'yours' };
export const PAUSED = 'paused';
/** Names the call that the resident process did not answer. */
export const UNANSWERED_VARIABLE = 'PROMPTPILOT_UNANSWERED';

interface RuntimePaths {
  folder: string;
  /** The program's first file. The others lie beside it. */
  script: string;
  residents: string;
  sh: string;
  cmd: string;
}

export function runtimePaths(env: Environment): RuntimePaths {
  const folder = join(homeFolder(env), 'hook');
  const file = (ending: string) => join(folder, NAME + ending);
  return {
    folder,
    script: file('.cjs'),
    residents: join(folder, 'residents'),
    sh: file('.sh'),
    cmd: file('.cmd'),
  };
}

/** Null for a command that is not ours. */
export function roleOf(command: unknown): HookRole | null {
  const match = typeof command === 'string' ? OUR_COMMAND.exec(command) : null;
  return match && ((match[1] as HookRole | undefined) ?? 'compress');
}

/** Whether a configuration file's text has an entry of ours. */
export const namesOurHook = (text: string | null): boolean => text?.includes(NAME) ?? false;

export function quoteForShell(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * For sh, bash, zsh and fish. It never changes, because Codex's approval is tied to it, and it is silent and exits 0
 * where PromptPilot is not installed. The usual home is spelled with $HOME, so that teammates can share the entry.
 */
export function shellCommand(args: string[], env: Environment): string {
  const { sh } = runtimePaths(env);
  const inUsualHome = env.HOME && homeFolder(env) === join(env.HOME, '.promptpilot');
  const launcher = inUsualHome ? `"$HOME/.promptpilot/hook/${NAME}.sh"` : quoteForShell(sh);
  return `/bin/sh ${launcher} ${args.join(' ')} 2>/dev/null || true`;
}

/** Reads the same in cmd.exe and PowerShell. A missing launcher exits 1, which leaves the output alone. */
export function windowsCommand(args: string[], env: Environment): string {
  return `cmd.exe /d /c call "${win32.normalize(runtimePaths(env).cmd)}" ${args.join(' ')}`;
}
