// Keeps what lives outside the editor in step with it: exported settings, the installed hook and expired data.
import * as vscode from 'vscode';
import type { HookRuntime } from '../setup/hooks/launcher';
import { removeExpiredDays } from '../telemetry/log/files';
import { pruneSavedOutputs } from '../telemetry/log/saved-output';
import { messageOf } from '../workspace/errors';
import { stateFolder } from '../workspace/state-folder';
import { exportFolderSettings, exportUserSettings, sharedSettings } from './exported-settings';
import { logError } from './log';

export function hookRuntime(context: vscode.ExtensionContext): HookRuntime {
  return { nodePath: process.execPath, hookScript: context.asAbsolutePath('dist/hook.cjs') };
}

export async function exportSettings(): Promise<void> {
  try {
    await exportUserSettings();
    for (const { uri, state } of trustedFolders()) await exportFolderSettings(uri, state);
  } catch (error) {
    logError(error);
    void vscode.window.showWarningMessage(
      `PromptPilot could not pass its settings on to the hook: ${messageOf(error)}`,
    );
  }
}

export async function tidyUp(context: vscode.ExtensionContext): Promise<void> {
  await exportSettings();
  const { refreshHookRuntime } = await import('../setup/hooks/launcher');
  await refreshHookRuntime({ env: process.env, runtime: hookRuntime(context) });
  for (const { state } of trustedFolders()) {
    const { retentionDays } = sharedSettings(state);
    removeExpiredDays(state, retentionDays);
    pruneSavedOutputs(state, retentionDays);
  }
}

function trustedFolders(): { uri: vscode.Uri; state: string }[] {
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  return folders.map(({ uri }) => ({ uri, state: stateFolder(uri.fsPath, process.env) }));
}
