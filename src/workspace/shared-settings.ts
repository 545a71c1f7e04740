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
  cacheWrite1h?: number;
  output: number;
}

export const ROLLOVER_MODES = ['offer', 'auto', 'off'] as const;

export interface SharedSettings {
  compression: boolean;
  /** Claude Code's exit trap for failing commands. */
  compressFailures: boolean;
  /** Codex in code mode: replace the output of successful commands too. */
  compressCodeModeSuccesses: boolean;
  /** Commands that are always left alone, by their leading words. */
  compressExclude: string[];
  enforceConstraints: boolean;
  /** Off, no copy of any file is taken. */
  undo: boolean;
  rollover: (typeof ROLLOVER_MODES)[number];
  /** The small model also reads prompts that are typed in the agent. The next four choose it for that. */
  routeInAgent: boolean;
  normalizer: string;
  model: string;
  baseUrl: string;
  timeoutSeconds: number;
  telemetry: boolean;
  retentionDays: number;
  prices: Record<string, Price>;
}

/** An agent's id and `Path`. Empty to search for the program. */
type ProgramSetting = `${string}Path`;
type StoredSettings = Partial<SharedSettings> & { [name: ProgramSetting]: string | undefined };

export const DEFAULT_SHARED_SETTINGS: SharedSettings = {
  compression: true,
  compressFailures: true,
  compressCodeModeSuccesses: false,
  compressExclude: [],
  enforceConstraints: true,
  undo: true,
  rollover: 'offer',
  routeInAgent: false,
  normalizer: 'slm',
  model: '',
  baseUrl: '',
  timeoutSeconds: 0,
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

/** A file that cannot be read may have switched the log off, or kept it for longer, so then nothing is logged or expired. */
export function settingsOrCautious(
  stateFolder: string,
  env: Environment,
  warn: (message: string) => void,
): SharedSettings {
  try {
    return readSharedSettings(stateFolder, env);
  } catch (error) {
    warn(`${messageOf(error)} Until then nothing is logged.`);
    return { ...DEFAULT_SHARED_SETTINGS, telemetry: false, retentionDays: Number.MAX_SAFE_INTEGER };
  }
}

/** Only the user's own file can choose a program. Whoever reads the other settings reports a file that is broken. */
export function programSetting(name: ProgramSetting, env: Environment): string {
  try {
    return readFile(homeFolder(env))[name]?.trim() ?? '';
  } catch {
    return '';
  }
}

function readFile(folder: string): StoredSettings {
  const path = join(folder, SHARED_SETTINGS_FILE);
  if (!existsSync(path)) return {};
  try {
    const text = new TextDecoder().decode(readFileSync(path));
    return settingsIn(JSON.parse(text.trim() || '{}'));
  } catch (error) {
    const cause = messageOf(error).replace(/\s+/g, ' ');
    const form = error instanceof SyntaxError ? ' It must be UTF-8 JSON, without comments or trailing commas.' : '';
    throw new Error(`Cannot read ${path}: ${cause}.${form} Correct the file or delete it.`);
  }
}

// Checked against the defaults' types and not with zod, which the hook has no time to load.
function settingsIn(stored: unknown): StoredSettings {
  if (!isObject(stored)) throw new Error('it must hold an object, like {"telemetry": false}');
  if (Number(stored.v) > 1) throw new Error('it was written by a newer PromptPilot');
  const entries = Object.entries(stored);
  const programs = entries.filter(([name]) => /^[a-z]+Path$/.test(name)).map(([name]) => [name, ''] as const);
  const defaults = new Map<string, unknown>([...Object.entries(DEFAULT_SHARED_SETTINGS), ...programs]);
  for (const [name, value] of entries) {
    const usual = defaults.get(name);
    if (usual === undefined) {
      // An off switch under the editor's name for it, or in other capitals, must not be ignored.
      if (/telemetry|compress|retention|price|enforce|rollover|undo/i.test(name)) {
        throw new Error(`"${name}" is no setting here. The names are ${[...defaults.keys()].join(', ')}`);
      }
    } else if (kindOf(value) !== kindOf(usual)) {
      throw new Error(`"${name}" must be a value like ${JSON.stringify(usual)}`);
    }
  }
  if (Number(stored.retentionDays) < 1) throw new Error('"retentionDays" must be at least 1');
  if ('rollover' in stored && !ROLLOVER_MODES.some((mode) => mode === stored.rollover)) {
    throw new Error(`"rollover" must be one of ${ROLLOVER_MODES.join(', ')}`);
  }
  return Object.fromEntries(entries.filter(([name]) => defaults.has(name))) as StoredSettings;
}

function kindOf(value: unknown): string {
  if (Array.isArray(value)) return value.every((item) => typeof item === 'string') ? 'texts' : 'list';
  return value === null ? 'null' : typeof value;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
