// A plan in an editor. The card shows what the user has made of it, saved or not, and an answer carries what the card shows.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import type { UserRequest } from '../../../agents/requests';
import { sessionFolder } from '../../../session/layout';
import type { Store } from '../../../session/store';
import type { TurnRef } from '../../../turn/turn';
import { fingerprint } from '../../../workspace/fingerprint';
import { makePrivateFolder, OWNER_ONLY_FILE } from '../../../workspace/state-folder';

type Plan = Extract<UserRequest, { kind: 'plan' }>;

const NAME = 'Plan.md';

function fileOf(store: Store, { sessionId, id }: TurnRef, plan: Plan): vscode.Uri {
  return vscode.Uri.file(
    join(store.folder, sessionFolder(sessionId), 'plans', `${id}.${fingerprint(`${plan.id}`)}`, NAME),
  );
}

const documentOf = ({ fsPath }: vscode.Uri): vscode.TextDocument | undefined =>
  vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === 'file' && uri.fsPath === fsPath);

export async function editPlan(store: Store, turn: TurnRef, plan: Plan): Promise<void> {
  const file = fileOf(store, turn, plan);
  makePrivateFolder(dirname(file.fsPath));
  if (!existsSync(file.fsPath)) writeFileSync(file.fsPath, plan.text, { mode: OWNER_ONLY_FILE });
  await vscode.window.showTextDocument(file, { preview: false });
}

/** Null until the user has opened it. */
export function editedPlan(store: Store, turn: TurnRef, plan: Plan): string | null {
  const file = fileOf(store, turn, plan);
  return documentOf(file)?.getText() ?? (existsSync(file.fsPath) ? readFileSync(file.fsPath, 'utf8') : null);
}

/** Once it is answered, further edits would count for nothing. */
export async function closePlan(store: Store, turn: TurnRef, plan: Plan): Promise<void> {
  const file = fileOf(store, turn, plan);
  const document = documentOf(file);
  // Closing it unsaved would ask the user.
  if (document?.isDirty) await document.save();
  const tabs = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
  const own = tabs.filter(({ input }) => input instanceof vscode.TabInputText && input.uri.fsPath === file.fsPath);
  await vscode.window.tabGroups.close(own, true);
  rmSync(dirname(file.fsPath), { recursive: true, force: true });
}

export function watchPlans(onChange: (turnId: string) => void): vscode.Disposable {
  function report({ uri: { fsPath } }: vscode.TextDocument): void {
    if (basename(fsPath) === NAME) onChange(basename(dirname(fsPath)).split('.')[0] ?? '');
  }
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => report(document)),
    vscode.workspace.onDidOpenTextDocument(report),
    vscode.workspace.onDidCloseTextDocument(report),
  );
}
