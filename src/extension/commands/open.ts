import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { fileInSnapshot } from '../../workspace/snapshots/read';
import { type Place, pilotOf } from '../chat/place';
import { showDiff } from '../diff-view';
import { logError } from '../log';

export async function openFile({ uri }: Place, path: string): Promise<void> {
  const file = vscode.Uri.file(resolve(uri?.fsPath ?? '', path));
  const type = await vscode.workspace.fs.stat(file).then(
    ({ type }) => type,
    () => null,
  );
  if (type === null) void vscode.window.showInformationMessage('That file does not exist.');
  else
    await vscode.commands.executeCommand(type & vscode.FileType.Directory ? 'revealInExplorer' : 'vscode.open', file);
}

/** The file as it was before and after one turn, whatever has happened to it since. */
export async function openChange(place: Place, cardId: string, path: string): Promise<void> {
  const changes = place.history.turn(cardId)?.changes;
  const change = changes?.files.find((file) => file.path === path)?.change;
  if (!changes || !change) return openFile(place, resolve(place.root, path));
  const pilot = pilotOf(place);
  try {
    const before = change === 'added' ? '' : await fileInSnapshot(pilot, changes.before, path);
    const after = change === 'deleted' ? '' : await fileInSnapshot(pilot, changes.after, path);
    await showDiff(`${path} (this turn)`, { name: path, text: before }, { name: path, text: after });
  } catch (error) {
    logError(error);
    void vscode.window.showInformationMessage(
      "That turn's snapshot is no longer kept, so the file opens as it is now.",
    );
    await openFile(place, resolve(place.root, path));
  }
}

export async function openLink(url: string): Promise<void> {
  if (/^https?:\/\//i.test(url)) await vscode.env.openExternal(vscode.Uri.parse(url, true));
}

/** A remote window lists the settings that a repository cannot set only under its Remote tab. */
export async function openSettings(query: string): Promise<void> {
  const command = vscode.env.remoteName ? 'openRemoteSettings' : 'openSettings';
  await vscode.commands.executeCommand(`workbench.action.${command}`, { query });
}
