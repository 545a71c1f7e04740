// The list of a project's sessions.
import { inSlices } from '../telemetry/report/slices';
import { oneLine } from '../text/clip';
import { isSessionId, OPEN_TURNS, SESSIONS, sessionFolder, threadFile, tombstone, turnsFolder } from './layout';
import { latestVerdict } from './memory';
import { emptySession, type Session } from './session';
import {
  currentId,
  findSession,
  point,
  pointCurrent,
  readSession,
  type Store,
  updateSession,
  writeSession,
} from './store';
import { allWorktrees, type Worktree, worktreeOf } from './worktrees';

export interface SessionSummary {
  id: string;
  title: string;
  turns: number;
  current: boolean;
  /** Nothing has happened in it. */
  isBlank: boolean;
  updatedAt: number;
  verdict: string | null;
  /** What a search looks through besides the title: the latest turns' summaries and prompts. */
  lines: string[];
  threadIds: string[];
  worktree: Pick<Worktree, 'state' | 'folder' | 'branch'> | null;
}

const MAX_TITLE_LENGTH = 200;

/** Newest first. Other work goes on while it reads thousands. */
export async function listSessions(store: Store): Promise<SessionSummary[]> {
  const current = currentId(store);
  const worktrees = new Map(
    allWorktrees(store).map(({ sessionId, state, folder, branch }) => [sessionId, { state, folder, branch }]),
  );
  const all: SessionSummary[] = [];
  for await (const ids of inSlices(store.list(SESSIONS).filter(isSessionId))) {
    for (const session of ids.map((id) => readSession(store, id))) {
      all.push({
        id: session.id,
        title: titleOf(session),
        turns: session.totals.turns,
        current: session.id === current,
        isBlank: !worktrees.has(session.id) && isBlank(store, session),
        worktree: worktrees.get(session.id) ?? null,
        updatedAt: session.updatedAt,
        verdict: latestVerdict(session),
        lines: session.records.flatMap(({ summary, asked = [] }) => [summary, asked].flat()),
        threadIds: session.threads.map(({ id }) => id),
      });
    }
  }
  return all.sort((first, second) => second.updatedAt - first.updatedAt);
}

export function titleOf({ title }: Session): string {
  return title ?? 'New session';
}

/** Takes a whole id, or a start that only one has. */
export function sessionNamed(store: Store, name: string): string {
  const ids = store.list(SESSIONS).filter((id) => name !== '' && id.startsWith(name));
  if (ids.includes(name)) return name;
  if (ids[0] && ids.length === 1) return ids[0];
  throw new Error(ids[0] ? `More than one session begins with "${name}".` : `There is no session "${name}".`);
}

export async function renameSession(store: Store, id: string, title: string): Promise<void> {
  const line = oneLine(title, MAX_TITLE_LENGTH);
  if (line === '') throw new Error('A title cannot be empty.');
  await updateSession(store, id, (session) => ({ ...session, title: line }));
}

/** If it was the current session, an empty one takes its place. */
export function deleteSession(store: Store, id: string): Promise<void> {
  return store.locked(async () => {
    if (worktreeOf(store, id)?.state === 'open')
      throw new Error('That session has a worktree. Merge or discard it first.');
    const threads = findSession(store, id)?.threads ?? [];
    if (currentId(store) === id) {
      const next = emptySession();
      await writeSession(store, next);
      await pointCurrent(store, next.id);
    }
    await point(store, tombstone(id), id);
    for (const thread of threads) await store.remove(threadFile(thread.agent, thread.id));
    for (const marker of store.list(OPEN_TURNS)) {
      if (marker.startsWith(`${id}.`)) await store.remove(`${OPEN_TURNS}/${marker}`);
    }
    await store.remove(sessionFolder(id));
  });
}

/** A first turn gives its session a title. A session that cannot be read may still have cards. */
export function isBlank(store: Store, { id, title, constraints, handoff, totals }: Session): boolean {
  const holdsNothing = title === null && constraints.length === 0 && !handoff && totals.turns === 0;
  return holdsNothing && (findSession(store, id) !== null || store.list(turnsFolder(id)).length === 0);
}
