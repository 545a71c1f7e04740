import { relative, resolve } from 'node:path';
import * as vscode from 'vscode';
import { unique } from '../../text/lists';
import { isRunning } from '../../turn/turn';
import { openRefs, updateTurn } from '../../turn/turn-store';
import { pathInside } from '../../workspace/paths';
import { logError } from '../log';
import type { EditorFolder } from './editor-folder';

/** Notes, on each running turn of the project, the files that the user saves, creates, renames or deletes. */
export function noteUserEdits({ uri, cwd, root, store }: EditorFolder): vscode.Disposable {
  const { workspace } = vscode;

  function note(...files: vscode.Uri[]): void {
    // The editor names files through the links in the opened folder's path.
    const real = ({ fsPath }: vscode.Uri): string => resolve(cwd, relative(uri?.fsPath ?? cwd, fsPath));
    const paths = files.flatMap((file) => pathInside(root, real(file)) ?? []);
    for (const ref of paths.length > 0 ? openRefs(store) : []) {
      updateTurn(store, ref, (turn) =>
        turn.run && isRunning(turn)
          ? { run: { ...turn.run, savedByUser: unique([...turn.run.savedByUser, ...paths]) } }
          : null,
      ).catch(logError);
    }
  }

  return vscode.Disposable.from(
    workspace.onDidSaveTextDocument((document) => note(document.uri)),
    workspace.onDidSaveNotebookDocument((document) => note(document.uri)),
    workspace.onDidCreateFiles(({ files }) => note(...files)),
    workspace.onDidDeleteFiles(({ files }) => note(...files)),
    workspace.onDidRenameFiles(({ files }) => note(...files.flatMap(({ oldUri, newUri }) => [oldUri, newUri]))),
  );
}
