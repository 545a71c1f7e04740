// In a terminal Claude Code asks whether to trust a folder before it obeys its settings. `claude --print` does not.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { realPath } from '../../../workspace/paths';
import { type Environment, userHome } from '../../../workspace/state-folder';
import { parseJson } from '../../files';
import { entries } from './config';

const SETTINGS_FILES = ['.claude/settings.json', '.claude/settings.local.json', '.mcp.json'];
/** A file in one of these can declare hooks, or a command to run. */
const EXTENSION_FOLDERS = ['.claude/agents', '.claude/commands', '.claude/skills'];
const UserState = z.object({ projects: z.record(z.string(), z.unknown()) });
const Accepted = z.object({ hasTrustDialogAccepted: z.literal(true) });

/** The files of a folder that the user has never trusted which could start a program or redirect the key. */
export function untrustedSettings(cwd: string, env: Environment): string[] {
  const isTrusted = trustedFolders(env);
  if (isTrusted(cwd)) return [];
  const commands = entries('workspace', env).map(({ handler }) => handler.command);
  const ours = z.object({ type: z.literal('command'), command: z.literal(commands) });
  const Harmless = z.strictObject({
    $schema: z.unknown().optional(),
    permissions: z.partialRecord(z.enum(['allow', 'ask', 'deny']), z.unknown()).optional(),
    hooks: z.record(z.string(), z.array(z.object({ hooks: z.array(ours) }))).optional(),
  });
  // Some of these files count in the folders above too. Those in the home folder are the user's own.
  const home = existsSync(userHome(env)) ? realPath(userHome(env)) : null;
  return foldersUpFrom(cwd)
    .filter((folder) => folder !== home && !isTrusted(folder))
    .flatMap((folder) => [
      ...SETTINGS_FILES.map((name) => join(folder, name)).filter(
        (path) => !Harmless.safeParse(parseJson(textOf(path) || '{}')).success,
      ),
      ...EXTENSION_FOLDERS.map((name) => join(folder, name)).filter(existsSync),
    ]);
}

/**
 * Tells whether Claude Code opens a folder without asking. Trust passes down from a folder, but not into another
 * repository, and across from a repository to its worktrees.
 */
export function trustedFolders(env: Environment): (folder: string) => boolean {
  const state = parseJson(textOf(join(env.CLAUDE_CONFIG_DIR || userHome(env), '.claude.json')));
  const projects = Object.entries(UserState.safeParse(state).data?.projects ?? {});
  const accepted = new Set(
    projects.filter(([, value]) => Accepted.safeParse(value).success).map(([key]) => keyOf(key)),
  );
  return (folder) => {
    for (const current of foldersUpFrom(folder)) {
      if (accepted.has(keyOf(current))) return true;
      if (existsSync(join(current, '.git'))) return accepted.has(keyOf(mainCheckout(current) ?? current));
    }
    return false;
  };
}

/** The repository of a worktree. It must name the worktree in turn, since anyone can write a `.git` file. */
function mainCheckout(folder: string): string | null {
  const link = join(folder, '.git');
  const named = /^gitdir: (.+)/.exec(textOf(link))?.[1];
  if (!named) return null;
  const entry = resolve(folder, named);
  const git = dirname(dirname(entry));
  const namesUs = keyOf(resolve(entry, textOf(join(entry, 'gitdir')))) === keyOf(link);
  if (!namesUs || basename(dirname(entry)) !== 'worktrees') return null;
  return basename(git) === '.git' ? dirname(git) : git;
}

function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

function keyOf(path: string): string {
  return process.platform === 'win32' ? path.replaceAll('\\', '/').toLowerCase() : path.normalize();
}

/** Empty for a file that is missing. */
function textOf(path: string): string {
  return existsSync(path) && statSync(path).isFile() ? new TextDecoder().decode(readFileSync(path)).trim() : '';
}
