// Session History for all projects, with the agents' own threads.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { PROFILES } from '../../agents/profiles';
import { makeCurrent } from '../../session/store';
import { readUsage } from '../../session/usage';
import { READING_NOTICE } from '../../telemetry/usage/wording';
import { joined } from '../../text/lists';
import { plural } from '../../text/numbers';
import { timeText } from '../../text/time';
import type { Checkout } from '../../turn/checkout';
import { listEverywhere, type PastSession } from '../../turn/history/everywhere';
import { openPast } from '../../turn/history/open-thread';
import { projectCheckout } from '../chat/editor-folder';
import type { Sidebar } from '../chat/sidebar';
import { asText, searchAsTyped } from './history-search';

interface Item extends vscode.QuickPickItem {
  session: PastSession;
}

export async function showHistoryEverywhere(sidebar: Sidebar, text: string): Promise<void> {
  const here = projectCheckout((await sidebar.current()).editorFolder);
  const session = await pick(here, text);
  if (!session) return;
  const progress = { location: vscode.ProgressLocation.Window, title: 'Opening the session' };
  const { checkout, id } = await vscode.window.withProgress(progress, () => openPast(here, session));
  if (checkout === here) {
    await sidebar.showSession(id);
    return sidebar.reveal({ type: 'focus' });
  }
  await makeCurrent(checkout.store, id);
  await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(checkout.folder), { forceNewWindow: true });
}

function pick(here: Checkout, text: string): Promise<PastSession | null> {
  const picker = vscode.window.createQuickPick<Item>();
  const closed = new AbortController();
  const title = 'Session History: All Projects';
  Object.assign(picker, { title, placeholder: READING_NOTICE, value: text });
  async function read(): Promise<PastSession[]> {
    const onProgress = (done: number): void => {
      picker.title = `${title} (${Math.floor(done * 100)}% read)`;
    };
    const { threads } = await readUsage(here, { onProgress, signal: closed.signal });
    picker.title = title;
    return listEverywhere(here, threads);
  }
  const sessions = read();
  const chosen = searchAsTyped(picker, sessions, (session, wanted, signal) => session.find(wanted, signal), itemFor);
  return new Promise<PastSession | null>((resolve, reject) => {
    void chosen.then(({ session }) => resolve(session));
    sessions.catch(reject);
    picker.onDidHide(() => resolve(null));
    picker.show();
  }).finally(() => {
    closed.abort();
    picker.dispose();
  });
}

function itemFor(session: PastSession): Item {
  const { title, project, agent, turns, updatedAt } = session;
  const owner = agent !== undefined && `${PROFILES[agent].name}’s own thread`;
  return {
    session,
    label: asText(title),
    iconPath: new vscode.ThemeIcon(agent ? 'terminal' : 'comment-discussion'),
    description: joined(asText(basename(project)), owner, plural(turns, 'turn'), timeText(updatedAt)),
  };
}
