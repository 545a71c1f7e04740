import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { type Environment, projectRoot } from '../../../workspace/state-folder';
import { claudeHookConfig } from './config';

/** The settings file whose `disableAllHooks` silences every hook in this folder, if there is one. */
export function fileDisablingHooks(folder: string, env: Environment): string | null {
  const strongestFirst = [
    join(projectRoot(folder, env), '.claude', 'settings.local.json'),
    join(folder, '.claude', 'settings.json'),
    claudeHookConfig.globalFile(env),
  ];
  for (const path of strongestFirst.filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())) {
    const disabled: unknown = parse(new TextDecoder().decode(readFileSync(path)))?.disableAllHooks;
    if (typeof disabled === 'boolean') return disabled ? path : null;
  }
  return null;
}
