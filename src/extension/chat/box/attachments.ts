// Code, problems and terminal output as they travel with a prompt, word for word.
import * as vscode from 'vscode';
import { quotedText } from '../../../agents/quoted';
import { newEventId } from '../../../telemetry/log/append';
import { plural } from '../../../text/numbers';
import { taskOf } from '../../../turn/plan';
import type { DecidedTurn } from '../../../turn/turn';
import type { Attachment } from '../cards';
import { type EditorFolder, shortPath } from '../editor-folder';

const MAX_ATTACHED_CHARACTERS = 1_000_000;
/** Selecting a whole large file must not fill the agent's context unasked. */
const MAX_OFFERED_CHARACTERS = 50_000;
const HOLDS_SECRETS = /(?:^|[\\/])(?:\.env(?:\.[^\\/]*)?|[^\\/]*\.(?:env|pem|key))$/i;

export function codeAttachment(
  editorFolder: EditorFolder,
  document: vscode.TextDocument,
  range: vscode.Range,
  problem: string | null = null,
): Attachment {
  const { path, where, label } = locate(editorFolder, document, range);
  const unsaved = document.isDirty ? ' (not saved yet)' : '';
  const text = [where + unsaved, problem, fenced(document.getText(range), document.languageId)];
  return {
    id: newEventId(),
    label: problem ? `${label} ${problem.split('\n')[0]}` : label,
    path,
    text: quotedText(text.filter(Boolean).join('\n'), editorFolder.workUri?.fsPath ?? null),
  };
}

export function problemAttachment(
  editorFolder: EditorFolder,
  document: vscode.TextDocument,
  { range, source, code, message, severity }: vscode.Diagnostic,
): Attachment {
  const { start, end } = document.validateRange(range);
  const lines = document.lineAt(start).range.union(document.lineAt(end).range);
  const origin = [source, typeof code === 'object' ? code.value : code].filter(Boolean).join(' ');
  const problem = `${vscode.DiagnosticSeverity[severity]}${origin && ` (${origin})`}: ${message}`;
  return codeAttachment(editorFolder, document, lines, problem);
}

export function terminalAttachment(editorFolder: EditorFolder, name: string, output: string): Attachment {
  const label = `${name}: ${plural(output.trim().split('\n').length, 'line')}`;
  const text = quotedText(`From my terminal (${name})\n${fenced(output, '')}`, editorFolder.workUri?.fsPath ?? null);
  return { id: newEventId(), label, path: '', text };
}

/** The chip that follows the editor's selection. */
export function selectionAttachment(
  editorFolder: EditorFolder,
  editor: vscode.TextEditor | undefined,
  id: string,
): Attachment | null {
  if (!editor || !['file', 'untitled'].includes(editor.document.uri.scheme)) return null;
  const { document, selection } = editor;
  const code = document.getText(selection);
  if (code.trim() === '' || HOLDS_SECRETS.test(document.uri.fsPath)) return null;
  const { path, where, label } = locate(editorFolder, document, selection);
  if (code.length <= MAX_OFFERED_CHARACTERS) return { ...codeAttachment(editorFolder, document, selection), id };
  return { id, label, path, text: `${where} is selected in my editor. It is too long to quote.` };
}

/** "This function" means nothing to the agent, so where routing took it for the open file, the agent is told too. */
export function withOpenFile(turn: DecidedTurn): DecidedTurn {
  const path = turn.memory?.activeFile;
  const isUntold = path && turn.decision.spec.target_files.includes(path) && taskOf(turn)?.includes(path) === false;
  if (!isUntold) return turn;
  const editor = vscode.window.activeTextEditor;
  const cursor = editor?.document.uri.path.endsWith(path) ? `, at line ${editor.selection.active.line + 1}` : '';
  const open = { id: newEventId(), label: nameOf(path), path, text: `Open in my editor: ${path}${cursor}` };
  return { ...turn, attachments: [...turn.attachments, open] };
}

function locate(
  editorFolder: EditorFolder,
  document: vscode.TextDocument,
  { start, end }: vscode.Range,
): { path: string; where: string; label: string } {
  const { fsPath } = document.uri;
  const path = (!document.isUntitled && shortPath(editorFolder, fsPath)) || fsPath;
  const first = start.line + 1;
  // A selection of whole lines ends at the start of the next one.
  const last = Math.max(first, end.line + (end.character === 0 ? 0 : 1));
  const lines = last > first ? `${first}-${last}` : `${first}`;
  return { path, where: `${path}:${lines}`, label: `${nameOf(path)}:${lines}` };
}

function nameOf(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}

function fenced(code: string, language: string): string {
  if (code.length > MAX_ATTACHED_CHARACTERS) {
    throw new Error('A selection can have at most a million characters. Mention a file with @ instead.');
  }
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${code}${code.endsWith('\n') ? '' : '\n'}${fence}`;
}
