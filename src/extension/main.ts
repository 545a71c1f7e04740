// Activation only registers names. Everything else loads on first use.
import * as vscode from 'vscode';
import type { Host } from './host';
import { REVIEW_STATE } from './review/names';

const ADD_DIAGNOSTIC = 'promptpilot.addDiagnosticToPrompt';

let started: Promise<Host> | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const host = (): Promise<Host> => {
    started ??= import('./host').then(({ startHost }) => startHost(context));
    return started;
  };
  const contributed: { command: string }[] = context.extension.packageJSON.contributes.commands;
  const commands = [...contributed.map(({ command }) => command), ADD_DIAGNOSTIC].map((id) =>
    vscode.commands.registerCommand(id, async (...args) =>
      (await host()).runCommand(id.replace('promptpilot.', ''), args),
    ),
  );
  // A review that was open comes back with the window.
  if (context.workspaceState.get(REVIEW_STATE)) void host();
  context.subscriptions.push(
    ...commands,
    vscode.window.registerWebviewViewProvider(
      'promptpilot.chat',
      { resolveWebviewView: async (view) => (await host()).resolveView(view) },
      // A long chat takes a moment to draw, and the view is hidden and shown all day.
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
    vscode.window.registerWebviewPanelSerializer('promptpilot.telemetry', {
      deserializeWebviewPanel: async (panel) => (await host()).restorePanel(panel),
    }),
    vscode.languages.registerCodeActionsProvider(
      '*',
      { provideCodeActions: quickFixes },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}

export async function deactivate(): Promise<void> {
  await (await started)?.close();
}

function quickFixes(
  { uri }: vscode.TextDocument,
  _range: vscode.Range,
  { diagnostics }: vscode.CodeActionContext,
): vscode.CodeAction[] {
  return diagnostics.map((diagnostic) => {
    const title = `Add to PromptPilot Prompt${diagnostics.length > 1 ? `: ${diagnostic.message.split('\n')[0]}` : ''}`;
    const command = { command: ADD_DIAGNOSTIC, title, arguments: [uri, diagnostic] };
    return Object.assign(new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix), {
      command,
      diagnostics: [diagnostic],
    });
  });
}
