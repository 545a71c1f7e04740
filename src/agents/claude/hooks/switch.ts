// The settings with which Claude Code runs none of our hooks, or only some of them.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { type Environment, projectRoot } from '../../../workspace/state-folder';
import type { Obstacle } from '../../hooks/runtime';
import { localSettingsFile, userSettingsFile } from './config';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};
const HOOK_BANS = ['allowManagedHooksOnly', 'disableAllHooks'];
/** The mod of Claude Code's own that keeps a user's mods in bounds. */
const GUARD = 'cc-plugin-sec-default@builtin';

type Parsed = ReturnType<typeof parse>;

/** A policy that comes from a server or from device management is in no file, and shows only once a turn has run. */
export function whyNoHooks(folder: string, env: Environment, managed = managedFiles()): Obstacle | null {
  const own = [
    localSettingsFile(projectRoot(folder, env)),
    join(folder, '.claude', 'settings.json'),
    userSettingsFile(env),
  ];
  for (const name of HOOK_BANS) {
    const file = fileSwitchingOn(name, managed);
    const fix = `Ask your administrator about "${name}" in ${file}.`;
    if (file) return { detail: "Your organisation's policy keeps Claude Code from running the hooks.", fix };
  }
  const file = fileSwitchingOn('disableAllHooks', own);
  return file ? { detail: 'Claude Code runs no hooks here.', fix: `Remove "disableAllHooks" from ${file}.` } : null;
}

/** What the managed settings take away while hooks still run. */
export function policyLimits(managed = managedFiles()): Obstacle[] {
  const [file] = managed.filter(isFile);
  if (!file || HOOK_BANS.some((name) => fileSwitchingOn(name, managed))) return [];
  const ask = (name: string, where: string): string => `Ask your administrator about "${name}" in ${where}.`;
  const modsOnly = fileSwitchingOn('allowManagedModsOnly', managed, (all) => all?.pluginConfigs?.[GUARD]?.options);
  const pluginsOnly = fileSwitchingOn('strictPluginOnlyCustomization', managed);
  const ofMods = modsOnly
    ? {
        detail: 'It runs no mod of ours: each follow-up restarts it, and you answer its requests in its terminal.',
        fix: ask('allowManagedModsOnly', modsOnly),
      }
    : {
        detail:
          'It limits our mod: you answer its requests in its terminal, some follow-ups restart it, and it does not roll over in mid-turn.',
        fix: `None is needed. It does so on any machine with managed settings, such as ${file}.`,
      };
  const byHand = 'It ignores installed hooks: started by hand, it records no turn and enforces no constraint.';
  return [ofMods, ...(pluginsOnly ? [{ detail: byHand, fix: ask('strictPluginOnlyCustomization', pluginsOnly) }] : [])];
}

/** The strongest first. */
function managedFiles(): string[] {
  const folder = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';
  const parts = join(folder, 'managed-settings.d');
  const names = existsSync(parts) ? readdirSync(parts).filter((name) => name.endsWith('.json')) : [];
  return [join(folder, 'managed-settings.json'), ...names.sort().map((name) => join(parts, name))].reverse();
}

/** A setting is on if it is `true`, or a list that has "hooks". `within` leads to one that is not at the top. */
function fileSwitchingOn(name: string, strongestFirst: string[], within = (all: Parsed): Parsed => all): string | null {
  for (const path of strongestFirst.filter(isFile)) {
    const value: unknown = within(parse(new TextDecoder().decode(readFileSync(path))))?.[name];
    if (typeof value === 'boolean') return value ? path : null;
    if (Array.isArray(value) && value.includes('hooks')) return path;
  }
  return null;
}

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
