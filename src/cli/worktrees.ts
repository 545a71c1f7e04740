// `prpt new-session --worktree`, and `prpt sessions --merge`, `--discard` and `--restore`.
import { currentId } from '../session/store';
import { coverWorktrees } from '../setup/hooks/worktrees';
import { someOf } from '../text/lists';
import { plural } from '../text/numbers';
import type { Checkout } from '../turn/checkout';
import { discardSession, expireWorktrees, lossesOf, mergeSession, restoreSession } from '../turn/worktrees/end';
import { keepSetUpCommand, runSetUp, setUpCommand, startWorktreeSession } from '../turn/worktrees/start';
import { CAN_BE_RESTORED, lossLines, mergedLines } from '../turn/worktrees/wording';
import { uncommittedIn } from '../workspace/worktrees/add';
import { canAsk, confirm, EXIT, interruption, printJson, printText, progress, warn } from './output';
import { checkoutFor, type FolderOptions } from './workspace';

export interface WorktreeOptions extends FolderOptions {
  withChanges?: boolean;
  setUp?: string;
  json?: boolean;
}

export async function newWorktreeCommand(options: WorktreeOptions): Promise<void> {
  const checkout = checkoutFor(options);
  const { store, env } = checkout;
  const withChanges =
    options.withChanges ??
    (canAsk() && (await wantsChanges(await uncommittedIn(checkout.folder, env).catch(() => []))));
  const { worktree, copied, uncommitted, warnings } = await startWorktreeSession(checkout, {
    withChanges,
    earlierId: currentId(store),
  });
  const { sessionId: id, folder, branch } = worktree;
  await coverWorktrees(checkout.folder, env);
  if (copied.length > 0) progress(`Copied ${someOf(copied, 5)}.`, 'dim');
  if (!withChanges && !canAsk() && uncommitted.length > 0) {
    progress('Your uncommitted changes were not copied. --with-changes does that.', 'dim');
  }

  if (options.setUp !== undefined) await keepSetUpCommand(store, options.setUp);
  const command = setUpCommand(store);
  if (command) progress(`Running ${command}…`, 'dim');
  const failure = command ? await runSetUp(command, { folder, env }, interruption()) : null;
  if (failure) process.exitCode = EXIT.failed;
  for (const text of [...warnings, ...(failure ? [failure] : [])]) warn(text);
  if (options.json) printJson({ id, folder, branch, copied });
  else
    printText(
      `Started a session in ${folder}, on the branch ${branch}.\nRun prpt there, or with --session ${id.slice(0, 8)}.`,
    );
  await expireWorktrees(checkout);
}

export async function mergeCommand(checkout: Checkout, id: string, json: boolean): Promise<void> {
  const merge = await mergeSession(checkout, id);
  if (json) printJson({ id, ...merge });
  if (merge.status === 'merged') return json ? undefined : printText(['Merged.', ...mergedLines(merge)].join('\n'));
  process.exitCode = EXIT.failed;
  warn(`Nothing was merged. These files conflict: ${merge.conflicts.join(', ')}`);
  progress(
    `Resolve them in ${merge.folder}, where the first side of each is the session's, and merge again. Or ask the agent:`,
  );
  progress(`  prpt --session ${id.slice(0, 8)} "Resolve the merge conflicts"`);
}

export async function discardCommand(checkout: Checkout, id: string, json: boolean): Promise<void> {
  if (canAsk()) {
    progress(lossLines(await lossesOf(checkout, id)).join('\n'));
    if (!(await confirm('Discard this worktree?'))) throw new Error('Nothing was discarded.');
  }
  const losses = await discardSession(checkout, id);
  if (json) return printJson({ id, status: 'discarded', ...losses });
  const wayBack = `${CAN_BE_RESTORED.slice(0, -1)}: prpt sessions --restore ${id.slice(0, 8)}`;
  printText(['Discarded.', ...(canAsk() ? [] : lossLines(losses)), wayBack].join('\n'));
}

export async function restoreCommand(checkout: Checkout, id: string, json: boolean): Promise<void> {
  const { folder } = await restoreSession(checkout, id);
  if (json) printJson({ id, status: 'open', folder });
  else printText(`Restored ${folder}.`);
}

async function wantsChanges(uncommitted: string[]): Promise<boolean> {
  return (
    uncommitted.length > 0 &&
    confirm(`Copy your uncommitted changes to ${plural(uncommitted.length, 'file')} into the worktree?`)
  );
}
