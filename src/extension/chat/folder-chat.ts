import { unwatchFile, watchFile } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { PROJECT_FILE } from '../../constraints/project-file';
import { launchHooks } from '../../setup/hooks/launcher';
import { offerHooks } from '../commands/hooks';
import { logError } from '../log';
import type { Normalizers } from '../normalizers';
import { hookRuntime } from '../upkeep';
import { AgentChoices } from './agent-choices';
import { AgentRuns, type RunListener } from './agent-runs';
import { type EditorFolder, type FolderListener, openEditorFolder } from './editor-folder';
import { Prompts } from './prompts';
import { recoverTurns } from './recovery';
import { noteUserEdits } from './user-edits';

/** Everything that belongs to one workspace folder. A multi-root workspace has one for each. */
export interface FolderChat extends vscode.Disposable {
  editorFolder: EditorFolder;
  prompts: Prompts;
  choices: AgentChoices;
  /** Those of the session that is shown. */
  readonly runs: AgentRuns;
  /** Each session has its own terminal, and goes on working while another is shown. */
  allRuns: ReadonlyMap<string, AgentRuns>;
}

export async function openFolderChat(
  context: vscode.ExtensionContext,
  folder: vscode.Uri | undefined,
  normalizers: Normalizers,
  listener: FolderListener & Pick<RunListener, 'onAgentState' | 'onNews'>,
): Promise<FolderChat> {
  const editorFolder = await openEditorFolder(context, folder, listener);
  const choices = new AgentChoices(context.workspaceState, editorFolder.keyOf);
  const allRuns = new Map<string, AgentRuns>();
  const runListener: RunListener = {
    ...listener,
    onLaunch: (agent) => offerHooks(context.workspaceState, editorFolder, agent).catch(logError),
    launchHooks: () =>
      launchHooks(hookRuntime(context), process.env).catch((error: unknown) => {
        logError(error);
        return null;
      }),
  };
  function runsOf(sessionId: string): AgentRuns {
    const runs = allRuns.get(sessionId) ?? new AgentRuns(editorFolder, sessionId, runListener, choices);
    allRuns.set(sessionId, runs);
    return runs;
  }
  const recovery = recoverTurns(editorFolder, runsOf);
  const userEdits = noteUserEdits(editorFolder);
  const projectFile = watchProjectFile(editorFolder.root, listener.onSession);
  return {
    editorFolder,
    prompts: new Prompts(editorFolder, runsOf, normalizers, recovery.now, listener.onNews),
    choices,
    get runs() {
      return runsOf(editorFolder.history.sessionId);
    },
    allRuns,
    dispose: () =>
      vscode.Disposable.from(recovery, userEdits, projectFile, ...allRuns.values(), editorFolder).dispose(),
  };
}

/** Polled, because the editor's watcher can miss a file that comes with its folder, as in a pull. */
function watchProjectFile(root: string, onChange: () => void): vscode.Disposable {
  const path = join(root, PROJECT_FILE);
  watchFile(path, { interval: 1000, persistent: false }, onChange);
  return { dispose: () => unwatchFile(path, onChange) };
}
