// The working extension. It is loaded when the view or a command is first used.
import * as vscode from 'vscode';
import { watchSelection } from './chat/box/box';
import { Sidebar } from './chat/sidebar';
import { handleViewMessage } from './chat/view-messages';
import { addDiagnostic, addProblems, addSelection, addTerminalSelection } from './commands/attach';
import { openTelemetry } from './commands/telemetry';
import { registerDiffView } from './diff-view';
import { log, logError } from './log';
import { startReview } from './review/review';
import { exportSettings, putPrptOnPath, tidyUp } from './upkeep';

export interface Host {
  resolveView(view: vscode.WebviewView): void;
  restorePanel(panel: vscode.WebviewPanel): Promise<void>;
  runCommand(name: string, args: unknown[]): Promise<void>;
  close(): Promise<void>;
}

const sessions = () => import('./commands/sessions');
const setup = () => import('./commands/setup');

const COMMANDS: Record<string, (sidebar: Sidebar, ...args: never[]) => Promise<void>> = {
  restartSession: async (sidebar) => (await sessions()).restartSession(sidebar),
  newSession: async (sidebar) => (await sessions()).startNewSession(sidebar),
  newWorktreeSession: async (sidebar) =>
    (await import('./commands/worktrees')).handleWorktreeRequest(sidebar, { kind: 'start' }),
  sessionHistory: async (sidebar) => (await import('./commands/history')).showHistory(sidebar),
  undoLastTurn: async (sidebar) =>
    (await import('./commands/undo')).undoLastTurn((await sidebar.current()).editorFolder),
  checkpoint: async (sidebar) => (await sessions()).writeCheckpoint(sidebar),
  bootstrapFromHandoff: async (sidebar) => (await sessions()).bootstrapFromHandoff(sidebar),
  showTelemetry: (sidebar) => openTelemetry(sidebar),
  setUp: async (sidebar) => (await import('./commands/hooks')).setUpHere(sidebar),
  installHooks: async (sidebar) => (await import('./commands/hooks')).installHooksHere(sidebar),
  removeHooks: async (sidebar) => (await import('./commands/hooks')).removeHooksHere(sidebar),
  setApiKey: async (sidebar) => (await setup()).setApiKey(sidebar),
  runDoctor: async (sidebar) => (await setup()).showDoctor(sidebar),
  switchAgent: async () => (await setup()).switchAgent(),
  chooseSmallModel: async () => (await import('./commands/small-model')).chooseSmallModel(),
  focusPrompt: (sidebar) => sidebar.reveal({ type: 'focus' }),
  addSelectionToPrompt: addSelection,
  addTerminalSelectionToPrompt: addTerminalSelection,
  addProblemsToPrompt: addProblems,
  addDiagnosticToPrompt: addDiagnostic,
};

export function startHost(context: vscode.ExtensionContext): Host {
  const sidebar = new Sidebar(context);
  const review = startReview(sidebar);
  const commands: typeof COMMANDS = { ...COMMANDS, ...review.commands };
  function reconsider(): void {
    sidebar.normalizers.forget();
    putPrptOnPath(context).catch(logError);
    // The search for the agents reads the exported paths.
    void exportSettings().then(() => {
      sidebar.normalizers.forget();
      sidebar.refreshStatus();
    });
  }
  context.subscriptions.push(
    log,
    registerDiffView(),
    review,
    watchSelection(sidebar),
    context.secrets.onDidChange(reconsider),
    vscode.workspace.onDidGrantWorkspaceTrust(reconsider),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('promptpilot') && reconsider()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => Promise.all([exportSettings(), sidebar.showChat()])),
  );
  tidyUp(context).catch(logError);
  putPrptOnPath(context).catch(logError);
  return {
    resolveView: (view) => sidebar.resolve(view, (message) => handleViewMessage(sidebar, message)),
    restorePanel: (panel) => sidebar.reporting(() => openTelemetry(sidebar, { restored: panel })),
    runCommand: (name, args) => sidebar.reporting(async () => commands[name]?.(sidebar, ...(args as never[]))),
    close: () => sidebar.close(),
  };
}
