// Keeps what lives outside the editor in step with it: exported settings, the installed hook, `prpt` and expired data.
import { delimiter, join } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import type { HookRuntime } from '../setup/hooks/launcher';
import { writePrptStarter } from '../setup/prpt-starter';
import { removeExpiredDays } from '../telemetry/log/files';
import { pruneSavedOutputs } from '../telemetry/log/saved-output';
import { messageOf } from '../workspace/errors';
import { stateFolder } from '../workspace/state-folder';
import { exportFolderSettings, exportUserSettings, sharedSettings } from './exported-settings';
import { logError } from './log';
import { setting } from './settings';

export function hookRuntime(context: vscode.ExtensionContext): HookRuntime {
  return { nodePath: process.execPath, hookScript: context.asAbsolutePath('dist/hook.cjs') };
}

export async function exportSettings(): Promise<void> {
  try {
    await exportUserSettings();
    for (const { uri, state } of trustedFolders()) {
      await exportFolderSettings(uri, state);
      if (sharedSettings(state).routeInAgent)
        await (await import('../setup/hooks/routing')).addRouting(uri.fsPath, process.env);
    }
  } catch (error) {
    logError(error);
    void vscode.window.showWarningMessage(
      `PromptPilot could not pass its settings on to the hook: ${messageOf(error)}`,
    );
  }
}

/** Last on PATH, so that a `prpt` which the user has installed is still the one that runs. */
export async function putPrptOnPath(context: vscode.ExtensionContext): Promise<void> {
  const variables = context.environmentVariableCollection;
  if (!setting('prptOnPath', z.boolean())) return variables.clear();
  const folder = join(context.globalStorageUri.fsPath, 'bin');
  await writePrptStarter(folder, { nodePath: process.execPath, script: context.asAbsolutePath('dist/prpt.cjs') });
  variables.description = 'Makes the `prpt` command available';
  // A login shell can replace PATH, as Debian's does, so shell integration adds the folder once that has run.
  variables.append('PATH', delimiter + folder, { applyAtProcessCreation: true, applyAtShellIntegration: true });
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
