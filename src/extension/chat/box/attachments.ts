// Code, problems and terminal output as they travel with a prompt, word for word.

import { join, relative } from 'node:path';
import * as vscode from 'vscode';
import { quotedText } from '../../../agents/quoted';
import { newEventId } from '../../../telemetry/log/append';
import { fenced } from '../../../text/fenced';
import { plural } from '../../../text/numbers';
import { pointsAtOpenFile } from '../../../text/open-file';
import { isSlashCommand } from '../../../text/slash-command';
import type { DecidedTurn } from '../../../turn/turn';
import { comparedPath } from '../../diff-view';
import type { Attachment } from '../cards';
import { type EditorFolder, shortPath } from '../editor-folder';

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

/**
 * "This function" means nothing to the agent, so it is told the open file and the cursor's line. The same goes where
 * routing took other words for that file. The result is for a prompt that is sent now, however long routing takes.
 */
export function openFileTeller(): (turn: DecidedTurn) => DecidedTurn {
  const line = (vscode.window.activeTextEditor?.selection.active.line ?? 0) + 1;
  return (turn) => {
    const { memory, prompt, attachments, decision } = turn;
    const path = memory?.activeFile;
    if (!path || isSlashCommand(prompt) || attachments.some((each) => each.path !== '')) return turn;
    const targets = decision.spec.target_files;
    const namesAnother = targets.some((target) => target !== path && prompt.includes(nameOf(target)));
    const isMeant = pointsAtOpenFile(prompt) ? !namesAnother : targets.includes(path) && !prompt.includes(path);
    if (!isMeant) return turn;
    const text = `Open in my editor: ${path}, at line ${line}`;
    return {
      ...turn,
      attachments: [...attachments, { id: newEventId(), label: nameOf(path), path, text }],
    };
  };
}

function locate(
  editorFolder: EditorFolder,
  document: vscode.TextDocument,
  { start, end }: vscode.Range,
): { path: string; where: string; label: string } {
  const { fsPath } = document.uri;
  const compared = comparedPath(document.uri);
  const inProject = compared ? relative(editorFolder.cwd, join(editorFolder.root, compared)) : null;
  const path = inProject ?? ((!document.isUntitled && shortPath(editorFolder, fsPath)) || fsPath);
  const first = start.line + 1;
  // A selection of whole lines ends at the start of the next one.
  const last = Math.max(first, end.line + (end.character === 0 ? 0 : 1));
  const lines = last > first ? `${first}-${last}` : `${first}`;
  return { path, where: `${path}:${lines}`, label: `${nameOf(path)}:${lines}` };
}

function nameOf(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}
