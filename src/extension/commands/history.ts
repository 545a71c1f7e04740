// Session History: search, reopen, rename and delete.
import * as vscode from 'vscode';
import { deleteSession, listSessions, renameSession, type SessionSummary } from '../../session/history';
import { openCurrent } from '../../session/store';
import { worktreeOf } from '../../session/worktrees';
import { oneLine } from '../../text/clip';
import { joined } from '../../text/lists';
import { plural } from '../../text/numbers';
import { timeText } from '../../text/time';
import { isRunning, type Turn } from '../../turn/turn';
import { openTurns } from '../../turn/turn-store';
import { dropUnusedCopies } from '../../undo/expire';
import type { FolderChat } from '../chat/folder-chat';
import type { Sidebar } from '../chat/sidebar';

interface Item extends vscode.QuickPickItem {
  session: SessionSummary;
}

const RENAME = { iconPath: new vscode.ThemeIcon('edit'), tooltip: 'Rename' };
const DELETE = { iconPath: new vscode.ThemeIcon('trash'), tooltip: 'Delete' };
const DETAIL_LENGTH = 200;

export async function showHistory(sidebar: Sidebar): Promise<void> {
  const chat = await sidebar.current();
  const choice = await pick(chat);
  if (!choice) return;
  const { session, button } = choice;
  if (!button) {
    await sidebar.showSession(session.id);
    return sidebar.reveal({ type: 'focus' });
  }
  await (button === RENAME ? rename(chat, session) : remove(chat, session));
  await showHistory(sidebar);
}

function pick({
  editorFolder: { store, history },
}: FolderChat): Promise<{ session: SessionSummary; button?: vscode.QuickInputButton } | null> {
  const running = openTurns(store).filter(isRunning);
  const sessions = listSessions(store).filter(({ id, isBlank }) => !isBlank || id === history.sessionId);
  const picker = vscode.window.createQuickPick<Item>();
  picker.title = 'Session History';
  picker.placeholder = 'Search titles and turns';
  function search(text: string): void {
    const wanted = text.trim().toLowerCase();
    const has = (each: string): boolean => each.toLowerCase().includes(wanted);
    picker.items = sessions.flatMap((session) => {
      const found = has(session.title) ? null : session.lines.findLast(has);
      return found === undefined ? [] : itemFor(session, found, running, history.sessionId);
    });
  }
  search('');
  return new Promise<Awaited<ReturnType<typeof pick>>>((resolve) => {
    picker.onDidChangeValue(search);
    picker.onDidAccept(() => picker.selectedItems[0] && resolve(picker.selectedItems[0]));
    picker.onDidTriggerItemButton(({ item, button }) => resolve({ session: item.session, button }));
    picker.onDidHide(() => resolve(null));
    picker.show();
  }).finally(() => picker.dispose());
}

function itemFor(session: SessionSummary, found: string | null, running: Turn[], shownId: string): Item {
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
    detail: found === null ? undefined : asText(oneLine(found, DETAIL_LENGTH)),
    buttons: [RENAME, DELETE],
    alwaysShow: true,
  };
}

/** The editor would draw "$(name)" as an icon. */
function asText(text: string): string {
  return text.replaceAll('$(', '\\$(');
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
