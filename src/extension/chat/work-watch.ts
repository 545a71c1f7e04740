import { worktreeOf } from '../../session/worktrees';
import { cleanedAwayMessage } from '../../setup/hooks/cleaned';
import { coverWorktrees } from '../../setup/hooks/worktrees';
import { unique } from '../../text/lists';
import { busySessions, rivalIn, sessionDescriber } from '../../turn/at-work';
import { checkoutsOf, gitFolders } from '../../workspace/checkouts';
import { logError } from '../log';
import { problem } from '../problems';
import { type EditorFolder, mayRun } from './editor-folder';
import type { WorkView } from './work-view';

export interface WorkWatch {
  view(): WorkView;
  dispose(): void;
}

/** The store is watched only for the shown session, so the others are looked at now and then. */
const LOOK_MS = 1000;

export function watchWork(editorFolder: EditorFolder, onChange: () => void): WorkWatch {
  const { store, history } = editorFolder;
  const describe = sessionDescriber(store);
  const unseen = new Set<string>();
  let shown = '';
  /** The worktrees in which an agent that is started by hand finds our hooks. */
  let covered = '';

  function view(): WorkView {
    const [{ sessionId }, { root, opened }] = [history, editorFolder];
    const busy = busySessions(store);
    const own = worktreeOf(store, sessionId);
    for (const id of busy) unseen.add(id);
    if (!busy.includes(sessionId)) unseen.delete(sessionId);
    const sessions = describe(unique([...unseen, sessionId]));
    const isIdle = !sessions.some(({ id, state }) => id === sessionId && ['running', 'waiting'].includes(state));
    const rivalId = isIdle && rivalIn(store, root, sessionId)?.sessionId;
    const rival = sessions.find(({ id }) => id === rivalId);
    const cleaned = cleanedAwayMessage(store.stateFolder, opened.root);
    return {
      sessions: sessions.length > 1 ? sessions : [],
      rival: rival ? { title: rival.title, mayBranch: gitFolders(root) !== null } : null,
      worktree: own && {
        state: own.state,
        branch: own.branch,
        conflicts: own.conflict?.paths ?? [],
        canBeRestored: own.putAway !== null,
        isThisWindow: root === opened.root,
      },
      cleanedHooks: cleaned === null ? null : problem(cleaned, 'installHooks'),
    };
  }

  function look(): void {
    try {
      const now = JSON.stringify(view());
      if (now !== shown) onChange();
      shown = now;
      const checkouts = mayRun(editorFolder)
        ? checkoutsOf(editorFolder.mainRoot)
            .map(({ id }) => id)
            .join()
        : '';
      if (checkouts !== covered) coverWorktrees(editorFolder.mainRoot, process.env).catch(logError);
      covered = checkouts;
    } catch (error) {
      logError(error);
    }
  }
  const timer = setInterval(look, LOOK_MS);
  return { view, dispose: () => clearInterval(timer) };
}
