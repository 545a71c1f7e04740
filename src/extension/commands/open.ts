import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { afterMerges } from '../../session/worktrees';
import { savedOutputPaths } from '../../telemetry/log/saved-output';
import { oneLine } from '../../text/clip';
import { sidesOf } from '../../turn/changes';
import { checkoutFolder } from '../../workspace/checkouts';
import { snapshotState } from '../../workspace/snapshots/read';
import { checkoutOf, type EditorFolder } from '../chat/editor-folder';
import { showSnapshots } from '../diff-view';

export async function openFile(
  { workUri, root, store }: EditorFolder,
  path: string,
  { line, checkout }: { line?: number; checkout?: string } = {},
): Promise<void> {
  const folder = checkout === undefined ? (workUri?.fsPath ?? '') : checkoutFolder(root, afterMerges(store, checkout));
  const file = vscode.Uri.file(resolve(folder ?? '', path));
  const type = await vscode.workspace.fs.stat(file).then(
    ({ type }) => type,
    () => null,
  );
  const at = line ? new vscode.Position(line - 1, 0) : null;
  if (type === null || folder === null) void vscode.window.showInformationMessage('That file does not exist.');
  else if (type & vscode.FileType.Directory) await vscode.commands.executeCommand('revealInExplorer', file);
  else await vscode.commands.executeCommand('vscode.open', file, at ? { selection: new vscode.Range(at, at) } : {});
}

export async function openOutput(editorFolder: EditorFolder, id: string): Promise<void> {
  const { raw } = savedOutputPaths(editorFolder.store.stateFolder, id);
  if (existsSync(raw)) await openFile(editorFolder, raw);
  else void vscode.window.showInformationMessage('The original of that output is no longer kept.');
}

/** One file, or all, as before and after one turn, whatever has happened to them since. */
export async function openChange(editorFolder: EditorFolder, cardId: string, path?: string): Promise<void> {
  const turn = editorFolder.history.turn(cardId);
  const changes = turn?.changes;
  if (turn && changes && snapshotState(editorFolder.store, [changes.before, changes.after]) !== 'gone') {
    const files = changes.files
      .filter((file) => path === undefined || file.path === path)
      .map((file) => ({
        path: file.path,
        left: file.change === 'added' ? null : sidesOf(changes, file).before,
        right: file.change === 'deleted' ? null : sidesOf(changes, file).after,
      }));
    const title = files.length === 1 ? `${files[0]?.path} (this turn)` : oneLine(turn.prompt, 40);
    if (files.length > 0) return showSnapshots(checkoutOf(editorFolder), title, files);
  } else if (changes) {
    void vscode.window.showInformationMessage("That turn's snapshot is no longer kept, so there is no diff to show.");
    editorFolder.history.reread(cardId);
  }
  if (path !== undefined) await openFile(editorFolder, resolve(editorFolder.root, path));
}

export async function openLink(url: string): Promise<void> {
  if (/^https?:\/\//i.test(url)) await vscode.env.openExternal(vscode.Uri.parse(url, true));
}

/** A remote window lists the settings that a repository cannot set only under its Remote tab. */
export async function openSettings(query: string): Promise<void> {
  const command = vscode.env.remoteName ? 'openRemoteSettings' : 'openSettings';
  await vscode.commands.executeCommand(`workbench.action.${command}`, { query });
}
