// The settings that the hook and `prpt` need too. Only values that the user has set are exported, so that a
// default here never overrides what they wrote in the file by hand.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import * as z from 'zod';
import { AGENT_IDS } from '../agents/profiles';
import { hasCode } from '../workspace/errors';
import { replaceFile } from '../workspace/replace-file';
import {
  ROLLOVER_MODES,
  SHARED_SETTINGS_FILE,
  type SharedSettings,
  settingsOrCautious,
} from '../workspace/shared-settings';
import { homeFolder, makePrivateFolder, OWNER_ONLY_FILE } from '../workspace/state-folder';
import { log } from './log';
import { setting } from './settings';

const dollars = z.number().min(0);
const Price = z.object({
  input: dollars,
  cachedInput: dollars.optional(),
  cacheWrite: dollars.optional(),
  cacheWrite1h: dollars.optional(),
  output: dollars,
});

const SOURCES: { [Name in keyof SharedSettings]: [string, z.ZodType<SharedSettings[Name]>] } = {
  compression: ['compression.enabled', z.boolean()],
  compressFailures: ['compression.failingCommands', z.boolean()],
  compressCodeModeSuccesses: ['compression.codexSuccesses', z.boolean()],
  compressExclude: ['compression.exclude', z.array(z.string())],
  enforceConstraints: ['constraints.enforce', z.boolean()],
  undo: ['undo.enabled', z.boolean()],
  rollover: ['rollover', z.enum(ROLLOVER_MODES)],
  routeInAgent: ['routing.inAgent', z.boolean()],
  normalizer: ['normalizer', z.string()],
  model: ['model', z.string()],
  baseUrl: ['baseUrl', z.string()],
  timeoutSeconds: ['timeoutSeconds', z.number()],
  telemetry: ['telemetry.enabled', z.boolean()],
  retentionDays: ['telemetry.retentionDays', z.int().positive()],
  prices: ['telemetry.prices', z.record(z.string(), Price)],
};

const PROGRAMS = Object.fromEntries(
  AGENT_IDS.map((id): [string, [string, z.ZodType]] => [`${id}Path`, [`${id}Path`, z.string()]]),
);

const SettingsFile = z.looseObject({ v: z.literal(1).default(1), fromEditor: z.array(z.string()).default([]) });

/** An off switch in the editor holds even when it could not be exported. */
export function sharedSettings(stateFolder: string): SharedSettings {
  const shared = settingsOrCautious(stateFolder, process.env, (message) => log.warn(message));
  return {
    ...shared,
    telemetry: shared.telemetry && setting('telemetry.enabled', z.boolean()),
    undo: shared.undo && setting('undo.enabled', z.boolean()),
  };
}

export async function exportUserSettings(): Promise<void> {
  await exportTo(homeFolder(process.env), valuesSet(undefined, ['globalValue']));
}

export async function exportFolderSettings(folder: vscode.Uri, stateFolder: string): Promise<void> {
  await exportTo(stateFolder, valuesSet(folder, ['workspaceValue', 'workspaceFolderValue']));
}

type Level = 'globalValue' | 'workspaceValue' | 'workspaceFolderValue';

function valuesSet(folder: vscode.Uri | undefined, levels: Level[]): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration('promptpilot', folder);
  const entries = Object.entries<[string, z.ZodType]>({ ...SOURCES, ...PROGRAMS }).flatMap(
    ([shared, [name, schema]]) => {
      const set = levels.map((level) => configuration.inspect(name)?.[level]).findLast((value) => value !== undefined);
      const parsed = schema.safeParse(set);
      if (set !== undefined && !parsed.success) log.warn(`promptpilot.${name} has a wrong value and is ignored.`);
      return parsed.success ? [[shared, parsed.data]] : [];
    },
  );
  return Object.fromEntries(entries);
}

async function exportTo(folder: string, values: Record<string, unknown>): Promise<void> {
  const path = join(folder, SHARED_SETTINGS_FILE);
  const bytes = await readFile(path).catch((error: unknown) =>
    hasCode(error, 'ENOENT') ? null : Promise.reject(error),
  );
  const stored = SettingsFile.parse(bytes ? JSON.parse(new TextDecoder().decode(bytes)) : {});
  const byHand = Object.entries(stored).filter(([name]) => !stored.fromEditor.includes(name));
  const next = { ...Object.fromEntries(byHand), ...values, fromEditor: Object.keys(values) };
  if (isDeepStrictEqual(next, stored)) return;
  makePrivateFolder(folder);
  await replaceFile(path, `${JSON.stringify(next, null, 2)}\n`, OWNER_ONLY_FILE);
}
