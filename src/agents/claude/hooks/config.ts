import { homedir } from 'node:os';
import { join } from 'node:path';
import { type HookConfig, shellCommand } from '../../hooks/runtime';

export const claudeHookConfig: HookConfig = {
  // SessionStart sets the exit trap, because failing commands never reach PostToolUse.
  events: { PostToolUse: 'Bash', SessionStart: null },
  workspaceFile: async (projectRoot) => join(projectRoot, '.claude', 'settings.local.json'),
  globalFile: (env) => join(env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), '.claude'), 'settings.json'),
  // The same in both scopes: Claude Code runs identical entries once. On Windows it runs them in Git Bash.
  command: (_scope, env, platform = process.platform) => shellCommand(['claude'], env, platform),
  acceptsByteOrderMark: true,
};
