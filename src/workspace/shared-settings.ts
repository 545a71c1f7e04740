// Hooks and `prpt` cannot read editor settings, so the editor exports these few to files.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from './errors';
import { type Environment, homeFolder, isSwitchedOn } from './state-folder';

/** US dollars per million tokens. */
export interface Price {
  input: number;
  cachedInput?: number;
  cacheWrite?: number;
  output: number;
}

export interface SharedSettings {
  compression: boolean;
  /** Claude Code's exit trap for failing commands. */
  compressFailures: boolean;
  /** Codex in code mode: replace the output of successful commands too. */
  compressCodeModeSuccesses: boolean;
  telemetry: boolean;
  retentionDays: number;
  prices: Record<string, Price>;
}

export const DEFAULT_SHARED_SETTINGS: SharedSettings = {
  compression: true,
  compressFailures: true,
  compressCodeModeSuccesses: false,
  telemetry: true,
  retentionDays: 30,
  prices: {},
};

export const SHARED_SETTINGS_FILE = 'settings.json';

/** The project's file wins over the user's, and the environment over both. Throws if a file cannot be read. */
export function readSharedSettings(stateFolder: string, env: Environment): SharedSettings {
  const settings = { ...DEFAULT_SHARED_SETTINGS, ...readFile(homeFolder(env)), ...readFile(stateFolder) };
  if (isSwitchedOn(env.PROMPTPILOT_COMPRESS_DISABLE)) settings.compression = false;
  if (isSwitchedOn(env.PROMPTPILOT_TELEMETRY_DISABLE)) settings.telemetry = false;
  return settings;
}

/** A file that cannot be read may have switched the log off, so then nothing is logged. */
export function settingsOrCautious(
  stateFolder: string,
  env: Environment,
  warn: (message: string) => void,
): SharedSettings {
  try {
    return readSharedSettings(stateFolder, env);
  } catch (error) {
    warn(`${messageOf(error)} Until then nothing is logged.`);
    return { ...DEFAULT_SHARED_SETTINGS, telemetry: false };
  }
}

// Checked against the defaults' types and not with zod, which the hook has no time to load.
function readFile(folder: string): Partial<SharedSettings> {
  const path = join(folder, SHARED_SETTINGS_FILE);
  if (!existsSync(path)) return {};
  try {
    const stored: Record<string, unknown> = JSON.parse(new TextDecoder().decode(readFileSync(path)));
    const known = Object.entries(DEFAULT_SHARED_SETTINGS).filter(([name]) => name in stored);
    for (const [name, usual] of known) {
      if (typeof stored[name] !== typeof usual || stored[name] === null) {
        throw new Error(`"${name}" must be a value like ${JSON.stringify(usual)}`);
      }
    }
    return Object.fromEntries(known.map(([name]) => [name, stored[name]]));
  } catch (error) {
    throw new Error(`Cannot read ${path}: ${messageOf(error)}. Correct the file or delete it.`);
  }
}
