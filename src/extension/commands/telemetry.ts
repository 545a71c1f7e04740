import type * as vscode from 'vscode';
import { checkoutOf } from '../chat/editor-folder';
import type { Sidebar } from '../chat/sidebar';
import { sharedSettings } from '../exported-settings';

/** Asks for the prices of a model that has none. Resolves to whether they were saved. */
export async function enterPrice(model: string): Promise<boolean> {
  return (await import('../telemetry/enter-price')).enterPrice(model);
}

export async function openTelemetry(
  sidebar: Sidebar,
  turnId: string | null = null,
  restored?: vscode.WebviewPanel,
): Promise<void> {
  const { folder, stateFolder, env } = checkoutOf((await sidebar.current()).editorFolder);
  const { showTelemetry } = await import('../telemetry/panel');
  showTelemetry({
    extensionUri: sidebar.context.extensionUri,
    folder,
    stateFolder,
    env,
    settings: () => sharedSettings(stateFolder),
    normalizerFor: sidebar.normalizers.find,
    turnId,
    restored,
  });
}
