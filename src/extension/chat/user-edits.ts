import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { isRunning } from '../../turn/turn';
import { openTurns } from '../../turn/turn-store';
import { logError } from '../log';
import { type EditorFolder, projectCheckout } from './editor-folder';

type Moved = { readonly files: readonly { oldUri: vscode.Uri; newUri: vscode.Uri }[] };

/** While a turn runs, copies the files around each of the user's saves, so that their lines are never taken for its. */
export function noteUserEdits(editorFolder: EditorFolder): vscode.Disposable {
  const { store } = editorFolder;
  const { workspace } = vscode;
  /** What is left to do once the editor has written these files. */
  const begun = new Map<string, Promise<() => Promise<unknown>>>();

  async function copyBefore(files: readonly vscode.Uri[]): Promise<() => Promise<unknown>> {
    const running = openTurns(store).filter(isRunning);
    const checkout = running.length > 0 ? projectCheckout(editorFolder) : null;
    if (!checkout?.settings.undo) return async () => {};
    const { beforeUsersWrite } = await import('../../turn/watch/around-step');
    const paths = files.map(({ fsPath }) => fsPath);
    const step = randomUUID();
    const rest = await Promise.all(
      running.map(({ sessionId, id }) => beforeUsersWrite({ ...checkout, sessionId, id, step }, paths)),
    );
    return () => Promise.all(rest.map((copyAfter) => copyAfter()));
  }

  function before(event: { waitUntil(work: Thenable<unknown>): void }, files: readonly vscode.Uri[]): void {
    const copying = copyBefore(files);
    begun.set(files.join(), copying);
    event.waitUntil(copying.then(() => {}, logError));
  }

  function after(files: readonly vscode.Uri[]): void {
    begun
      .get(files.join())
      ?.then((copyAfter) => copyAfter())
      .catch(logError);
    begun.delete(files.join());
  }

  const bothNames = ({ files }: Moved): vscode.Uri[] => files.flatMap(({ oldUri, newUri }) => [oldUri, newUri]);
  return vscode.Disposable.from(
    workspace.onWillSaveTextDocument((event) => before(event, [event.document.uri])),
    workspace.onDidSaveTextDocument((document) => after([document.uri])),
    workspace.onWillSaveNotebookDocument((event) => before(event, [event.notebook.uri])),
    workspace.onDidSaveNotebookDocument((notebook) => after([notebook.uri])),
    workspace.onWillCreateFiles((event) => before(event, event.files)),
    workspace.onDidCreateFiles(({ files }) => after(files)),
    workspace.onWillDeleteFiles((event) => before(event, event.files)),
    workspace.onDidDeleteFiles(({ files }) => after(files)),
    workspace.onWillRenameFiles((event) => before(event, bothNames(event))),
    workspace.onDidRenameFiles((event) => after(bothNames(event))),
  );
}
