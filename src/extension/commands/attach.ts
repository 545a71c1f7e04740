// Code and errors that travel with a prompt, word for word.
import * as vscode from 'vscode';
import { newEventId } from '../../telemetry/log/append';
import { pathInside } from '../../workspace/paths';
import type { Sidebar } from '../chat/sidebar';

const MAX_ATTACHED_CHARACTERS = 1_000_000;

export async function addSelection(sidebar: Sidebar): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return void vscode.window.showInformationMessage('Select some code in an editor first.');
  for (const selection of editor.selections) {
    const range = selection.isEmpty ? editor.document.lineAt(selection.start).range : selection;
    await attach(sidebar, editor.document, range, null);
  }
}

export async function addDiagnostic(sidebar: Sidebar, uri: vscode.Uri, diagnostic: vscode.Diagnostic): Promise<void> {
  const document = await vscode.workspace.openTextDocument(uri);
  const { range, source, code, message, severity } = diagnostic;
  const lines = document.lineAt(range.start).range.union(document.lineAt(range.end).range);
  const origin = [source, typeof code === 'object' ? code.value : code].filter(Boolean).join(' ');
  await attach(
    sidebar,
    document,
    lines,
    `${vscode.DiagnosticSeverity[severity]}${origin && ` (${origin})`}: ${message}`,
  );
}

async function attach(
  sidebar: Sidebar,
  document: vscode.TextDocument,
  range: vscode.Range,
  error: string | null,
): Promise<void> {
  const code = document.getText(range);
  if (code.length > MAX_ATTACHED_CHARACTERS) {
    throw new Error('A selection can have at most a million characters. Mention the file with @ instead.');
  }
  const folder = (await sidebar.current()).place.uri?.fsPath;
  const path = (folder && pathInside(folder, document.uri.fsPath)) || document.uri.fsPath;
  const first = range.start.line + 1;
  // A selection of whole lines ends at the start of the next one.
  const last = Math.max(first, range.end.line + (range.end.character === 0 ? 0 : 1));
  const lines = last > first ? `${first}-${last}` : `${first}`;
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  const heading = [`${path}:${lines}`, error].filter(Boolean).join('\n');
  const text = `${heading}\n${fence}${document.languageId}\n${code}${code.endsWith('\n') ? '' : '\n'}${fence}`;
  const label = `${path.split(/[\\/]/).at(-1)}:${lines}${error ? ` ${error.split('\n')[0]}` : ''}`;
  await sidebar.reveal({ type: 'attach', attachment: { id: newEventId(), label, path, text } });
}
