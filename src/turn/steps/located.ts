import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Step } from '../../agents/steps';
import { pathInside, realPath } from '../../workspace/paths';

/** Makes each step's paths relative to the checkout that it ran in. A path outside any of ours stays absolute. */
export function located(steps: readonly Step[], turnsCheckout: string): Step[] {
  const realFolder = remembered(realFolderOf);
  const own = realFolder(turnsCheckout);
  const checkoutAround = remembered((folder) => checkoutOf(folder, own));

  return steps.map((step) => {
    const cwd = realFolder(resolve(own, step.checkout ?? '', step.cwd ?? ''));
    const spelled = 'path' in step ? resolve(cwd, step.path) : null;
    const file = spelled && join(realFolder(dirname(spelled)), basename(spelled));
    const around = checkoutAround(cwd);
    // From another checkout an agent can still name a file of the turn's own.
    const root = file && pathInside(around, file) === null ? own : around;
    const within = (path: string): string => (pathInside(root, path) ?? path) || '.';
    return {
      ...step,
      ...(step.cwd !== undefined && { cwd: within(cwd) }),
      ...(file && { path: within(file) }),
      ...(root !== own && { checkout: root }),
    };
  });
}

/** A submodule or a nested clone is part of the checkout around it, but a worktree is not. */
function checkoutOf(folder: string, own: string): string {
  for (let current = folder; current !== own && current !== dirname(current); current = dirname(current)) {
    const git = join(current, '.git');
    if (pathInside(own, current) === null ? existsSync(git) : isWorktreeLink(git)) return current;
  }
  return own;
}

function isWorktreeLink(git: string): boolean {
  if (!statSync(git, { throwIfNoEntry: false })?.isFile()) return false;
  return /[\\/]worktrees[\\/][^\\/]+$/.test(readFileSync(git, 'utf8').trim());
}

/** The folder may have been deleted since. */
function realFolderOf(folder: string): string {
  if (existsSync(folder)) return realPath(folder);
  return folder === dirname(folder) ? folder : join(realFolderOf(dirname(folder)), basename(folder));
}

function remembered(find: (key: string) => string): (key: string) => string {
  const found = new Map<string, string>();
  return (key) => {
    const value = found.get(key) ?? find(key);
    found.set(key, value);
    return value;
  };
}
