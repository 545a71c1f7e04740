// The host's side of checks: the project's list, the offer, running them at a click, and sending failures back.
import * as vscode from 'vscode';
import { addChecks, detectChecks, hasChosenChecks, projectChecks, removeCheck } from '../../../checks/project-checks';
import { inert } from '../../../text/inert';
import type { Checkout } from '../../../turn/checkout';
import { checkNow, failureOf } from '../../../turn/life/checking';
import type { Prompts } from '../../../turn/queue/prompts';
import { hasBegun, type Turn } from '../../../turn/turn';
import { logError } from '../../log';
import { type EditorFolder, mayRun } from '../editor-folder';
import { errorTracker } from './editor-errors';
import type { ChecksRequest, ChecksView } from './messages';

export interface FolderChecks extends vscode.Disposable {
  /** Tells the view, if anything has changed or `isForced`. */
  refresh(isForced?: boolean): void;
  handle(request: ChecksRequest): Promise<void>;
}

interface Parts {
  editorFolder: EditorFolder;
  prompts: Prompts;
  checkoutOf(sessionId: string): Checkout;
  show(view: ChecksView): void;
}

export function folderChecks({ editorFolder, prompts, checkoutOf, show }: Parts): FolderChecks {
  const { store, history } = editorFolder;
  const errorsOfLatest = errorTracker(editorFolder);
  let running: string | null = null;
  let shown = '';
  let showing: Promise<void> = Promise.resolve();

  function refresh(isForced = false): void {
    const errors = errorsOfLatest();
    const next = async (): Promise<void> => {
      const isOffered =
        history.turns().at(-1)?.checks?.state === 'unchecked' && mayRun(editorFolder) && !hasChosenChecks(store);
      const offered = isOffered ? await detectChecks(checkoutOf(history.sessionId).folder) : [];
      const view = { commands: projectChecks(store), offered, running, errors };
      if (isForced || JSON.stringify(view) !== shown) show(view);
      shown = JSON.stringify(view);
    };
    showing = showing.then(next).catch(logError);
  }

  async function runNow(turn: Turn | undefined, commands: string[]): Promise<void> {
    if (running !== null || !turn || !hasBegun(turn)) return;
    running = turn.id;
    refresh();
    const options = { location: vscode.ProgressLocation.Notification, title: 'Running the checks', cancellable: true };
    try {
      await vscode.window.withProgress(options, (_, token) => {
        const stopping = new AbortController();
        token.onCancellationRequested(() => stopping.abort());
        return checkNow(checkoutOf(turn.sessionId), turn, commands, stopping.signal);
      });
    } finally {
      running = null;
    }
  }

  async function sendBack(turn: Turn | undefined): Promise<void> {
    const failed = turn?.checks?.runs.filter(({ status }) => status === 'failed') ?? [];
    const found = errorsOfLatest();
    const errors = found && found.cardId === turn?.id ? found.errors : [];
    const words = [
      ...(failed.length > 0 ? [failureOf(failed)] : []),
      ...(errors.length > 0
        ? [`The editor reports these errors after your change. Fix them.\n\n${inert(errors.join('\n'))}`]
        : []),
    ];
    if (turn?.agent && words.length > 0) await prompts.followUp(turn, words.join('\n\n'), 'You sent the failure back.');
  }

  const listening = vscode.Disposable.from(
    vscode.languages.onDidChangeDiagnostics(() => refresh()),
    vscode.window.tabGroups.onDidChangeTabs(() => refresh()),
  );
  return {
    refresh,
    async handle(request) {
      try {
        if (request.kind === 'add') {
          await addChecks(store, request.commands);
          if (request.cardId) await runNow(history.turn(request.cardId), request.commands);
        } else if (request.kind === 'remove') await removeCheck(store, request.command);
        else if (request.kind === 'runNow') await runNow(history.turn(request.cardId), request.commands);
        else await sendBack(history.turn(request.cardId));
      } finally {
        refresh();
      }
    },
    dispose: () => listening.dispose(),
  };
}
