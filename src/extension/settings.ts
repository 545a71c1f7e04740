// Whatever names a program, its arguments or an endpoint has machine scope in package.json, so that a
// repository's own settings cannot choose it.
import * as vscode from 'vscode';
import * as z from 'zod';
import type { AgentId } from '../agents/turn';
import { NormalizerName } from '../routing/decision';
import type { NormalizerSettings } from '../routing/normalizer';
import { MemoryMode } from '../session/memory';
import type { Verify } from '../turn/life/checking';
import { isSwitchedOn } from '../workspace/state-folder';
import { AgentChoice } from './chat/protocol';
import { ProblemError, problem } from './problems';

/** Each setting is checked when it is used, so one wrong value stops only what depends on it. */
export function setting<T>(name: string, schema: z.ZodType<T>, folder?: vscode.Uri): T {
  const parsed = schema.safeParse(vscode.workspace.getConfiguration('promptpilot', folder).get(name));
  if (parsed.success) return parsed.data;
  const message = `The setting promptpilot.${name} has a wrong value. ${parsed.error.issues[0]?.message}.`;
  throw new ProblemError(problem(message, 'openSettings'));
}

let saving: Promise<unknown> = Promise.resolve();

export async function changeSetting(name: 'agent' | 'normalizer' | 'rollover', value: string): Promise<void> {
  const update = vscode.workspace
    .getConfiguration('promptpilot')
    .update(name, value, vscode.ConfigurationTarget.Global);
  saving = Promise.allSettled([saving, update]);
  await update;
}

/** For the user, unless the workspace has a value of its own, which would outrank that. */
export async function alwaysRollOver(folder: vscode.Uri | undefined): Promise<void> {
  const configuration = vscode.workspace.getConfiguration('promptpilot', folder);
  const set = configuration.inspect('rollover');
  const { Global, Workspace, WorkspaceFolder } = vscode.ConfigurationTarget;
  await configuration.update(
    'rollover',
    'auto',
    set?.workspaceFolderValue ? WorkspaceFolder : set?.workspaceValue ? Workspace : Global,
  );
}

/** The editor takes a moment to save a choice, and reports the old one until then. */
export async function settingsSaved(): Promise<void> {
  await saving;
}

export function chosenAgent(): AgentId | null {
  const choice = setting('agent', AgentChoice);
  return choice === 'auto' ? null : choice;
}

export function agentArgs(agent: AgentId): string[] {
  return setting(`${agent}Args`, z.array(z.string()));
}

export function memoryMode(folder?: vscode.Uri): MemoryMode {
  return setting('memory', MemoryMode, folder);
}

export function normalizerSettings(): NormalizerSettings {
  return {
    name: setting('normalizer', NormalizerName),
    model: setting('model', z.string()),
    baseUrl: setting('baseUrl', z.string()),
    timeoutSeconds: setting('timeoutSeconds', z.number()),
  };
}

export function routingSettings(folder?: vscode.Uri): { autonomous: boolean; letSlmAnswer: boolean } {
  const { PROMPTPILOT_AUTONOMOUS, PROMPTPILOT_LET_SLM_ANSWER } = process.env;
  return {
    autonomous: setting('autonomous', z.boolean(), folder) || isSwitchedOn(PROMPTPILOT_AUTONOMOUS),
    letSlmAnswer: setting('letSlmAnswer', z.boolean(), folder) || isSwitchedOn(PROMPTPILOT_LET_SLM_ANSWER),
  };
}

export function alwaysWaits(folder?: vscode.Uri): boolean {
  return setting('routing.wait', z.enum(['auto', 'always']), folder) === 'always';
}

export function routesInAgent(): boolean {
  return setting('routing.inAgent', z.boolean());
}

export function reviewsBeforeSend(folder?: vscode.Uri): boolean {
  return setting('reviewBeforeSend', z.boolean(), folder);
}

export function verifySettings(folder: string): Verify | null {
  if (!setting('verify.enabled', z.boolean())) return null;
  return {
    folder,
    command: setting('verify.command', z.string()) || null,
    retries: setting('verify.retries', z.int().min(0)),
    timeoutSeconds: setting('verify.timeoutSeconds', z.number().positive()),
  };
}
