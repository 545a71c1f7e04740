import * as vscode from 'vscode';

/** Reports each file that the user saves, creates, renames or deletes in the editor. */
export function onUserEdit(listener: (file: vscode.Uri) => void): vscode.Disposable {
  const { workspace } = vscode;
  const each = (files: readonly vscode.Uri[]): void => files.forEach(listener);
  return vscode.Disposable.from(
    workspace.onDidSaveTextDocument(({ uri }) => listener(uri)),
    workspace.onDidSaveNotebookDocument(({ uri }) => listener(uri)),
    workspace.onDidCreateFiles(({ files }) => each(files)),
    workspace.onDidDeleteFiles(({ files }) => each(files)),
    workspace.onDidRenameFiles(({ files }) => each(files.flatMap(({ oldUri, newUri }) => [oldUri, newUri]))),
  );
}
