import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { git } from '../../../workspace/git';
import type { Environment } from '../../../workspace/state-folder';
import { type HookEntry, type HookRole, type HookScope, shellCommand, windowsCommand } from '../../hooks/runtime';

/** Room for 10,000 characters of any script. Codex would cut the context at about 10,000 bytes. */
const CONTEXT = { additionalContextLimit: 10_000 };
/** The most that Codex allows a hook once the user wants to stop. */
const PARTING_SECONDS = 3;

/** The user approves every field of an entry, so a change here makes everyone approve that entry again. */
export function entries(scope: HookScope, env: Environment, platform = process.platform): HookEntry[] {
  function entry(role: HookRole, event: string, matcher: string | null, timeout: number, more = {}): HookEntry {
    // Codex runs both scopes' entries even when they are identical, so each names its scope.
    const args = role === 'compress' ? ['codex', scope] : [role, 'codex', scope];
    const command = platform === 'win32' ? windowsCommand(args, env) : shellCommand(args, env);
    return { role, event, matcher, handler: { type: 'command', command, timeout, ...more } };
  }
  return [
    entry('compress', 'PostToolUse', 'Bash', 20),
    entry('check', 'PreToolUse', 'Bash|apply_patch', 10),
    // This copies the files after a patch. After a command, the first entry does.
    entry('check', 'PostToolUse', 'apply_patch', 10),
    entry('check', 'PermissionRequest', null, 10),
    entry('turn', 'SessionStart', null, 30, CONTEXT),
    entry('turn', 'UserPromptSubmit', null, 60, CONTEXT),
    entry('turn', 'SubagentStart', null, 30, CONTEXT),
    // The project's checks run in this one.
    entry('turn', 'Stop', null, 600),
    entry('turn', 'Interrupt', null, PARTING_SECONDS),
    entry('turn', 'SessionEnd', null, PARTING_SECONDS),
  ];
}

/** In a linked worktree Codex reads the main checkout's hooks and ignores the worktree's own. */
export async function mainCheckout(root: string, env: Environment): Promise<string> {
  if (!statSync(join(root, '.git'), { throwIfNoEntry: false })?.isFile()) return root;
  const checkouts = (await git(root, ['worktree', 'list', '--porcelain'], env)).split('\n\n').map((record) => ({
    path: /^worktree (.+)/.exec(record)?.[1],
    bare: /^bare$/m.test(record),
  }));
  const [main, ...linked] = checkouts;
  // A `.git` file can point anywhere, so the main checkout has to list this folder too.
  const isLinked = linked.some(({ path }) => path && resolve(path) === root);
  return isLinked && main?.path && !main.bare ? resolve(main.path) : root;
}
