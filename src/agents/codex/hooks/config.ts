import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { git } from '../../../workspace/git';
import type { Environment } from '../../../workspace/state-folder';
import { type HookConfig, shellCommand, windowsCommand } from '../../hooks/runtime';
import { globalHooksFile } from './claim';

export const codexHookConfig: HookConfig = {
  events: { PostToolUse: 'Bash' },
  workspaceFile: async (projectRoot, env) => join(await mainCheckout(projectRoot, env), '.codex', 'hooks.json'),
  globalFile: globalHooksFile,
  // Codex runs both scopes' entries even when they are identical, so each says which one it is.
  command: (scope, env, platform = process.platform) =>
    platform === 'win32' ? windowsCommand(['codex', scope], env) : shellCommand(['codex', scope], env, platform),
  acceptsByteOrderMark: false,
};

/** In a linked worktree Codex reads the main checkout's hooks and ignores the worktree's own. */
async function mainCheckout(root: string, env: Environment): Promise<string> {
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
