import { realpath } from 'node:fs/promises';
import { relative } from 'node:path';
import { unlessMissing } from '../../../workspace/errors';
import type { Environment } from '../../../workspace/state-folder';
import type { Watcher, WatchStart } from '../../driver';
import { followJsonLines } from '../../files';
import { digestOf } from '../../message';
import { createConversation } from './conversation';
import { parseRow, textIn } from './rows';
import { lastThreadChange, type Rollout, rolloutsOf, rolloutsSince, settingsBefore, threadsOpenIn } from './storage';

/** Listing open files is too dear for every poll, so it follows a sign of change, or one of these pauses. */
const RECHECK_MS = 5000;
const FIRST_THREAD_CHECK_MS = 300;
const BRANCH_CHECK_MS = 1000;

/** Follows the rollouts of one Codex process. It needs no hook, so it needs no trust either. */
export function watchCodex(start: WatchStart, env: Environment): Watcher {
  const following = new Set<string>();
  /** For each thread, a reader of each of its rollouts, by path. */
  const readers = new Map<string, Map<string, () => Promise<unknown>>>();
  const { turns, readerFor, settle, ...state } = createConversation(start, (id) => following.add(id));
  const isPickedUp = Date.now() - start.launchedAt > RECHECK_MS;
  let checked = { change: -1, at: 0 };
  let listedAt = 0;
  let canListThreads = false;

  /** Returns the threads that the process holds, if it has just been asked and could tell. */
  async function discover(pid: number | null): Promise<string[] | null> {
    const change = await lastThreadChange(env);
    const isLaunchKnown = following.size > 0 || readers.size > 0;
    // A process that is shut out of its thread has it open for a moment, so only a prompt settles that it is ours.
    const pause = isLaunchKnown && turns.some(({ prompt }) => prompt !== null) ? RECHECK_MS : FIRST_THREAD_CHECK_MS;
    if (pid !== null && change === checked.change && Date.now() - checked.at < pause) return null;
    const missedStart = checked.at === 0 && isPickedUp;
    checked = { change, at: Date.now() };
    const open = pid === null ? null : await threadsOpenIn(pid);
    canListThreads ||= open !== null;
    // During a window reload the process may have ended, or left the launched thread for another.
    if (!isLaunchKnown && (open === null ? !canListThreads : missedStart && open.length > 0)) {
      const matches = start.thread ? [start.thread.id] : await threadsWithMessage(start, env);
      const launched = matches.find((id) => open?.includes(id)) ?? matches[0];
      if (launched) following.add(launched);
    }
    for (const id of open?.sort() ?? []) following.add(id);
    return open;
  }

  async function read(id: string, branches: Rollout[]): Promise<void> {
    const own = readers.get(id) ?? new Map<string, () => Promise<unknown>>();
    const found =
      own.size === 0 ? await rolloutsOf(id, start.launchedAt, env) : branches.filter((file) => file.id === id);
    for (const { path } of found.filter((file) => !own.has(file.path))) {
      const offset = own.size === 0 && id === start.thread?.id ? start.thread.offset : 0;
      readers.set(id, own.set(path, followJsonLines(path, offset, readerFor(id, settingsBefore(path, offset)))));
    }
    for (const readNew of own.values()) await readNew();
  }

  return {
    ...state,
    turns,
    threadId: () => state.threadId() ?? [...following].at(-1) ?? null,
    async poll(pid) {
      const open = await discover(pid);
      const known = [...following];
      const isDue = Date.now() - listedAt > BRANCH_CHECK_MS || pid === null;
      if (isDue) listedAt = Date.now();
      const branches = isDue ? await rolloutsSince(start.launchedAt, env) : [];
      for (const id of following) await read(id, branches);
      // Whatever is added to a thread that the process has let go of comes from another Codex.
      for (const id of known) if (open && !open.includes(id)) following.delete(id);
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
