import type * as vscode from 'vscode';
import { checkoutOf } from '../chat/editor-folder';
import type { Sidebar } from '../chat/sidebar';
import { sharedSettings } from '../exported-settings';

export async function openTelemetry(
  sidebar: Sidebar,
  turnId: string | null = null,
  restored?: vscode.WebviewPanel,
): Promise<void> {
  const { editorFolder } = await sidebar.current();
  const { folder, stateFolder, env } = checkoutOf(editorFolder);
  const { showTelemetry } = await import('../telemetry/panel');
  showTelemetry({
    extensionUri: sidebar.context.extensionUri,
    folder,
    stateFolder,
    env,
    settings: () => sharedSettings(stateFolder),
    normalizerFor: sidebar.normalizers.find,
    shownSession: () => editorFolder.history.sessionId,
    turnId,
    restored,
  });
}
