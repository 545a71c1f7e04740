import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

const SCHEME = 'promptpilot';
const texts = new Map<string, string>();

export interface DiffSide {
  /** A file name, whose extension picks the highlighting. */
  name: string;
  text: string;
}

export function registerDiffView(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => texts.get(uri.query) ?? 'Open this comparison again from PromptPilot.',
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && texts.delete(uri.query)),
  );
}

/** Opens two read-only texts in the editor's diff view. */
export async function showDiff(title: string, left: DiffSide, right: DiffSide): Promise<void> {
  await vscode.commands.executeCommand('vscode.diff', documentFor(left), documentFor(right), title);
}

function documentFor({ name, text }: DiffSide): vscode.Uri {
  const id = randomUUID();
  texts.set(id, text);
  return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query: id });
}
