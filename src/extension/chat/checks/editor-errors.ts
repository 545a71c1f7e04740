// The editor's errors in the files of the latest turn, beside those that it reported when that turn began.
import { relative, resolve } from 'node:path';
import * as vscode from 'vscode';
import { type ErrorsByFile, newErrors } from '../../../checks/new-errors';
import { isUnderway } from '../../../turn/turn';
import { pathInside } from '../../../workspace/paths';
import type { EditorFolder } from '../editor-folder';
import type { EditorErrors } from './messages';

/** The result gives null for a turn whose start this window did not see. Call it whenever a turn changes. */
export function errorTracker(editorFolder: EditorFolder): () => EditorErrors | null {
  let start: { id: string; errors: ErrorsByFile } | undefined;
  return () => {
    const turn = editorFolder.history.turns().findLast(({ run, phase }) => run !== null || phase === 'starting');
    if (turn && isUnderway(turn) && start?.id !== turn.id) start = { id: turn.id, errors: errorsNow(editorFolder) };
    if (!turn?.changes || start?.id !== turn.id || isUnderway(turn)) return null;
    const files = turn.changes.files.filter(({ by, path }) => by === 'turn' && !turn.undone?.includes(path));
    return { cardId: turn.id, ...newErrors(files, start.errors, errorsNow(editorFolder)) };
  };
}

/** Most language servers look only at the files that are open, and say nothing of a file without errors. */
function errorsNow({ uri, cwd, root }: EditorFolder): ErrorsByFile {
  // The editor names files through the links in the opened folder's path.
  const pathOf = (file: vscode.Uri): string | null =>
    file.scheme === 'file' ? pathInside(root, resolve(cwd, relative(uri?.fsPath ?? cwd, file.fsPath))) : null;
  const open = vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap(({ input }) => (input instanceof vscode.TabInputText ? [[input.uri, []] as const] : []));
  const byFile: ErrorsByFile = new Map();
  for (const [file, diagnostics] of [...open, ...vscode.languages.getDiagnostics()]) {
    const path = pathOf(file);
    const errors = diagnostics.filter(({ severity }) => severity === vscode.DiagnosticSeverity.Error);
    if (path !== null)
      byFile.set(
        path,
        errors.map(({ range, message }) => ({ line: range.start.line + 1, message })),
      );
  }
  return byFile;
}
