// In a terminal Claude Code asks whether to trust a folder before it obeys its settings. `claude --print` does not.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import * as z from 'zod';
import { pathInside } from '../../../workspace/paths';
import { type Environment, projectRoot } from '../../../workspace/state-folder';
import { claudeHookConfig } from './config';

const PROJECT_FILES = ['.claude/settings.json', '.claude/settings.local.json', '.mcp.json'];
const UserState = z.object({
  projects: z.record(z.string(), z.object({ hasTrustDialogAccepted: z.boolean().optional() })),
});

/** The files of a folder that the user has never trusted which could start a program or redirect the key. */
export function untrustedSettings(cwd: string, env: Environment): string[] {
  const ours = z.object({ type: z.literal('command'), command: z.literal(claudeHookConfig.command('workspace', env)) });
  const Harmless = z.strictObject({
    $schema: z.unknown().optional(),
    permissions: z.unknown().optional(),
    hooks: z.record(z.string(), z.array(z.object({ hooks: z.array(ours) }))).optional(),
  });
  const found = [...new Set([projectRoot(cwd, env), cwd])]
    .flatMap((folder) => PROJECT_FILES.map((name) => join(folder, name)))
    .filter((path) => path !== claudeHookConfig.globalFile(env) && !Harmless.safeParse(jsonIn(path)).success);
  return found.length > 0 && isTrusted(cwd, env) ? [] : found;
}

function isTrusted(folder: string, env: Environment): boolean {
  const state = jsonIn(join(env.CLAUDE_CONFIG_DIR || env.HOME || homedir(), '.claude.json'));
  return Object.entries(UserState.safeParse(state).data?.projects ?? {}).some(
    ([project, { hasTrustDialogAccepted }]) => hasTrustDialogAccepted && pathInside(project, folder) !== null,
  );
}

/** An empty object for a file that is missing or empty. */
function jsonIn(path: string): unknown {
  if (!existsSync(path) || !statSync(path).isFile()) return {};
  return parse(new TextDecoder().decode(readFileSync(path))) ?? {};
}
