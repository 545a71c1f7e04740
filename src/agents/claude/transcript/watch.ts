import type { Environment } from '../../../workspace/state-folder';
import type { Watcher, WatchStart } from '../../driver';
import { createConversation } from './conversation';
import { followThread } from './follow';
import { keepOwnRows } from './own-rows';
import { isAtRest, type LiveStatus, processesWith, readAllStatuses, readStatus } from './storage';

/** The transcript trails the status by a moment. */
const SETTLE_MS = 1000;

/** Follows the transcript and the live status file. It needs no hook, so it works with hooks disabled. */
export function watchClaude(start: WatchStart, env: Environment): Watcher {
  const conversation = createConversation(start);
  const firstThread = start.thread ?? { id: start.id, offset: 0 };
  const threads = new Map([[firstThread.id, threadFollower(firstThread.id, firstThread.offset)]]);
  let live: LiveStatus | null = null;
  let rest: { key: string; since: number } | null = null;
  let idleSince: number | null = null;

  async function findStatus(pid: number): Promise<LiveStatus | null> {
    // The file is rewritten in place, so it can be caught empty.
    if (live) return (await readStatus(live.pid, env)) ?? live;
    // Behind a wrapper script the process is another, but the thread is still the one that we named.
    const fresh = (await readAllStatuses(env)).filter((status) => status.startedAt >= start.launchedAt);
    const launched = fresh.find((status) => status.pid === pid);
    return launched ?? fresh.find((status) => status.sessionId === firstThread.id) ?? null;
  }

  /** A quick turn may never show in our status, so a row is doubted only where another process could have written it. */
  async function isOpenElsewhere(threadId: string): Promise<boolean> {
    const [launched] = conversation.turns;
    if (!live || !isAtRest(live) || (launched.prompt === null && !launched.end)) return false;
    return (await processesWith(threadId, env)).some((pid) => pid !== live?.pid);
  }

  function threadFollower(id: string, offset: number): () => Promise<void> {
    const filter = keepOwnRows(conversation.threadReader(id, offset === 0));
    const files = followThread({ id, path: null, offset }, filter.take, env);
    let hadRival = false;
    return async () => {
      const turnCount = conversation.turns.length;
      const wasRunning = !conversation.turns.at(-1)?.end;
      const hasRival = await isOpenElsewhere(id);
      // A rival can have ended since it wrote the rows that are read now.
      filter.update(live, hasRival || hadRival);
      hadRival = hasRival;
      await files.readTranscript();
      if (wasRunning || turnCount < conversation.turns.length)
        await files.readSubagents(conversation, start.launchedAt);
    };
  }

  /** Esc during a request and most slash commands leave no closing row. Only the status shows that they are over. */
  function settleWhenAtRest(): void {
    const turn = conversation.turns.at(-1);
    const showsMenu = live?.waitingFor === 'dialog open' && start.slashCommand && turn?.prompt === null;
    // The status also says idle during start-up, before the prompt is taken.
    const wasPrompted = turn?.prompt !== null || turn.error !== null || turn.lastMessage !== null || live?.promptedAt;
    const atRest = (live !== null && isAtRest(live) && wasPrompted) || showsMenu;
    const key = `${live?.statusUpdatedAt} ${conversation.turns.length} ${turn?.prompt === null}`;
    if (!atRest) rest = null;
    else if (rest?.key !== key) rest = { key, since: Date.now() };
    else if (Date.now() - rest.since >= SETTLE_MS) conversation.settle();
  }

  return {
    turns: conversation.turns,
    async poll(pid) {
      live = pid === null ? null : await findStatus(pid);
      // /clear and /resume change the thread.
      if (live && !threads.has(live.sessionId)) threads.set(live.sessionId, threadFollower(live.sessionId, 0));
      for (const readNew of threads.values()) await readNew();
      settleWhenAtRest();
      if (live?.status === 'idle' && conversation.turns.at(-1)?.end)
        conversation.steps.endBackground(live.statusUpdatedAt);
      idleSince = conversation.turns.at(-1)?.end ? (idleSince ?? Date.now()) : null;
    },
    threadId: () => live?.sessionId ?? null,
    isReady: () => live !== null || conversation.turns[0].prompt !== null,
    isOccupied: () => live?.status === 'busy' && idleSince !== null && live.statusUpdatedAt > idleSince,
    awaitsApproval: () => live?.status === 'waiting',
    backgroundTasks() {
      if (!live || live.status === 'idle') return [];
      const known = conversation.steps.inBackground();
      return known.length === 0 && live.status === 'shell' ? ['A shell command'] : known;
    },
    choices: conversation.choices,
    threadToKeep: () => null,
  };
}
