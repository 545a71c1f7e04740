import { join } from 'node:path';
import { type Environment, userHome } from '../../../workspace/state-folder';
import { type HookEntry, type HookRole, type HookScope, shellCommand, windowsCommand } from '../../hooks/runtime';

const SHELL_TOOLS = 'Bash|PowerShell';
const EDIT_TOOLS = 'Edit|MultiEdit|Write|NotebookEdit';
/** While the mod runs the prompt's hook itself, this variable names the thread, and the entries stand aside. */
export const ASIDE_VARIABLE = 'PROMPTPILOT_PROMPT_HOOK';
const UNLESS_ASIDE = `test "$${ASIDE_VARIABLE}" = "aside:$CLAUDE_CODE_SESSION_ID" || `;

export function userSettingsFile(env: Environment): string {
  return join(env.CLAUDE_CONFIG_DIR || join(userHome(env), '.claude'), 'settings.json');
}

export function localSettingsFile(projectRoot: string): string {
  return join(projectRoot, '.claude', 'settings.local.json');
}

/** The same in both scopes: Claude Code runs identical entries once. */
export function entries(_scope: HookScope, env: Environment, platform = process.platform): HookEntry[] {
  function entry(role: HookRole, event: string, matcher: string | null, timeout: number): HookEntry {
    const args = role === 'compress' ? ['claude'] : [role, 'claude'];
    // Git Bash may come and go, and PowerShell is always there. The form without a shell will not do: a host that
    // ignores `args` would start a bare cmd.exe, which takes the event on its input for commands.
    const how =
      platform === 'win32'
        ? { command: windowsCommand(args, env), shell: 'powershell' }
        : { command: (event === 'UserPromptSubmit' ? UNLESS_ASIDE : '') + shellCommand(args, env) };
    return { role, event, matcher, handler: { type: 'command', ...how, timeout } };
  }
  return [
    entry('compress', 'PostToolUse', SHELL_TOOLS, 20),
    // This one sets the exit trap, because failing commands never reach PostToolUse.
    entry('compress', 'SessionStart', null, 20),
    entry('check', 'PreToolUse', `Read|Grep|${EDIT_TOOLS}|${SHELL_TOOLS}`, 10),
    // These copy the files after a step. After a command that succeeds, the first entry does.
    entry('check', 'PostToolUse', EDIT_TOOLS, 10),
    entry('check', 'PostToolUseFailure', SHELL_TOOLS, 10),
    entry('check', 'PermissionRequest', null, 10),
    entry('turn', 'SessionStart', null, 30),
    entry('turn', 'UserPromptSubmit', null, 60),
    entry('turn', 'SubagentStart', null, 30),
    // The project's checks run in this one.
    entry('turn', 'Stop', null, 600),
    entry('turn', 'StopFailure', null, 60),
    entry('turn', 'SessionEnd', null, 10),
  ];
}
