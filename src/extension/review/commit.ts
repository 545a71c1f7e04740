// Commit: stages the session's changes and fills Source Control's box.
import * as vscode from 'vscode';
import { NO_CHANGES, sessionChanges } from '../../review/changes';
import { draftMessage, stageChanges } from '../../review/commit';
import { plural } from '../../text/numbers';
import { checkoutOf, type EditorFolder } from '../chat/editor-folder';
import type { Sidebar } from '../chat/sidebar';
import { uriOf } from './diff';
import { withCancel } from './progress';

/** The part of the built-in Git extension's API that is used. */
interface Repository {
  inputBox: { value: string };
  status(): Promise<void>;
}
interface GitExtension {
  enabled: boolean;
  getAPI(version: 1): { openRepository(root: vscode.Uri): Promise<Repository | null> };
}

/** A message of ours that the user has not touched may be replaced. */
let lastDraft = '';

export async function commit(sidebar: Sidebar, folder: EditorFolder): Promise<void> {
  const [checkout, { sessionId }, root] = [checkoutOf(folder), folder.history, uriOf(folder, '')];
  const changes = await sessionChanges(checkout, sessionId);
  if (changes.files.length === 0)
    return void vscode.window.showInformationMessage([NO_CHANGES, ...changes.notes].join(' '));
  const { files, warnings } = await stageChanges(checkout, changes);
  const title = files.length > 0 ? `Staged ${plural(files.length, 'file')} for you to commit` : 'Nothing was staged';
  const lines = [...warnings];
  let isInBox = false;

  if (files.length > 0) {
    const draft = await withCancel('Drafting the commit message', async (signal) =>
      draftMessage(checkout, { ...changes, files }, await sidebar.normalizers.current(), signal),
    );
    const repository = await repositoryAt(root);
    isInBox = repository !== null && ['', lastDraft].includes(repository.inputBox.value.trim());
    if (draft?.failure) lines.push(`The message is made from your prompts. ${draft.failure}`);
    if (draft && repository && isInBox) {
      lastDraft = draft.message;
      repository.inputBox.value = draft.message;
    } else if (draft) {
      const why = repository ? 'Your own message was left in Source Control.' : 'Source Control is not available.';
      lines.push(`${why} The draft:`, ...draft.message.split('\n').filter(Boolean));
    }
    if (draft?.receipt) lines.push(draft.receipt);
    await repository?.status();
  }

  folder.history.addNotice({ sessionId, tone: warnings.length > 0 ? 'warning' : 'info', title, lines });
  if (!isInBox) return sidebar.reveal();
  await vscode.commands.executeCommand('workbench.view.scm');
  // Source Control has taken the place of the chat, where the notice is.
  if (warnings.length > 0) void vscode.window.showWarningMessage(warnings.join(' ').replaceAll('](', ']\u2060('));
}

async function repositoryAt(root: vscode.Uri): Promise<Repository | null> {
  const git = await vscode.extensions.getExtension<GitExtension>('vscode.git')?.activate();
  return git?.enabled ? git.getAPI(1).openRepository(root) : null;
}
