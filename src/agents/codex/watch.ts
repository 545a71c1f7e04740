import { realpath } from 'node:fs/promises';
import { relative } from 'node:path';
import type { Environment } from '../../workspace/state-folder';
import type { Watcher, WatchStart } from '../driver';
import { followJsonLines, unlessMissing } from '../files';
import { digestOf } from '../message';
import { createConversation } from './conversation';
import { parseRow, textIn } from './rows';
import { findRollout, lastThreadChange, rolloutsSince, threadsOpenIn } from './storage';

/** Listing open files is too dear for every poll, so it follows a sign of change, or this pause. */
const RECHECK_MS = 5000;

/** Follows the rollouts of one Codex process. It needs no hook, so it needs no trust either. */
export function watchCodex(start: WatchStart, env: Environment): Watcher {
  /** A thread has no reader until its rollout exists. */
  const threads = new Map<string, (() => Promise<void>) | null>();
  const adopt = (id: string) => threads.set(id, threads.get(id) ?? null);
  const { turns, readerFor, settle, ...state } = createConversation(start, adopt);
  let checked = { change: -1, at: 0 };
  if (start.thread) adopt(start.thread.id);

  async function discover(pid: number | null): Promise<void> {
    const change = await lastThreadChange(env);
    if (pid !== null && change === checked.change && Date.now() - checked.at < RECHECK_MS) return;
    const missedStart = checked.at === 0 && Date.now() - start.launchedAt > RECHECK_MS;
    checked = { change, at: Date.now() };
    const open = pid === null ? null : await threadsOpenIn(pid);
    // During a window reload the process may have ended, or left the launched thread for another.
    if (threads.size === 0 && (open === null || (missedStart && open.length > 0))) {
      const matches = await threadsWithMessage(start, env);
      const launched = matches.find((id) => open?.includes(id)) ?? matches[0];
      if (launched) adopt(launched);
    }
    if (open === null) return;
    // A side thread, such as the one that writes the title, closes without ever having a rollout.
    for (const [id, read] of threads)
      if (!read && !open.includes(id) && !(await findRollout(id, env))) threads.delete(id);
    for (const id of open.sort()) adopt(id);
  }

  async function readerOf(id: string): Promise<(() => Promise<void>) | null> {
    const path = await findRollout(id, env);
    return path ? followJsonLines(path, id === start.thread?.id ? start.thread.offset : 0, readerFor(id)) : null;
  }

  return {
    ...state,
    turns,
    async poll(pid) {
      await discover(pid);
      for (const [id, known] of threads) {
        const read = known ?? (await readerOf(id));
        threads.set(id, read);
        await read?.();
      }
      settle();
    },
  };
}

/** The threads that began in our folder, after the launch, with our message. */
async function threadsWithMessage(start: WatchStart, env: Environment): Promise<string[]> {
  const folders = [start.cwd, await unlessMissing(realpath(start.cwd))];
  const found: string[] = [];
  for (const { id, path } of await rolloutsSince(start.launchedAt, env)) {
    const first: { cwd?: string; message?: string } = {};
    await followJsonLines(path, 0, (line) => {
      const row = first.message === undefined ? parseRow(line) : null;
      if (row?.type === 'session_meta') first.cwd ??= row.cwd;
      if (row?.type === 'item_completed' && row.item.type === 'UserMessage') first.message = textIn(row.item.content);
    })();
    const inOurFolder = folders.some((folder) => folder && first.cwd && relative(folder, first.cwd) === '');
    if (inOurFolder && digestOf(first.message ?? '') === start.messageDigest) found.push(id);
  }
  return found;
}
