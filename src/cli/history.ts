// `prpt sessions`.

import { deleteSession, listSessions, renameSession } from '../session/history';
import { makeCurrent, openCurrent } from '../session/store';
import { plural } from '../text/numbers';
import { timeText } from '../text/time';
import { findInSession } from '../turn/history/search';
import { isRunning } from '../turn/turn';
import { openTurns } from '../turn/turn-store';
import { dropUnusedCopies } from '../undo/expire';
import { endOrphans } from './orphans';
import { printJson, printText, progress, UsageError } from './output';
import { checkoutFor, chosenSession, namedSession, type SessionOptions } from './workspace';

interface HistoryOptions extends SessionOptions {
  switch?: string;
  delete?: string;
  merge?: string;
  discard?: string;
  restore?: string;
  rename?: string;
  search?: string;
  all?: boolean;
  json?: boolean;
}

const WORKTREE_ACTIONS = ['merge', 'discard', 'restore'] as const;

export async function sessionsCommand(options: HistoryOptions): Promise<void> {
  const checkout = checkoutFor(options);
  const { store } = checkout;
  if (options.all) {
    const other = [...WORKTREE_ACTIONS, 'delete', 'rename'].find((name) => name in options);
    if (other) throw new UsageError(`--${other} does not go with --all.`);
    return (await import('./all-sessions')).allSessionsCommand(checkout, options);
  }
  await openCurrent(store);
  await endOrphans(checkout);
  const running = openTurns(store).filter(isRunning);
  const [action, another] = WORKTREE_ACTIONS.filter((name) => options[name] !== undefined);
  if (action && (another || (options.switch ?? options.delete ?? options.rename) !== undefined)) {
    throw new UsageError(`--${action} goes alone.`);
  }
  if (action) {
    const run = (await import('./worktrees'))[`${action}Command`];
    return run(checkout, namedSession(checkout, options[action] ?? ''), options.json ?? false);
  }
  const [target, doomed] = [options.switch, options.delete].map((id) =>
    id === undefined ? null : namedSession(checkout, id),
  );
  if (target && target === doomed) throw new UsageError('--switch and --delete name the same session.');
  if (running.some(({ sessionId }) => sessionId === doomed)) throw new Error('An agent is at work in that session.');

  if (target) await makeCurrent(store, target);
  if (options.rename !== undefined) {
    await renameSession(store, chosenSession(checkout, options) ?? (await openCurrent(store)), options.rename);
  }
  if (doomed) await deleteSession(store, doomed);
  if (doomed) await dropUnusedCopies(checkout);
  if (doomed) progress(`Deleted session ${doomed}.`);

  const matches = [];
  for (const session of (await listSessions(store)).filter(({ isBlank, current }) => current || !isBlank)) {
    const found = await findInSession(store, session, options.search ?? '');
    if (found !== null) matches.push({ ...session, found });
  }
  const sessions = matches.map(({ id, title, turns, current, updatedAt, verdict, worktree, found }) => {
    const phase = running.find(({ sessionId }) => sessionId === id)?.phase;
    const state = phase === 'waiting' ? phase : phase ? 'running' : 'idle';
    return {
      id,
      title,
      turns,
      current,
      updatedAt: new Date(updatedAt).toISOString(),
      state,
      ...(verdict && { verdict }),
      ...(worktree && { worktree }),
      ...(found && { found }),
    };
  });
  if (options.json) return printJson({ sessions });
  const lines = sessions.map(({ id, title, turns, current, updatedAt, state, verdict, worktree }) => {
    const columns = [id.slice(0, 8), timeText(updatedAt), plural(turns, 'turn').padStart(9), title];
    if (worktree) columns.push(`[${worktree.state === 'open' ? worktree.branch : worktree.state}]`);
    if (verdict) columns.push(`[${verdict}]`);
    return `${current ? '*' : ' '} ${columns.join('  ')}${state === 'idle' ? '' : ` (${state})`}`;
  });
  printText(lines.join('\n') || 'No session matches.');
}
