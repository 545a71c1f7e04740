// New Session in a Worktree, and what the view offers for such a session.
import { join } from 'node:path';
import * as vscode from 'vscode';
import { titleOf } from '../../session/history';
import { readSession } from '../../session/store';
import { worktreeOf } from '../../session/worktrees';
import { coverWorktrees } from '../../setup/hooks/worktrees';
import { someOf } from '../../text/lists';
import { plural } from '../../text/numbers';
import { discardSession, lossesOf, mergeSession, restoreSession } from '../../turn/worktrees/end';
import { keepSetUpCommand, runSetUp, setUpCommand, startWorktreeSession } from '../../turn/worktrees/start';
import { CAN_BE_RESTORED, lossLines, mergedLines, resolvingPrompt } from '../../turn/worktrees/wording';
import { textOf } from '../../workspace/checkouts';
import { pathInside } from '../../workspace/paths';
import { uncommittedIn } from '../../workspace/worktrees/add';
import { sidesOf } from '../../workspace/worktrees/merge';
import { checkoutOf, type EditorFolder, projectCheckout } from '../chat/editor-folder';
import type { FolderChat } from '../chat/folder-chat';
import type { WorktreeRequest } from '../chat/protocol';
import type { Sidebar } from '../chat/sidebar';
import { logError } from '../log';
import { moveTo } from './sessions';

const ACTIONS = { start: newWorktreeSession, merge, discard, restore, openWindow, setUp, askAgent, resolve };
let isBusy = false;

/** A click while another is being carried out is the second half of a double click. */
export async function handleWorktreeRequest(sidebar: Sidebar, request: WorktreeRequest): Promise<void> {
  if (isBusy) return;
  isBusy = true;
  try {
    await ACTIONS[request.kind](await sidebar.current(), request);
  } finally {
    isBusy = false;
    sidebar.refreshStatus();
  }
  if (request.kind === 'start') await sidebar.reveal({ type: 'focus' });
}

async function newWorktreeSession(chat: FolderChat): Promise<void> {
  const { editorFolder } = chat;
  const { history } = editorFolder;
  const checkout = checkoutOf(editorFolder, editorFolder.opened);
  const withChanges = await wantsChanges(await uncommittedIn(checkout.folder, checkout.env).catch(() => []));
  if (withChanges === undefined) return;
  const command = setUpCommand(checkout.store);
  const starting = startWorktreeSession(checkout, { withChanges, earlierId: history.sessionId });
  const sessionId = starting.then(async ({ worktree }) => {
    await coverWorktrees(checkout.folder, checkout.env);
    return worktree.sessionId;
  });
  await withProgress(() => moveTo(chat, sessionId));
  const { worktree, warnings } = await starting;
  for (const title of warnings) history.addNotice({ tone: 'warning', title });
  if (command) runSetUpIn(chat, worktree.sessionId, command);
}

async function wantsChanges(uncommitted: string[]): Promise<boolean | undefined> {
  if (uncommitted.length === 0) return false;
  const question = `Bring your uncommitted changes to ${plural(uncommitted.length, 'file')} into the worktree?`;
  const detail = `${someOf(uncommitted, 5)}\n\nThey are copied, and stay here too.`;
  const choice = await vscode.window.showInformationMessage(
    question,
    { modal: true, detail },
    'Copy Them',
    'Start from HEAD',
  );
  return choice && choice === 'Copy Them';
}

async function setUp(chat: FolderChat): Promise<void> {
  const { store, history } = chat.editorFolder;
  const command = await vscode.window.showInputBox({
    title: 'Set-up Command',
    prompt: 'It runs now, and in each new worktree of this project. Leave it empty for none.',
    placeHolder: 'npm ci',
    value: setUpCommand(store),
  });
  if (command === undefined) return;
  await keepSetUpCommand(store, command);
  if (command.trim()) runSetUpIn(chat, history.sessionId, command);
}

/** A prompt that is sent meanwhile waits for it. */
function runSetUpIn({ editorFolder, dispatcher }: FolderChat, sessionId: string, command: string): void {
  const checkout = checkoutOf(editorFolder, editorFolder.workFolderOf(sessionId));
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: 'Setting up the worktree',
    cancellable: true,
  };
  async function run(closing: AbortSignal): Promise<void> {
    const failure = await vscode.window.withProgress(options, (_, cancelling) => {
      const cancelled = new AbortController();
      cancelling.onCancellationRequested(() => cancelled.abort());
      return runSetUp(command, checkout, AbortSignal.any([closing, cancelled.signal]));
    });
    const notice = failure
      ? ({ tone: 'warning', title: 'The worktree is not set up' } as const)
      : { title: 'The worktree is set up' };
    editorFolder.history.addNotice({ ...notice, sessionId, lines: [failure ?? command] });
  }
  dispatcher.betweenTurns(run).catch(logError);
}

