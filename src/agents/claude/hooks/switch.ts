// The settings with which Claude Code runs none of our hooks.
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

/** A policy that comes from a server or from device management is in no file, and shows only once a turn has run. */
export function whyNoHooks(folder: string, env: Environment, managed = managedFiles()): Obstacle | null {
  const own = [
    localSettingsFile(projectRoot(folder, env)),
    join(folder, '.claude', 'settings.json'),
    userSettingsFile(env),
  ];
  for (const name of ['allowManagedHooksOnly', 'disableAllHooks']) {
    const file = fileSwitchingOn(name, managed);
    const fix = `Ask your administrator about "${name}" in ${file}.`;
    if (file) return { detail: "Your organisation's policy keeps Claude Code from running the hooks.", fix };
  }
  const file = fileSwitchingOn('disableAllHooks', own);
  return file ? { detail: 'Claude Code runs no hooks here.', fix: `Remove "disableAllHooks" from ${file}.` } : null;
}

/** The strongest first. */
function managedFiles(): string[] {
  const folder = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';
  const parts = join(folder, 'managed-settings.d');
  const names = existsSync(parts) ? readdirSync(parts).filter((name) => name.endsWith('.json')) : [];
  return [join(folder, 'managed-settings.json'), ...names.sort().map((name) => join(parts, name))].reverse();
}

function fileSwitchingOn(name: string, strongestFirst: string[]): string | null {
  for (const path of strongestFirst.filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())) {
    const value: unknown = parse(new TextDecoder().decode(readFileSync(path)))?.[name];
    if (typeof value === 'boolean') return value ? path : null;
  }
  return null;
}
