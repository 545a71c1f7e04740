import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { type Environment, projectRoot } from '../../../workspace/state-folder';
import { localSettingsFile, userSettingsFile } from './config';

/** The settings file whose `disableAllHooks` silences every hook in this folder, if there is one. */
export function fileDisablingHooks(folder: string, env: Environment): string | null {
  const strongestFirst = [
    localSettingsFile(projectRoot(folder, env)),
    join(folder, '.claude', 'settings.json'),
    userSettingsFile(env),
  ];
  for (const path of strongestFirst.filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())) {
    const disabled: unknown = parse(new TextDecoder().decode(readFileSync(path)))?.disableAllHooks;
    if (typeof disabled === 'boolean') return disabled ? path : null;
  }
  return null;
}
