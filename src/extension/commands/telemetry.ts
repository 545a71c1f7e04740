import type * as vscode from 'vscode';
import { checkoutOf } from '../chat/editor-folder';
import type { Sidebar } from '../chat/sidebar';
import { sharedSettings } from '../exported-settings';
import type { Scope } from '../telemetry/protocol';

export async function openTelemetry(
  sidebar: Sidebar,
  opening: { turnId?: string | null; scope?: Scope; restored?: vscode.WebviewPanel } = {},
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
    ...opening,
  });
}
