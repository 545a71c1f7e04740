// The chat view, and which folder's chat it shows.
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { findAgents } from '../../agents/installed';
import { titleOf } from '../../session/history';
import { makeCurrent, readSession } from '../../session/store';
import { worktreeOf } from '../../session/worktrees';
import { HOUR_MS } from '../../text/time';
import type { Turn } from '../../turn/turn';
import { log, logError } from '../log';
import { editorNormalizers, type Normalizers } from '../normalizers';
import { problemOf } from '../problems';
import { agentStatusBar } from '../status-bar';
import { webviewPage } from '../webview-page';
import { type Attention, attention } from './attention';
import { showSelection } from './box/box';
import { loadDraft, saveDraft } from './box/draft';
import type { Draft } from './cards';
import { type FolderChat, openFolderChat } from './folder-chat';
import { type HostMessage, ViewMessage } from './protocol';
import { statusOf } from './status';

const CHOSEN_FOLDER = 'folder';
const LOOK_FOR_AGENT_MS = 3000;

export class Sidebar {
  readonly normalizers: Normalizers;
  private readonly changed = new vscode.EventEmitter<void>();
  /** The session that is shown has changed, or another is shown. */
  readonly onDidChange = this.changed.event;
  private readonly chats = new Map<string, Promise<FolderChat>>();
  private readonly statusBar = agentStatusBar();
  private readonly attention: Attention = attention(() => this.view);
  private view: vscode.WebviewView | undefined;
  private isReady = false;
  /** What must reach the view when it has loaded. State is not kept here, because it is sent whole then. */
  private undelivered: HostMessage[] = [];
  private statusRequests = 0;
  private cacheTimer: NodeJS.Timeout | undefined;

  constructor(readonly context: vscode.ExtensionContext) {
    this.normalizers = editorNormalizers(context.secrets);
    context.subscriptions.push(this.statusBar);
  }

  resolve(view: vscode.WebviewView, handle: (message: ViewMessage) => Promise<unknown>): void {
    this.view = view;
    webviewPage(view.webview, this.context.extensionUri, 'chat');
    view.webview.onDidReceiveMessage((received: unknown) => {
      const parsed = ViewMessage.safeParse(received);
      if (parsed.success) void this.reporting(() => handle(parsed.data));
      else log.error(`The view sent a message that is not understood: ${parsed.error.message}`);
    });
    view.onDidChangeVisibility(() => {
      if (view.visible) this.refreshStatus();
    });
    view.onDidDispose(() => {
      this.view = undefined;
      this.isReady = false;
    });
  }

  async onReady(): Promise<void> {
    this.isReady = true;
    await this.showChat();
    for (const message of this.undelivered.splice(0)) this.post(message);
  }

  /** The chat of the chosen folder, else the first one's. */
  current(): Promise<FolderChat> {
    const folder = this.currentFolder();
    const path = folder?.fsPath ?? '';
    const whenShown =
      <T>(act: (value: T) => void) =>
      (value: T): void => {
        if (path === (this.currentFolder()?.fsPath ?? '')) act(value);
      };
    const chat =
      this.chats.get(path) ??
      openFolderChat(this.context, folder, this.normalizers, {
        onCards: whenShown((message) => this.post(message)),
        onSession: whenShown<void>(() => this.refreshStatus()),
        onSwitch: whenShown<void>(() => this.showCards().catch(logError)),
        onReplaced: () => this.reopen(path).catch(logError),
        onAgentState: () => this.showAgentState().catch(logError),
        onNews: (turn) => void this.announce(path, turn).catch(logError),
      });
    this.chats.set(path, chat);
    return chat;
  }

  async chooseFolder(path: string): Promise<void> {
    await this.context.workspaceState.update(CHOSEN_FOLDER, path);
    await this.showChat();
  }

  /** A session with a worktree is current only there. */
  async showSession(id: string): Promise<void> {
    const { store, history, moveTo } = (await this.current()).editorFolder;
    if (id === history.sessionId) return;
    const isShared = (worktreeOf(store, id)?.state ?? 'merged') === 'merged';
    await moveTo(isShared ? makeCurrent(store, id).then(() => id) : Promise.resolve(id));
  }

  async saveDraft(draft: Draft): Promise<void> {
    await saveDraft(this.context.workspaceState, (await this.current()).editorFolder, draft);
  }

