// What a reload, a crash or another process leaves half done.
import * as vscode from 'vscode';
import { unique } from '../../text/lists';
import { endOrphans, isOrphan } from '../../turn/life/recovery';
import type { Dispatcher } from '../../turn/queue/dispatcher';
import { isInEditor } from '../../turn/turn';
import { openTurns } from '../../turn/turn-store';
import { isAlive } from '../../workspace/owner';
import { logError } from '../log';
import { type EditorFolder, mayRun, projectCheckout } from './editor-folder';

const RECHECK_MS = 1000;

/** No event says that a process has died, so this looks again and again. */
export function recoverTurns(
  editorFolder: EditorFolder,
  dispatcherOf: (sessionId: string) => Dispatcher,
): vscode.Disposable {
  const { store, history } = editorFolder;
  let isChecking = false;

  async function restartIfPromised(): Promise<void> {
    for (const entry of history.all()) {
      if (entry.kind !== 'notice' || !entry.restartOwner || isAlive(entry.restartOwner)) continue;
      await history.remove(entry.id);
      void vscode.commands.executeCommand('promptpilot.restartSession');
    }
  }

  async function check(): Promise<void> {
    if (isChecking || !mayRun(editorFolder)) return;
    isChecking = true;
    try {
      const open = openTurns(store);
      // Only those that were orphans before the take-over: it has had no chance at the others.
      const orphans = new Set(open.filter(isOrphan).map(({ id }) => id));
      const sessions = unique([history.sessionId, ...open.filter(isInEditor).map(({ sessionId }) => sessionId)]);
      for (const sessionId of sessions) await dispatcherOf(sessionId).look();
      await restartIfPromised();
      await endOrphans(projectCheckout(editorFolder), { except: ({ id }) => !orphans.has(id) });
    } finally {
      isChecking = false;
    }
  }

  const timer = setInterval(() => check().catch(logError), RECHECK_MS);
  check().catch(logError);
  return { dispose: () => clearInterval(timer) };
}
