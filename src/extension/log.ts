import * as vscode from 'vscode';
import { messageOf } from '../workspace/errors';
import { redactSecrets } from '../workspace/secrets';

/** Faults and the steps of a turn. Prompts and replies are never written here. */
export const log = vscode.window.createOutputChannel('PromptPilot', { log: true });

export function logError(error: unknown): void {
  log.error(redactSecrets((error instanceof Error && error.stack) || messageOf(error)));
}