  async showChat(): Promise<void> {
    const { editorFolder } = await this.current();
    this.post({
      type: 'draft',
      draft: loadDraft(this.context.workspaceState, editorFolder),
      folder: editorFolder.opened.cwd,
    });
    await Promise.all([this.showCards(), showSelection(this)]);
    // Ready by the time that a prompt has been typed.
    void editorFolder.files.index();
  }

  async showCards(): Promise<void> {
    const { history } = (await this.current()).editorFolder;
    history.installed = (await findAgents(process.env)).map(({ id }) => id);
    this.post({ type: 'chat', cards: history.cards(), hasEarlier: history.hasEarlier });
    this.refreshStatus();
  }

  refreshStatus(): void {
    this.changed.fire();
    this.postStatus(++this.statusRequests).catch(logError);
  }

  post(message: HostMessage): void {
    if (this.isReady) void this.view?.webview.postMessage(message);
  }

  /** Opens the view, and gives it the message once it can take one. */
  async reveal(message?: HostMessage): Promise<void> {
    if (message || !this.view) await vscode.commands.executeCommand('promptpilot.chat.focus');
    else this.view.show(true);
    if (message && this.isReady) this.post(message);
    else if (message) this.undelivered.push(message);
  }

  /** Whatever the user asked for either happens or leaves a card that says why not. */
  async reporting(work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      logError(error);
      const { message, actions } = problemOf(error);
      (await this.current()).editorFolder.history.addNotice({ tone: 'error', title: message, actions });
      await this.reveal();
    }
  }

  /** Agents keep running in their terminals, and are found again after the reload. */
  async close(): Promise<void> {
    const chats = await Promise.all(this.chats.values());
    for (const chat of chats) chat.dispose();
    // Waits for the writes that are under way.
    await Promise.all(chats.map(({ editorFolder }) => editorFolder.store.locked(async () => {})));
  }

  private async reopen(path: string): Promise<void> {
    const chat = this.chats.get(path);
    this.chats.delete(path);
    (await chat)?.dispose();
    await this.showChat();
  }

  private async announce(path: string, turn: Turn): Promise<void> {
    const editorFolder = (await this.chats.get(path))?.editorFolder;
    if (!editorFolder) return;
    const isInFolder = (): boolean => path === (this.currentFolder()?.fsPath ?? '');
    const isShown = isInFolder() && turn.sessionId === editorFolder.history.sessionId;
    this.attention.onNews(turn, {
      hiddenTitle: isShown ? null : titleOf(readSession(editorFolder.store, turn.sessionId)),
      show: async () => {
        if (!isInFolder()) await this.chooseFolder(path);
        await this.showSession(turn.sessionId);
        await this.reveal({ type: 'focus' });
      },
    });
  }

  private currentFolder(): vscode.Uri | undefined {
    const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri);
    return folders.find(({ fsPath }) => fsPath === this.context.workspaceState.get(CHOSEN_FOLDER)) ?? folders[0];
  }

  /** Finding the normalizer can take a moment, and the rest does not wait for it. */
  private async postStatus(request: number): Promise<void> {
    if (!this.isReady) return;
    const chat = await this.current();
    this.attention.onShown(chat.editorFolder.history.sessionId);
    chat.checks.refresh(true);
    const post = async (normalizer: Parameters<typeof statusOf>[1]): Promise<void> => {
      const status = await statusOf(chat, normalizer);
      if (request !== this.statusRequests) return;
      this.post({ type: 'status', status });
      // No event says that an agent has been installed.
      const lacksAgent = this.view?.visible && status.blocked?.actions.some(({ id }) => id === 'installAgent');
      this.refreshAt(lacksAgent ? Date.now() + LOOK_FOR_AGENT_MS : status.session.thread?.changesAt);
    };
    const finding = this.normalizers.current();
    const early = await Promise.race([finding.catch(() => null), sleep(20, null)]);
    await post(early);
    if (!early) await post(await finding);
  }

  /** A cache expires while nothing happens, and the gauge and the offer change with it. */
  private refreshAt(time: number | null | undefined): void {
    clearTimeout(this.cacheTimer);
    if (time) this.cacheTimer = setTimeout(() => this.refreshStatus(), Math.min(time - Date.now(), HOUR_MS)).unref();
  }

  private async showAgentState(): Promise<void> {
    const chats = await Promise.all(this.chats.values());
    this.statusBar.show(chats.flatMap(({ dispatchers }) => [...dispatchers.values()].map(({ state }) => state)));
    this.refreshStatus();
  }
}
