// The Review view: the session's changed files, each with a box to mark it as seen.
import { posix } from 'node:path';
import * as vscode from 'vscode';
import { NO_CHANGES, type ReviewFile, type SessionChanges, sessionChanges } from '../../review/changes';
import { markSeen, readReview, seenAmong } from '../../review/record';
import { joined } from '../../text/lists';
import { checkoutOf, type EditorFolder } from '../chat/editor-folder';
import { logError } from '../log';
import { closeFiles, pathOf, showFile, uriOf } from './diff';

export interface FileList extends vscode.Disposable {
  refresh(): Promise<SessionChanges>;
}

/** It lives while a review is open. `onStale` is called when a listed file or the latest commit changes. */
export function fileList(shownFolder: () => Promise<EditorFolder>, onStale: () => void): FileList {
  const changed = new vscode.EventEmitter<void>();
  let shown: { folder: EditorFolder; sessionId: string; files: ReviewFile[]; seen: Set<string> } | undefined;
  let watcher: (vscode.Disposable & { root: string }) | undefined;
  let requests = 0;

  const fileAt = (uri: vscode.Uri): ReviewFile | undefined => {
    const path = shown && pathOf(shown.folder, uri);
    return shown?.files.find((file) => file.path === path);
  };

  function getTreeItem({ path, before, now, isMixed }: ReviewFile): vscode.TreeItem {
    const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
    const parent = posix.dirname(path);
    return {
      id: path,
      resourceUri: shown && uriOf(shown.folder, path),
      description: joined(
        parent !== '.' && parent,
        !before && 'added',
        !now && 'deleted',
        isMixed && 'with other edits',
      ),
      checkboxState: { state: shown?.seen.has(path) ? Checked : Unchecked, tooltip: 'Seen' },
    };
  }

  const view = vscode.window.createTreeView<ReviewFile>('promptpilot.review', {
    treeDataProvider: { getTreeItem, getChildren: () => shown?.files ?? [], onDidChangeTreeData: changed.event },
  });

  function showSeen(): void {
    if (!shown) return;
    shown.seen = seenAmong(readReview(shown.folder.store, shown.sessionId), shown.files);
    view.description = shown.files.length > 0 ? `${shown.seen.size} of ${shown.files.length} seen` : '';
  }

  function watch(folder: EditorFolder): void {
    if (watcher?.root === folder.root) return;
    watcher?.dispose();
    const files = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(folder.workUri ?? folder.root, '**'),
    );
    const onEvent = (uri: vscode.Uri): unknown => (fileAt(uri) || uri.path.endsWith('/logs/HEAD')) && onStale();
    for (const on of [files.onDidChange, files.onDidCreate, files.onDidDelete]) on(onEvent);
    watcher = { root: folder.root, dispose: () => files.dispose() };
  }

  async function refresh(): Promise<SessionChanges> {
    const request = ++requests;
    const folder = await shownFolder();
    const { sessionId } = folder.history;
    const changes = await sessionChanges(checkoutOf(folder), sessionId);
    if (request !== requests) return changes;
    // The diff would pass for that of the session or the checkout which is shown now.
    if (shown && (shown.sessionId !== sessionId || watcher?.root !== folder.root)) closeFiles().catch(logError);
    shown = { folder, sessionId, files: changes.files, seen: new Set() };
    view.message = [...(changes.files.length === 0 ? [NO_CHANGES] : []), ...changes.notes].join(' ');
    showSeen();
    changed.fire();
    watch(folder);
    return changes;
  }

  const listeners = [
    view.onDidChangeSelection(({ selection: [file] }) => file && shown && showFile(shown.folder, file).catch(logError)),
    view.onDidChangeCheckboxState(async ({ items }) => {
      for (const [file, state] of items) {
        const isSeen = state === vscode.TreeItemCheckboxState.Checked;
        if (shown) await markSeen(shown.folder.store, shown.sessionId, file, isSeen).catch(logError);
      }
      showSeen();
    }),
  ];
  function dispose(): void {
    requests++;
    vscode.Disposable.from(...listeners, view, ...(watcher ? [watcher] : [])).dispose();
  }
  return { refresh, dispose };
}
