import type { Environment } from '../../../workspace/state-folder';
import type { Watcher, WatchStart } from '../../driver';
import { followJsonLines } from '../../files';
import type { ObservedTurn } from '../../observed-turn';
import { createConversation } from './conversation';
import { keepOwnRows } from './own-rows';
import { findTranscript, isAtRest, type LiveStatus, readAllStatuses, readStatus, subagentTranscripts } from './storage';

/** The transcript trails the status by a moment. */
const SETTLE_MS = 1000;
/** An older Claude Code, which has no `promptedAt`, can go on saying idle for seconds after a prompt. */
const STALE_SETTLE_MS = 10_000;

/** Follows the transcript and the live status file. It needs no hook, so it works with hooks disabled. */
export function watchClaude(start: WatchStart, env: Environment): Watcher {
  const conversation = createConversation(start);
  const firstThread = start.thread ?? { id: start.id, offset: 0 };
  const threads = new Map<string, string | null>([[firstThread.id, null]]);
  const readers = new Map<string, () => Promise<void>>();
  const filters = new Map<string, ReturnType<typeof keepOwnRows>>();
  let live: LiveStatus | null = null;
  let rest: { key: string; since: number } | null = null;
  let seenAtWork: ObservedTurn | undefined;
  let idleSince: number | null = null;

  async function findStatus(pid: number): Promise<LiveStatus | null> {
    // The file is rewritten in place, so it can be caught empty.
    if (live) return (await readStatus(live.pid, env)) ?? live;
    // Behind a wrapper script the process is another, but the thread is still the one that we named.
    const fresh = (await readAllStatuses(env)).filter((status) => status.startedAt >= start.launchedAt);
    return fresh.find((status) => status.pid === pid || status.sessionId === firstThread.id) ?? null;
  }

  async function follow(path: string, offset: number, reader: () => (row: unknown) => void): Promise<void> {
    const read = readers.get(path) ?? followJsonLines(path, offset, reader());
    readers.set(path, read);
    await read();
  }

  async function readThread(id: string): Promise<void> {
    const path = threads.get(id) ?? (await findTranscript(id, env));
    if (!path) return;
    threads.set(id, path);
    const turnCount = conversation.turns.length;
    const wasRunning = !conversation.turns.at(-1)?.end;
    const offset = id === firstThread.id ? firstThread.offset : 0;
    const filter = filters.get(id) ?? keepOwnRows(conversation.threadReader(id, offset === 0));
    filters.set(id, filter);
    filter.update(live);
    await follow(path, offset, () => filter.take);
    if (!wasRunning && turnCount === conversation.turns.length) return;
    for (const subagent of await subagentTranscripts(path)) await follow(subagent, 0, conversation.subagentReader);
  }

  /** Esc during a request and most slash commands leave no closing row. Only the status shows that they are over. */
  function settleWhenAtRest(): void {
    const turn = conversation.turns.at(-1);
    const showsMenu = live?.waitingFor === 'dialog open' && start.slashCommand && turn?.prompt === null;
    // The status also says idle during start-up, before the prompt is taken.
    const wasPrompted = turn?.prompt !== null || turn.error !== null || turn.lastMessage !== null || live?.promptedAt;
    const atRest = (live !== null && isAtRest(live) && wasPrompted) || showsMenu;
    if (live && !isAtRest(live)) seenAtWork = turn;
    const isStale = !live?.promptedAt && seenAtWork !== turn && turn?.prompt && turn.statusSoFar === 'interrupted';
    const lastRow = isStale ? turn.lastRowAt : 0;
    const key = `${live?.statusUpdatedAt} ${conversation.turns.length} ${turn?.prompt === null} ${lastRow}`;
    if (!atRest) rest = null;
    else if (rest?.key !== key) rest = { key, since: Date.now() };
    else if (Date.now() - rest.since >= (isStale ? STALE_SETTLE_MS : SETTLE_MS)) conversation.settle();
  }

  return {
    turns: conversation.turns,
    async poll(pid) {
      live = pid === null ? null : await findStatus(pid);
      // /clear and /resume change the thread.
      if (live && !threads.has(live.sessionId)) threads.set(live.sessionId, null);
      for (const id of threads.keys()) await readThread(id);
      settleWhenAtRest();
      if (live?.status === 'idle' && conversation.turns.at(-1)?.end)
        conversation.calls.closeBackground(live.statusUpdatedAt);
      idleSince = conversation.turns.at(-1)?.end ? (idleSince ?? Date.now()) : null;
    },
    threadId: () => live?.sessionId ?? null,
    isReady: () => live !== null || conversation.turns[0].prompt !== null,
    isOccupied: () => live?.status === 'busy' && idleSince !== null && live.statusUpdatedAt > idleSince,
    awaitsApproval: () => live?.status === 'waiting',
    backgroundTasks() {
      if (!live || live.status === 'idle') return [];
      const known = conversation.calls.inBackground();
      return known.length === 0 && live.status === 'shell' ? ['A shell command'] : known;
    },
    choices: conversation.choices,
    threadToKeep: () => null,
  };
}
