// The commands that add a chip to the prompt box.
import * as vscode from 'vscode';
import { codeAttachment, problemAttachment, terminalAttachment } from '../chat/box/attachments';
import type { Attachment } from '../chat/cards';
import type { Sidebar } from '../chat/sidebar';

const MAX_LISTED_PROBLEMS = 200;

const attach = (sidebar: Sidebar, attachment: Attachment): Promise<void> =>
  sidebar.reveal({ type: 'attach', attachment });

export async function addSelection(sidebar: Sidebar): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return void vscode.window.showInformationMessage('Select some code in an editor first.');
  const { editorFolder } = await sidebar.current();
  for (const selection of editor.selections) {
    const range = selection.isEmpty ? editor.document.lineAt(selection.start).range : selection;
    await attach(sidebar, codeAttachment(editorFolder, editor.document, range));
  }
}

export async function addDiagnostic(sidebar: Sidebar, uri: vscode.Uri, diagnostic: vscode.Diagnostic): Promise<void> {
  const document = await vscode.workspace.openTextDocument(uri);
  await attach(sidebar, problemAttachment((await sidebar.current()).editorFolder, document, diagnostic));
}

/** The open file's problems come first, and are ticked. */
export async function addProblems(sidebar: Sidebar): Promise<void> {
  const open = vscode.window.activeTextEditor?.document.uri.toString();
  const problems = vscode.languages
    .getDiagnostics()
    .flatMap(([uri, diagnostics]) => diagnostics.map((diagnostic) => ({ uri, diagnostic })))
    .filter(({ diagnostic }) => diagnostic.severity <= vscode.DiagnosticSeverity.Warning)
    .map(({ uri, diagnostic }) => ({
      uri,
      diagnostic,
      label: diagnostic.message.split('\n')[0] ?? '',
      description: `${vscode.workspace.asRelativePath(uri)}:${diagnostic.range.start.line + 1}`,
      picked: uri.toString() === open,
    }))
    .sort((one, other) => +other.picked - +one.picked || one.diagnostic.severity - other.diagnostic.severity);
  if (problems.length === 0) return void vscode.window.showInformationMessage('There are no errors or warnings.');
  const cut = problems.length > MAX_LISTED_PROBLEMS ? ` (the first ${MAX_LISTED_PROBLEMS})` : '';
  const chosen = await vscode.window.showQuickPick(problems.slice(0, MAX_LISTED_PROBLEMS), {
    title: `Add Problems to Prompt${cut}`,
    canPickMany: true,
    matchOnDescription: true,
  });
  for (const { uri, diagnostic } of chosen ?? []) await addDiagnostic(sidebar, uri, diagnostic);
}

/** The editor gives a terminal's selection only through the clipboard, whose text is put back. */
export async function addTerminalSelection(sidebar: Sidebar): Promise<void> {
  const { clipboard } = vscode.env;
  const terminal = vscode.window.activeTerminal;
  const before = await clipboard.readText();
  let output = '';
  try {
    await clipboard.writeText('');
    if (terminal) await vscode.commands.executeCommand('workbench.action.terminal.copySelection');
    output = await clipboard.readText();
  } finally {
    await clipboard.writeText(before);
  }
  const { editorFolder } = await sidebar.current();
  if (terminal && output.trim()) await attach(sidebar, terminalAttachment(editorFolder, terminal.name, output));
  else void vscode.window.showInformationMessage('Select some text in a terminal first.');
}
