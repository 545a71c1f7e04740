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
} from '../../session/handoff/commands';
import type { SessionReport } from '../../session/handoff/report';
import { emptySession } from '../../session/session';
import { newEventId } from '../../telemetry/log/append';
import type { FolderChat } from '../chat/folder-chat';
import { pilotOf } from '../chat/place';
import type { Sidebar } from '../chat/sidebar';
import { actions } from '../problems';

export async function restartSession(sidebar: Sidebar): Promise<void> {
  const chat = await sidebar.current();
  await changeSession(sidebar, chat, 'Restarting the session', async (signal) =>
    restart(await writing(sidebar, chat, signal)),
  );
}

export async function writeCheckpoint(sidebar: Sidebar): Promise<void> {
  const chat = await sidebar.current();
  const options = await writing(sidebar, chat, new AbortController().signal);
  await sidebar.reveal();
  showReport(chat, await withProgress(() => checkpoint(options)));
}

export async function bootstrapFromHandoff(sidebar: Sidebar): Promise<void> {
  const chat = await sidebar.current();
  const pilot = pilotOf(chat.place);
  const from = existsSync(join(pilot.folder, HANDOFF_FILE)) ? HANDOFF_FILE : await pickHandoff(chat);
  if (!from) return;
  // The file is read from disk, so edits that are still unsaved would be missed.
  const open = vscode.workspace.textDocuments.find(({ uri }) => uri.fsPath === resolve(pilot.folder, from));
  if (open?.isDirty) await open.save();
  await changeSession(sidebar, chat, 'Reading the handoff', () => bootstrap({ ...pilot, from }));
}

export async function startNewSession(sidebar: Sidebar): Promise<void> {
  const { place, prompts, runs } = await sidebar.current();
  if (runs.state !== 'idle') {
    const choice = 'Stop It and Start Anew';
    if ((await vscode.window.showWarningMessage('The agent is still working.', { modal: true }, choice)) !== choice)
      return;
  }
  const cleared = place.history.cards();
  prompts.cancelAll();
  await runs.stopAll();
  await runs.line.run(newEventId(), async (signal) => {
    await runs.endThread(signal);
    const { constraints } = await place.store.read();
    if (place.uri && vscode.workspace.isTrusted) await newSession(pilotOf(place));
    else await place.store.update(emptySession);
    for (const { id } of cleared) place.history.remove(id);
    if (constraints.length === 0) return;
    place.history.addNotice({
      title: 'Started a new session',
      sections: [{ title: 'Constraints left behind', items: constraints }],
    });
  });
  await sidebar.reveal({ type: 'focus' });
}

/** Waits for the turns before it, and holds back those that follow, so that each gets the right memory. */
async function changeSession(
  sidebar: Sidebar,
  chat: FolderChat,
  doing: string,
  change: (signal: AbortSignal) => Promise<SessionReport>,
): Promise<void> {
  const { place, runs } = chat;
  const waiting =
    runs.state === 'idle' ? null : place.history.addNotice({ title: `${doing} when the agent's turn ends…` });
  const report = runs.line.run(newEventId(), async (signal) => {
    await runs.typedTurnsEnd(signal);
    if (waiting) place.history.remove(waiting);
    if (signal.aborted) return;
    showReport(chat, await withProgress(() => change(signal)));
    await runs.endThread(signal);
  });
  await Promise.all([report, sidebar.reveal()]);
}

async function writing(sidebar: Sidebar, { place }: FolderChat, signal: AbortSignal): Promise<CheckpointOptions> {
  const { transport, timeoutSeconds } = await sidebar.normalizers.current();
  return { ...pilotOf(place), transport, timeoutSeconds, signal };
}

async function pickHandoff({ place }: FolderChat): Promise<string | undefined> {
  const title = `There is no ${HANDOFF_FILE} in this folder. Choose a handoff`;
  return (await vscode.window.showOpenDialog({ title, defaultUri: place.uri, canSelectMany: false }))?.[0]?.fsPath;
}

function withProgress<T>(work: () => Promise<T>): Thenable<T> {
  return vscode.window.withProgress({ location: { viewId: 'promptpilot.chat' } }, work);
}

function showReport({ place }: FolderChat, { title, lines, kept, leftBehind, path }: SessionReport): void {
  const sections = [
    { title: 'Kept', items: kept },
    { title: 'Left behind', items: leftBehind },
  ].filter(({ items }) => items.length > 0);
  const isUsualFile = path === join(pilotOf(place).folder, HANDOFF_FILE);
  place.history.addNotice({ title, lines, sections, actions: isUsualFile ? actions('openHandoff') : [] });
}