async function merge(chat: FolderChat): Promise<void> {
  const { editorFolder, dispatcher } = chat;
  const { sessionId } = dispatcher;
  if (!isOpen(editorFolder) || !(await completesMergeEditor(editorFolder.root))) return;
  refuseUnlessAtRest(chat);
  const result = await withProgress(async () => {
    await dispatcher.closeIfDone();
    return mergeSession(projectCheckout(editorFolder), sessionId);
  });
  if (result.status === 'merged') {
    editorFolder.history.addNotice({ sessionId, title: 'Merged', lines: mergedLines(result) });
  } else {
    const left = `Nothing was merged, because ${plural(result.conflicts.length, 'file')} still ${result.conflicts.length === 1 ? 'has' : 'have'} conflicts.`;
    if (result.isRepeated) void vscode.window.showWarningMessage(left);
  }
}

async function discard(chat: FolderChat): Promise<void> {
  const { editorFolder, dispatcher } = chat;
  const { sessionId } = dispatcher;
  if (!isOpen(editorFolder)) return;
  refuseUnlessAtRest(chat);
  const checkout = projectCheckout(editorFolder);
  const question = `Discard the worktree of “${titleOf(readSession(checkout.store, sessionId))}”?`;
  const detail = [...lossLines(await lossesOf(checkout, sessionId)), '', CAN_BE_RESTORED].join('\n');
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Discard'))) return;
  await dispatcher.closeIfDone();
  const losses = await withProgress(() => discardSession(checkout, sessionId));
  editorFolder.history.addNotice({ sessionId, title: 'Discarded the worktree', lines: lossLines(losses) });
}

async function restore({ editorFolder, dispatcher }: FolderChat): Promise<void> {
  if (isOpen(editorFolder)) return;
  await withProgress(() => restoreSession(projectCheckout(editorFolder), dispatcher.sessionId));
  editorFolder.history.addNotice({ title: 'Restored the worktree' });
}

async function openWindow({ editorFolder }: FolderChat): Promise<void> {
  const folder = vscode.Uri.file(editorFolder.cwd);
  await vscode.commands.executeCommand('vscode.openFolder', folder, { forceNewWindow: true });
}

async function askAgent({ editorFolder, prompts, dispatcher }: FolderChat): Promise<void> {
  const { store, root, cwd } = editorFolder;
  const paths = worktreeOf(store, dispatcher.sessionId)?.conflict?.paths;
  if (!paths || dispatcher.state !== 'idle') return;
  const prompt = resolvingPrompt(paths.map((path) => pathInside(cwd, join(root, path)) ?? join(root, path)));
  await prompts.sendFor(dispatcher.sessionId, { prompt }, 'You asked the agent to resolve the conflicts.');
}

async function resolve({ editorFolder }: FolderChat, { path = '' }: WorktreeRequest): Promise<void> {
  const { folder, env } = checkoutOf(editorFolder);
  const { file } = vscode.Uri;
  const output = file(join(folder, path));
  const hasMarkers = /^<{7}/m.test(textOf(join(folder, path)) ?? '');
  const sides = hasMarkers && (await sidesOf(folder, path, env));
  if (!sides) return vscode.commands.executeCommand('vscode.open', output);
  // The editor has this command only under its internal name, which its own Git extension uses too.
  await vscode.commands.executeCommand('_open.mergeEditor', {
    base: file(sides.base),
    input1: { uri: file(sides.session), title: 'This session' },
    input2: { uri: file(sides.origin), title: 'Your checkout' },
    output,
  });
}

function isOpen({ store, history }: EditorFolder): boolean {
  return worktreeOf(store, history.sessionId)?.state === 'open';
}

function refuseUnlessAtRest({ editorFolder: { root }, dispatcher }: FolderChat): void {
  if (dispatcher.state !== 'idle') throw new Error('An agent is at work in that worktree. Stop it, or wait for it.');
  // The merge editor takes the markers out of a file while its conflicts are still open.
  const tabs = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
  const merging = tabs.map((tab) => mergedIn(tab, root)).find(Boolean);
  if (merging) throw new Error(`Save and close the merge of ${merging} first.`);
  const dirty = vscode.workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && uri.scheme === 'file');
  const unsaved = dirty.map(({ uri }) => pathInside(root, uri.fsPath)).find(Boolean);
  if (unsaved) throw new Error(`Save ${unsaved} first.`);
}

/** Saves and closes the merge editor in front, which asks first if it has conflicts left. False if the user says no. */
async function completesMergeEditor(root: string): Promise<boolean> {
  if (!mergedIn(vscode.window.tabGroups.activeTabGroup.activeTab, root)) return true;
  return (await vscode.commands.executeCommand<{ successful: boolean }>('mergeEditor.acceptMerge')).successful;
}

function mergedIn(tab: vscode.Tab | undefined, root: string): string | null {
  const result = (tab?.input as { result?: vscode.Uri } | undefined)?.result;
  return result ? pathInside(root, result.fsPath) : null;
}

function withProgress<T>(work: () => Promise<T>): Thenable<T> {
  return vscode.window.withProgress({ location: { viewId: 'promptpilot.chat' } }, work);
}
