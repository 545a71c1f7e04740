// The sessions that are at work side by side. It reads no session that is not among them.
import { titleOf } from '../session/history';
import { isDeleted, readSession, type Store } from '../session/store';
import { allWorktrees } from '../session/worktrees';
import { unique } from '../text/lists';
import { checkoutAt } from '../workspace/checkouts';
import { ownFiles } from './changes';
import { isRunning, isUnderway, type Turn } from './turn';
import { entryIds, openTurns, readTurn } from './turn-store';

export interface SessionAtWork {
  id: string;
  title: string;
  state: 'running' | 'waiting' | 'finished' | 'stopped' | 'failed' | 'new';
  /** Lines, over all its turns, without what was undone. */
  added: number;
  removed: number;
  hasWorktree: boolean;
}

const ENDINGS = { finished: 'finished', interrupted: 'stopped', failed: 'failed' } as const;

/** The ids of those with a turn under way or an open worktree. */
export function busySessions(store: Store): string[] {
  const inWorktrees = allWorktrees(store).filter(({ state }) => state === 'open');
  return unique([...openTurns(store).filter(isUnderway), ...inWorktrees].map(({ sessionId }) => sessionId));
}

/** Gives a function that describes sessions, oldest first. It counts a session's lines again only when that has changed. */
export function sessionDescriber(store: Store): (ids: string[]) => SessionAtWork[] {
  const counted = new Map<string, { version: string; added: number; removed: number }>();
  return (ids) => {
    const [open, worktrees] = [openTurns(store).filter(isUnderway), allWorktrees(store)];
    const sessions = ids.filter((id) => !isDeleted(store, id)).map((id) => readSession(store, id));
    return sessions
      .sort((first, second) => first.createdAt - second.createdAt)
      .map((session) => {
        const { id, records, remarks, totals } = session;
        const version = `${totals.turns} ${remarks.at(-1)?.number} ${open.filter(({ sessionId }) => sessionId === id).length}`;
        const known = counted.get(id);
        const lines = known?.version === version ? known : { version, ...linesOf(store, id) };
        counted.set(id, lines);
        const phases = open.filter(({ sessionId }) => sessionId === id).map(({ phase }) => phase);
        const latest = records.at(-1);
        const resting = latest ? ENDINGS[latest.status] : 'new';
        return {
          id,
          title: titleOf(session),
          state: phases.includes('waiting') ? 'waiting' : phases.length > 0 ? 'running' : resting,
          added: lines.added,
          removed: lines.removed,
          hasWorktree: worktrees.some(({ sessionId, state }) => sessionId === id && state === 'open'),
        };
      });
  };
}

/** A turn of another session that is running in the checkout at `root`. */
export function rivalIn(store: Store, root: string, sessionId: string): Turn | undefined {
  const isHere = ({ run }: Turn): boolean => run !== null && checkoutAt(root, run.cwd)?.folder === root;
  return openTurns(store).find((turn) => turn.sessionId !== sessionId && isRunning(turn) && isHere(turn));
}

function linesOf(store: Store, sessionId: string): { added: number; removed: number } {
  const lines = { added: 0, removed: 0 };
  for (const id of entryIds(store, sessionId)) {
    const { changes = null, undone = [] } = readTurn(store, { sessionId, id }) ?? {};
    const own = new Set(ownFiles(changes));
    for (const path of undone) own.delete(path);
    for (const { added, removed } of changes?.files.filter(({ path }) => own.has(path)) ?? []) {
      lines.added += added ?? 0;
      lines.removed += removed ?? 0;
    }
  }
  return lines;
}
