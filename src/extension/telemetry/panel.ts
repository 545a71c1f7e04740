import { writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { NormalizerName } from '../../routing/decision';
import { clearTelemetry } from '../../telemetry/log/clear';
import { forwardedTask } from '../../telemetry/log/ledger';
import { readSavedTexts } from '../../telemetry/log/saved-texts';
import { csvExport, jsonExport } from '../../telemetry/report/export';
import { oneLine } from '../../text/clip';
import { messageOf } from '../../workspace/errors';
import { OWNER_ONLY_FILE } from '../../workspace/state-folder';
import { openSettings } from '../commands/open';
import { showDiff } from '../diff-view';
import { logError } from '../log';
import { changeSetting } from '../settings';
import { webviewPage } from '../webview-page';
import { enterPrice } from './enter-price';
import { createFeed, type Feed } from './feed';
import { type HostMessage, PanelMessage, type Scope } from './protocol';
import { createReplayer, type ReplayOptions } from './replay';
import { createUsageFeed } from './usage-feed';

/** Polling outlives the log's folder being cleared and made again, which a file watcher does not. */
const POLL_MS = 1000;
const USAGE_POLL_MS = 30_000;
const TITLE_CHARACTERS = 40;
const GONE = 'That turn is not in the log: telemetry was off, or it has been cleared or has expired.';

interface TelemetryOptions extends ReplayOptions {
  extensionUri: vscode.Uri;
  /** The session that the sidebar shows. */
  shownSession(): string;
  /** Opens this turn's timeline. */
  turnId?: string | null;
  scope?: Scope;
  /** The tab that the editor brought back after a reload. */
  restored?: vscode.WebviewPanel;
}

const openPanels = new Map<string, (turnId: string | null, scope?: Scope) => void>();

/** Opens the panel for a workspace, or brings it to the front. */
export function showTelemetry(options: TelemetryOptions): void {
  const reveal = openPanels.get(options.stateFolder);
  if (!reveal) createPanel(options);
  else if (options.restored) options.restored.dispose();
  else reveal(options.turnId ?? null, options.scope);
}

function createPanel(options: TelemetryOptions): void {
  const { stateFolder, settings } = options;
  const panel =
    options.restored ??
    vscode.window.createWebviewPanel('promptpilot.telemetry', 'PromptPilot Telemetry', vscode.ViewColumn.Active, {
      // A diff opens over the panel, and closing it should lead back to the same place.
      retainContextWhenHidden: true,
      enableFindWidget: true,
    });
  panel.iconPath = vscode.Uri.joinPath(options.extensionUri, 'media', 'icon.png');
  const closed = new AbortController();
  const send = (message: HostMessage): void => {
    if (!closed.signal.aborted) void panel.webview.postMessage(message);
  };
  const feed = createFeed(stateFolder, settings, send, options.shownSession);
  const replayer = createReplayer(options, (replay) => send({ replay }), closed.signal);
  let turnToOpen = options.turnId ?? null;
  let scopeToShow = options.scope;
  let isReady = false;
  const usage = createUsageFeed({ env: options.env, settings, signal: closed.signal }, send);
  let usageBasis = '';

  /** A scan looks at every transcript, so it runs only now and then, and when a setting changes. */
  function refreshUsage(): void {
    const basis = JSON.stringify([settings(), Math.floor(Date.now() / USAGE_POLL_MS)]);
    if (basis !== usageBasis) usage.refresh().catch(logError);
    usageBasis = basis;
  }

  async function open(id: string): Promise<void> {
    if (!(await feed.open(id))) void vscode.window.showInformationMessage(GONE);
  }

  async function start(): Promise<void> {
    if (!isReady) void poll();
    isReady = true;
    send({
      normalizers: NormalizerName.options,
      replay: replayer.state(),
      scope: turnToOpen ? 'project' : scopeToShow,
    });
    await feed.refresh(true);
    if (turnToOpen) await open(turnToOpen);
    turnToOpen = null;
  }

  async function poll(): Promise<void> {
    let lastProblem = '';
    for (await sleep(POLL_MS); !closed.signal.aborted; await sleep(POLL_MS)) {
      if (!panel.visible) continue;
      refreshUsage();
      await feed.refresh().catch((error: unknown) => {
        if (messageOf(error) !== lastProblem) showError(error);
        lastProblem = messageOf(error);
      });
    }
  }

  async function handle(message: PanelMessage): Promise<unknown> {
    switch (message.type) {
      case 'ready':
        return start();
      case 'findTurns':
        return feed.findTurns(message.query);
      case 'findOutputs':
        return feed.findOutputs(message.query);
      case 'findUsage':
        return usage.find(message.query);
      case 'switchRolloverOn':
        return changeSetting('rollover', 'auto');
      case 'open':
        return open(message.id);
      case 'diffPrompt':
        return diffPrompt(feed, message.id);
      case 'diffOutput':
        return diffOutput(feed, stateFolder, message.id);
      case 'diffReplay':
        return replayer.diff(message.id);
      case 'export':
        return exportTo(feed, message.format);
      case 'clear':
        if (!(await confirmClearing())) return undefined;
        await replayer.reset();
        await clearTelemetry(stateFolder);
        return feed.refresh(true);
      case 'openSettings':
        return openSettings('promptpilot.telemetry');
      case 'enterPrice':
        return enterPrice(message.model);
      case 'replay':
        return replayer.start(message.normalizer, message.last);
      case 'cancelReplay':
        return replayer.cancel();
    }
  }

  panel.webview.onDidReceiveMessage((message: unknown) =>
    PanelMessage.parseAsync(message).then(handle).catch(showError),
  );
  panel.onDidDispose(() => {
    closed.abort();
    openPanels.delete(stateFolder);
  });
  openPanels.set(stateFolder, (turnId, scope) => {
    panel.reveal();
    scopeToShow = scope;
    if (isReady && (turnId || scope)) send({ scope: scope ?? 'project' });
    if (!isReady) turnToOpen = turnId;
    else if (turnId) open(turnId).catch(showError);
  });
  webviewPage(panel.webview, options.extensionUri, 'telemetry');
}

async function diffPrompt(feed: Feed, id: string): Promise<void> {
  const turn = await feed.turn(id);
  if (!turn) throw new Error(GONE);
  await showDiff(
    `Typed ↔ Forwarded: ${oneLine(turn.prompt, TITLE_CHARACTERS)}`,
    { name: 'typed.md', text: turn.prompt },
    { name: 'forwarded.md', text: forwardedTask(turn) ?? '' },
  );
}

async function diffOutput(feed: Feed, stateFolder: string, id: string): Promise<void> {
  const texts = await readSavedTexts(stateFolder, id);
  if (!texts) throw new Error('This output is no longer saved. Originals expire sooner than the log does.');
  await showDiff(
    `Raw ↔ Compressed: ${oneLine(feed.output(id)?.command ?? '', TITLE_CHARACTERS)}`,
    { name: 'raw.txt', text: texts.raw },
    { name: 'compressed.txt', text: texts.sent },
  );
}

async function exportTo(feed: Feed, format: 'json' | 'csv'): Promise<void> {
  // Not in the workspace, where a file of prompts could be committed by accident.
  const defaultUri = vscode.Uri.file(join(homedir(), `promptpilot-telemetry.${format}`));
  const target = await vscode.window.showSaveDialog({ defaultUri, filters: { [format.toUpperCase()]: [format] } });
  if (!target) return;
  const parts = (format === 'csv' ? csvExport : jsonExport)(await feed.refresh());
  await writeFile(target.fsPath, parts, { mode: OWNER_ONLY_FILE });
  const choice = await vscode.window.showInformationMessage(`Exported telemetry to ${target.fsPath}`, 'Open');
  if (choice) await vscode.commands.executeCommand('vscode.open', target);
}

async function confirmClearing(): Promise<boolean> {
  const detail = 'The log and the saved outputs are deleted for good. The session’s memory stays.';
  const choice = await vscode.window.showWarningMessage(
    'Clear this workspace’s telemetry?',
    { modal: true, detail },
    'Clear',
  );
  return choice === 'Clear';
}

function showError(error: unknown): void {
  void vscode.window.showErrorMessage(`PromptPilot telemetry: ${messageOf(error)}`);
}
