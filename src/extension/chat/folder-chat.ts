import { unwatchFile, watchFile } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { PROJECT_FILE } from '../../constraints/project-file';
import { Dispatcher } from '../../turn/queue/dispatcher';
import { Prompts } from '../../turn/queue/prompts';
import type { Window } from '../../turn/queue/window';
import type { Normalizers } from '../normalizers';
import { AgentChoices, type Live, liveOf } from './agent-choices';
import { type FolderChecks, folderChecks } from './checks/checks';
import type { ChecksView } from './checks/messages';
import { type EditorFolder, type FolderListener, openEditorFolder } from './editor-folder';
import { watchPrices } from './price-watch';
import { queueWindow } from './queue-window';
import { recoverTurns } from './recovery';
import { watchPlans } from './requests/plan-editor';
import { noteUserEdits } from './user-edits';
import { type WorkWatch, watchWork } from './work-watch';

/** Everything that belongs to one workspace folder. A multi-root workspace has one for each. */
export interface FolderChat extends vscode.Disposable {
  editorFolder: EditorFolder;
  prompts: Prompts;
  checks: FolderChecks;
  choices: AgentChoices;
  work: WorkWatch;
  /** That of the session that is shown. */
  readonly dispatcher: Dispatcher;
  /** Each session has its own terminal, and goes on working while another is shown. */
  dispatchers: ReadonlyMap<string, Dispatcher>;
}

export async function openFolderChat(
  context: vscode.ExtensionContext,
  folder: vscode.Uri | undefined,
  normalizers: Normalizers,
  listener: Omit<FolderListener, 'onTurn'> & Pick<Window, 'onAgentState' | 'onNews'>,
): Promise<FolderChat> {
  const dispatchers = new Map<string, Dispatcher>();
  let checks: FolderChecks | undefined;
  const editorFolder = await openEditorFolder(context, folder, {
    ...listener,
    // The turn may be queued for this window's agent, be asked to stop, or have begun to wait.
    onTurn(sessionId) {
      void dispatchers.get(sessionId)?.look();
      checks?.refresh();
    },
  });
  const choices = new AgentChoices(context.workspaceState, editorFolder.keyOf);
  const liveIn = (sessionId: string): Live | null => liveOf(dispatcherOf(sessionId));
  const window = queueWindow({ ...listener, context, editorFolder, normalizers, choices, liveIn });
  function dispatcherOf(sessionId: string): Dispatcher {
    const dispatcher = dispatchers.get(sessionId) ?? new Dispatcher(window, sessionId);
    dispatchers.set(sessionId, dispatcher);
    return dispatcher;
  }
  const recovery = recoverTurns(editorFolder, dispatcherOf);
  const plans = watchPlans((turnId) => editorFolder.history.reread(turnId));
  const userEdits = noteUserEdits(editorFolder);
  const work = watchWork(editorFolder, listener.onSession);
  const prices = watchPrices(editorFolder);
  const projectFile = watchProjectFile(editorFolder.opened.root, listener.onSession);
  const prompts = new Prompts(window, dispatcherOf);
  const show = (view: ChecksView): void => listener.onCards({ type: 'checks', view });
  checks = folderChecks({ editorFolder, prompts, checkoutOf: window.checkoutOf, show });
  return {
    editorFolder,
    prompts,
    checks,
    choices,
    work,
    get dispatcher() {
      return dispatcherOf(editorFolder.history.sessionId);
    },
    dispatchers,
    dispose: () =>
      vscode.Disposable.from(
        recovery,
        plans,
        userEdits,
        projectFile,
        work,
        checks,
        prices,
        ...dispatchers.values(),
        editorFolder,
      ).dispose(),
  };
}

/** Polled, because the editor's watcher can miss a file that comes with its folder, as in a pull. */
function watchProjectFile(root: string, onChange: () => void): vscode.Disposable {
  const path = join(root, PROJECT_FILE);
  watchFile(path, { interval: 1000, persistent: false }, onChange);
  return { dispose: () => unwatchFile(path, onChange) };
}
