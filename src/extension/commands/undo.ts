// Undo and redo in the editor: from a card, and as PromptPilot: Undo Last Turn.
import { relative, resolve } from 'node:path';
import * as vscode from 'vscode';
import { someOf } from '../../text/lists';
import {
  chooseRedo,
  chooseUndo,
  type Move,
  NothingToMove,
  type RedoRequest,
  remainderOf,
  type UndoRequest,
} from '../../undo/choice';
import { pathsIn } from '../../undo/history';
import { carryOut, isTurnRunning, type Moved, untilNoTurnRuns } from '../../undo/undo';
import { pathInside } from '../../workspace/paths';
import { checkoutOf, type EditorFolder } from '../chat/editor-folder';
import { showSnapshots } from '../diff-view';
import { logError } from '../log';
import { problemOf } from '../problems';

const { window, workspace } = vscode;
const VERB = { undo: 'Undo', redo: 'Redo' };
const SHOW_DIFF = 'Show Diff';

export async function undo(editorFolder: EditorFolder, request: Omit<UndoRequest, 'sessionId'>): Promise<void> {
  const { sessionId } = editorFolder.history;
  await run(editorFolder, () => chooseUndo(checkoutOf(editorFolder), { ...request, sessionId }));
  refreshCard(editorFolder, request.turnId);
}

export async function redo(editorFolder: EditorFolder, request: RedoRequest): Promise<void> {
  await run(editorFolder, () => chooseRedo(checkoutOf(editorFolder), request));
  refreshCard(editorFolder, request.turnId);
}

/** Its snapshot may have expired since it was drawn. */
function refreshCard({ history }: EditorFolder, turnId: string | undefined): void {
  if (turnId) history.reread(turnId);
}

async function run(editorFolder: EditorFolder, choose: () => Move, force = false): Promise<void> {
  if (!(await hasWaited(editorFolder))) return;
  try {
    const move = choose();
    // A queued turn may begin while the question about saving is open.
    if (!(await hasSaved(editorFolder, move)) || !(await hasWaited(editorFolder))) return;
    // Not awaited: a message stays until the user closes it.
    report(editorFolder, move, await carryOut(checkoutOf(editorFolder), move, force)).catch(showFailure);
  } catch (error) {
    showFailure(error);
  }
}

function showFailure(error: unknown): void {
  const message = plain(problemOf(error).message);
  if (error instanceof NothingToMove) return void window.showInformationMessage(message);
  logError(error);
  void window.showErrorMessage(message);
}

async function hasWaited({ store }: EditorFolder): Promise<boolean> {
  if (!isTurnRunning(store)) return true;
  const title = 'Waiting for the running turn to end…';
  return window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (_, token) => {
      const controller = new AbortController();
      token.onCancellationRequested(() => controller.abort());
      return untilNoTurnRuns(store, { signal: controller.signal }).then(
        () => true,
        () => false,
      );
    },
  );
}

/** Once saved, unsaved text is a later edit like any other: it is merged, or its file is refused. */
async function hasSaved({ uri, cwd, root }: EditorFolder, move: Move): Promise<boolean> {
  const paths = new Set(pathsIn(move.parts));
  // The editor names files through the links in the opened folder's path.
  const pathOf = ({ fsPath }: vscode.Uri): string =>
    pathInside(root, resolve(cwd, relative(uri?.fsPath ?? cwd, fsPath))) ?? '';
  const unsaved = [...workspace.textDocuments, ...workspace.notebookDocuments].filter(
    (document) => document.isDirty && document.uri.scheme === 'file' && paths.has(pathOf(document.uri)),
  );
  if (unsaved.length === 0) return true;
  const names = unsaved.map((document) => pathOf(document.uri));
  const message = `There are unsaved edits in ${someOf(names, 3)}.`;
  const detail = 'They are saved first, and kept. A file in which they clash with the change is left as it is.';
  if (!(await window.showWarningMessage(message, { modal: true, detail }, `Save and ${VERB[move.direction]}`)))
    return false;
  return (await Promise.all(unsaved.map((document) => document.save()))).every(Boolean);
}

async function report(
  editorFolder: EditorFolder,
  move: Move,
  { summary, refused, notes, before, undoneAt }: Moved,
): Promise<void> {
  const reasons = someOf(
    refused.map(({ path, reason }) => `${path} ${reason}`),
    3,
  );
  const message = plain([summary, ...(reasons ? [`${reasons}.`] : []), ...notes].join(' '));
  if (refused.length === 0) {
    const offer = move.direction === 'undo' ? [VERB.redo] : [];
    if (await window.showInformationMessage(message, ...offer)) await redo(editorFolder, { undoneAt });
    return;
  }

  const clashes = refused.flatMap(({ path, forcedTo }) => (forcedTo ? { path, left: before, right: forcedTo } : []));
  const insist = `${VERB[move.direction]} Anyway`;
  const ask = () => window.showWarningMessage(message, ...(clashes.length > 0 ? [SHOW_DIFF, insist] : []));
  const paths = clashes.map(({ path }) => path);
  const title = `What “${insist}” would change${paths.length === 1 ? ` in ${paths[0]}` : ''}`;
  let choice = await ask();
  for (; choice === SHOW_DIFF; choice = await ask()) await showSnapshots(checkoutOf(editorFolder), title, clashes);
  if (choice) await run(editorFolder, () => remainderOf(checkoutOf(editorFolder), move, paths), true);
}

/** A notification turns `[text](command:…)` into a link, and prompts and file names are not ours. */
const plain = (text: string): string => text.replaceAll('](', ']\u200B(');
