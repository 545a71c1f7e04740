import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as vscode from 'vscode';
import {
  bootstrap,
  type CheckpointOptions,
  checkpoint,
  HANDOFF_FILE,
  newSession,
  restart,
  type SessionOptions,
  startAfter,
} from '../../session/handoff/commands';
import type { SessionReport } from '../../session/handoff/report';
import { exchangeReader } from '../../turn/exchange';
import { THIS_PROCESS } from '../../workspace/owner';
import { checkoutOf, type EditorFolder, mayRun } from '../chat/editor-folder';
import type { FolderChat } from '../chat/folder-chat';
import type { Sidebar } from '../chat/sidebar';
import { actions } from '../problems';

/** Waits for the turns before it, and holds back those that follow, so that each gets the right memory. */
export async function restartSession(sidebar: Sidebar): Promise<void> {
  const { editorFolder, dispatcher } = await sidebar.current();
  const { sessionId } = dispatcher;
  const options = optionsFor(editorFolder);
  const title = "Restarting the session when the agent's turn ends…";
  const waiting =
    dispatcher.state === 'idle' ? null : editorFolder.history.addNotice({ title, restartOwner: THIS_PROCESS });
  const restarting = dispatcher.betweenTurns(async (signal) => {
    try {
      if (signal.aborted) return;
      const report = await withProgress(async () => restart(await writing(sidebar, options, signal)));
      // Closing the terminal moves the focus, so it comes before the card that invites the next prompt.
      await dispatcher.endThread().finally(() => showReport(editorFolder, report));
    } finally {
      if (waiting) await editorFolder.history.remove(waiting, sessionId);
    }
  });
  await Promise.all([restarting, sidebar.reveal()]);
}

export async function writeCheckpoint(sidebar: Sidebar): Promise<void> {
  const { editorFolder } = await sidebar.current();
  const options = await writing(sidebar, optionsFor(editorFolder), new AbortController().signal);
  await sidebar.reveal();
  showReport(editorFolder, await withProgress(() => checkpoint(options)));
}

export async function bootstrapFromHandoff(sidebar: Sidebar): Promise<void> {
  const chat = await sidebar.current();
  const options = optionsFor(chat.editorFolder);
  const from = existsSync(join(options.folder, HANDOFF_FILE)) ? HANDOFF_FILE : await pickHandoff(chat.editorFolder);
  if (!from) return;
  // The file is read from disk, so edits that are still unsaved would be missed.
  const path = resolve(chat.editorFolder.workUri?.fsPath ?? '', from);
  const open = vscode.workspace.textDocuments.find(({ uri }) => uri.fsPath === path);
  if (open?.isDirty) await open.save();
  const report = bootstrap({ ...options, from });
  const sessionId = report.then(({ sessionId }) => sessionId);
  await withProgress(() => moveTo(chat, sessionId));
  showReport(chat.editorFolder, await report);
  await sidebar.reveal();
}

export async function startNewSession(sidebar: Sidebar): Promise<void> {
  const chat = await sidebar.current();
  const { editorFolder } = chat;
  const sessionId = mayRun(editorFolder)
    ? newSession(optionsFor(editorFolder)).then(({ sessionId }) => sessionId)
    : startAfter(editorFolder.store, editorFolder.history.sessionId).then(({ id }) => id);
  await moveTo(chat, sessionId);
  await sidebar.reveal({ type: 'focus' });
}

/** An agent that is at work finishes in its own session. An idle one is closed. */
export async function moveTo({ editorFolder, dispatcher }: FolderChat, sessionId: Promise<string>): Promise<void> {
  await editorFolder.moveTo(sessionId);
  if (dispatcher.state === 'idle') await dispatcher.closeIfDone();
}

function optionsFor(editorFolder: EditorFolder): SessionOptions {
  const { sessionId } = editorFolder.history;
  return {
    ...checkoutOf(editorFolder),
    folder: editorFolder.cwd,
    sessionId,
    readExchange: exchangeReader(editorFolder.store, sessionId),
  };
}

async function writing(sidebar: Sidebar, options: SessionOptions, signal: AbortSignal): Promise<CheckpointOptions> {
  const { transport, timeoutSeconds } = await sidebar.normalizers.current();
  return { ...options, transport, timeoutSeconds, signal };
}

async function pickHandoff({ uri }: EditorFolder): Promise<string | undefined> {
  const title = `There is no ${HANDOFF_FILE} in this folder. Choose a handoff`;
  return (await vscode.window.showOpenDialog({ title, defaultUri: uri, canSelectMany: false }))?.[0]?.fsPath;
}

function withProgress<T>(work: () => Promise<T>): Thenable<T> {
  return vscode.window.withProgress({ location: { viewId: 'promptpilot.chat' } }, work);
}

function showReport(
  { history, cwd }: EditorFolder,
  { sessionId, title, lines, kept, leftBehind, path }: SessionReport,
): void {
  const sections = [
    { title: 'Kept', items: kept },
    { title: 'Left behind', items: leftBehind },
  ].filter(({ items }) => items.length > 0);
  const isUsualFile = path === join(cwd, HANDOFF_FILE);
  history.addNotice({ sessionId, title, lines, sections, actions: isUsualFile ? actions('openHandoff') : [] });
}
