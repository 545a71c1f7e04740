import { basename, dirname, join, resolve } from 'node:path';
import type { Step } from '../../agents/steps';
import { remembered } from '../../text/remembered';
import { checkoutAt, throughLinks } from '../../workspace/checkouts';
import { pathInside } from '../../workspace/paths';

/**
 * Makes each step's paths relative to its checkout: the one that holds its file, or else the one that it ran in.
 * `root` is any checkout of the project.
 */
export function located(steps: readonly Step[], root: string): Step[] {
  const realFolder = remembered(throughLinks);
  const checkoutAround = remembered((folder) => checkoutAt(root, folder));

  return steps.map((step) => {
    if (step.cwd === undefined && !('path' in step)) return step;
    const cwd = realFolder(resolve(root, step.cwd ?? ''));
    const spelled = 'path' in step ? resolve(cwd, step.path) : null;
    const file = spelled && join(realFolder(dirname(spelled)), basename(spelled));
    const checkout = checkoutAround(file ? dirname(file) : cwd);
    const within = (path: string): string => (checkout && (pathInside(checkout.folder, path) ?? path)) ?? path;
    return {
      ...step,
      ...(step.cwd !== undefined && { cwd: within(cwd) || '.' }),
      ...(file && { path: within(file) }),
      ...(checkout && { checkout: checkout.id }),
    };
  });
}
