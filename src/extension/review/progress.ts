import * as vscode from 'vscode';

/** Shows a notification with Cancel while `work` runs. Null if the user cancelled. */
export async function withCancel<T>(title: string, work: (signal: AbortSignal) => Promise<T>): Promise<T | null> {
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, (_, token) => {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    return work(controller.signal).catch((error) => (controller.signal.aborted ? null : Promise.reject(error)));
  });
}
