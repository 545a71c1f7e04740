// Session History: search, reopen, rename and delete.
import * as vscode from 'vscode';
import { deleteSession, listSessions, renameSession, type SessionSummary } from '../../session/history';
import { openCurrent } from '../../session/store';
import { worktreeOf } from '../../session/worktrees';
import { joined } from '../../text/lists';
import { plural } from '../../text/numbers';
import { timeText } from '../../text/time';
import { findInSession } from '../../turn/history/search';
import { isRunning, type Turn } from '../../turn/turn';
import { openTurns } from '../../turn/turn-store';
import { dropUnusedCopies } from '../../undo/expire';
import type { FolderChat } from '../chat/folder-chat';
import type { Sidebar } from '../chat/sidebar';
import { asText, searchAsTyped } from './history-search';

interface Item extends vscode.QuickPickItem {
  session: SessionSummary;
}

const RENAME = { iconPath: new vscode.ThemeIcon('edit'), tooltip: 'Rename' };
const DELETE = { iconPath: new vscode.ThemeIcon('trash'), tooltip: 'Delete' };
const ALL_PROJECTS = { iconPath: new vscode.ThemeIcon('globe'), tooltip: 'All Projects' };

export async function showHistory(sidebar: Sidebar): Promise<void> {
  const chat = await sidebar.current();
  const choice = await pick(chat);
  if (!choice) return;
  if ('searchEverywhereFor' in choice) {
    return (await import('./history-everywhere')).showHistoryEverywhere(sidebar, choice.searchEverywhereFor);
  }
  const { session, button } = choice;
  if (!button) {
    await sidebar.showSession(session.id);
    return sidebar.reveal({ type: 'focus' });
  }
  await (button === RENAME ? rename(chat, session) : remove(chat, session));
  await showHistory(sidebar);
}

type Choice = { session: SessionSummary; button?: vscode.QuickInputButton } | { searchEverywhereFor: string };

async function pick({ editorFolder: { store, history } }: FolderChat): Promise<Choice | null> {
  const running = openTurns(store).filter(isRunning);
  const sessions = (await listSessions(store)).filter(({ id, isBlank }) => !isBlank || id === history.sessionId);
  const picker = vscode.window.createQuickPick<Item>();
  picker.title = 'Session History';
  picker.placeholder = 'Search prompts, replies and changed files';
  picker.buttons = [ALL_PROJECTS];
  const chosen = searchAsTyped(
    picker,
    sessions,
    (session, text, signal) => findInSession(store, session, text, signal),
    (session) => itemFor(session, running, history.sessionId),
  );
  return new Promise<Choice | null>((resolve) => {
    void chosen.then(resolve);
    picker.onDidTriggerButton(() => resolve({ searchEverywhereFor: picker.value }));
    picker.onDidTriggerItemButton(({ item, button }) => resolve({ session: item.session, button }));
    picker.onDidHide(() => resolve(null));
    picker.show();
  }).finally(() => picker.dispose());
}

function itemFor(session: SessionSummary, running: Turn[], shownId: string): Item {
  const phases = running.filter(({ sessionId }) => sessionId === session.id).map(({ phase }) => phase);
  const state = phases.includes('waiting') ? 'waiting for you' : phases.length > 0 && 'running';
  const icon = state === 'running' ? 'loading~spin' : state ? 'bell-dot' : 'comment-discussion';
  return {
    session,
    label: asText(session.title),
    iconPath: new vscode.ThemeIcon(icon),
    description: joined(
      state,
      session.id === shownId && 'open here',
      session.worktree && (session.worktree.state === 'open' ? 'in a worktree' : session.worktree.state),
      plural(session.turns, 'turn'),
      timeText(session.updatedAt),
      session.verdict && asText(session.verdict),
    ),
    buttons: [RENAME, DELETE],
  };
}

async function rename({ editorFolder }: FolderChat, { id, title }: SessionSummary): Promise<void> {
  const value = await vscode.window.showInputBox({ title: 'Rename Session', value: title });
  if (value?.trim()) await renameSession(editorFolder.store, id, value);
}

async function remove({ editorFolder, dispatchers }: FolderChat, { id, title }: SessionSummary): Promise<void> {
  const { store, history } = editorFolder;
  if (openTurns(store).some((turn) => turn.sessionId === id && isRunning(turn))) {
    return void (await vscode.window.showWarningMessage('An agent is at work in that session. Stop it first.', {
      modal: true,
    }));
  }
  if (worktreeOf(store, id)?.state === 'open') {
    return void (await vscode.window.showWarningMessage('That session has a worktree. Merge or discard it first.', {
      modal: true,
    }));
  }
  const detail = 'Its cards, memory and constraints go for good. Your files are not touched.';
  if (!(await vscode.window.showWarningMessage(`Delete “${title}”?`, { modal: true, detail }, 'Delete'))) return;
  await dispatchers.get(id)?.close();
  await deleteSession(store, id);
  if (history.sessionId === id) await editorFolder.moveTo(openCurrent(store));
  await dropUnusedCopies(store);
}
