// Undo and redo in the editor: from a card, and as PromptPilot: Undo Last Turn.
import * as vscode from 'vscode';
import { someOf } from '../../text/lists';
import { chooseUndo, type UndoRequest } from '../../undo/choice';
import { pathsIn } from '../../undo/history';
import { type Move, NothingToMove, remainderOf, withChosen } from '../../undo/move';
import { chooseRedo, type RedoRequest } from '../../undo/redo-choice';
import { carryOut, isTurnRunning, type Moved, placeOf, untilNoTurnRuns } from '../../undo/undo';
import { throughLinks } from '../../workspace/checkouts';
import { pathInside } from '../../workspace/paths';
import { checkoutOf, type EditorFolder } from '../chat/editor-folder';
import type { ViewMessage } from '../chat/protocol';
import type { Sidebar } from '../chat/sidebar';
import { showSnapshots } from '../diff-view';
import { logError } from '../log';
import { problemOf } from '../problems';

const { window, workspace } = vscode;
const VERB = { undo: 'Undo', redo: 'Redo' };
const SHOW_DIFF = 'Show Diff';

/** The moves that wait for an answer or are being made, by what was asked. */
const pending = new Map<string, Promise<boolean>>();

export async function undoLastTurn(editorFolder: EditorFolder): Promise<void> {
  await undo(editorFolder, {});
}

export async function undoFromCard(
  sidebar: Sidebar,
  editorFolder: EditorFolder,
  { cardId, path, withLater, rewind }: Extract<ViewMessage, { type: 'undo' }>,
): Promise<void> {
  const isDone = await undo(editorFolder, { turnId: cardId, paths: path ? [path] : undefined, withLater, rewind });
  const turn = isDone && rewind && editorFolder.history.turn(cardId);
  if (turn) sidebar.post({ type: 'edit', card: editorFolder.history.turnCardOf(turn) });
}

/** False if it was not carried out. */
async function undo(editorFolder: EditorFolder, request: Omit<UndoRequest, 'sessionId'>): Promise<boolean> {
  const { sessionId } = editorFolder.history;
  const isDone = await inTurn(['undo', sessionId, request], () =>
    run(editorFolder, () => chooseUndo(checkoutOf(editorFolder), { ...request, sessionId })),
  );
  refreshCard(editorFolder, request.turnId);
  return isDone;
}

export async function redo(editorFolder: EditorFolder, request: RedoRequest): Promise<void> {
  await inTurn(['redo', request], () => run(editorFolder, () => chooseRedo(checkoutOf(editorFolder), request)));
  refreshCard(editorFolder, request.turnId);
}

/** Its snapshot may have expired since it was drawn. */
function refreshCard({ history }: EditorFolder, turnId: string | undefined): void {
  if (turnId) history.reread(turnId);
}

/** A card shows a move before it has ended, so the next one waits for it. A second click on the same does nothing. */
async function inTurn(request: unknown, move: () => Promise<boolean>): Promise<boolean> {
  const key = JSON.stringify(request);
  if (pending.has(key)) return false;
  const moving = Promise.all(pending.values()).then(move);
  pending.set(key, moving);
  return moving.finally(() => pending.delete(key));
}

async function run(editorFolder: EditorFolder, choose: () => Move, force = false): Promise<boolean> {
  try {
    if (!(await hasWaited(editorFolder))) return false;
    const wanted = choose();
    const { folder } = await placeOf(checkoutOf(editorFolder), wanted);
    const move = await withAnswer(wanted);
    // A queued turn may begin while a question is open.
    if (!move || !(await hasSaved(folder, move)) || !(await hasWaited(editorFolder))) return false;
    // Not awaited: a message stays until the user closes it.
    report(editorFolder, move, await carryOut(checkoutOf(editorFolder), move, force)).catch(showFailure);
    return true;
  } catch (error) {
    showFailure(error);
    return false;
  }
}

/** One question about the files that changed during a command which did not name them. Null if it is dismissed. */
async function withAnswer(move: Move): Promise<Move | null> {
  if (!move.unsure?.length) return move;
  // A quick pick draws `$(name)` as an icon.
  const asText = (text: string): string => text.replaceAll('$(', '\\$(');
  const items = move.unsure
    .toSorted((one, other) => one.during.localeCompare(other.during))
    .map(({ path, during }) => ({ path, label: asText(path), description: asText(`during ${during}`), picked: true }));
  const chosen = await window.showQuickPick(items, {
    title: 'Undo these too? They changed during a command that did not name them',
    placeHolder: 'Untick any that you or another program changed',
    canPickMany: true,
    ignoreFocusOut: true,
  });
  return chosen
    ? withChosen(
        move,
        chosen.map(({ path }) => path),
      )
    : null;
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
async function hasSaved(root: string, move: Move): Promise<boolean> {
  const paths = new Set(pathsIn(move.parts));
  // The editor names files through the links in the opened folder's path.
  const pathOf = ({ fsPath }: vscode.Uri): string => pathInside(root, throughLinks(fsPath)) ?? '';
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

async function report(editorFolder: EditorFolder, move: Move, moved: Moved): Promise<void> {
  const { summary, notes, before, undoneAt } = moved;
  // The user has just chosen to keep the unsure ones.
  const refused = moved.refused.filter(({ isUnsure }) => !isUnsure);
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
  if (choice) await run(editorFolder, () => remainderOf(editorFolder.store, move, paths), true);
}

/** A notification turns `[text](command:…)` into a link, and prompts and file names are not ours. */
const plain = (text: string): string => text.replaceAll('](', ']\u200B(');
