import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { unlessMissing } from '../../workspace/errors';
import { readSharedSettings } from '../../workspace/shared-settings';
import { KEPT_DAYS, spaceUsed } from '../../workspace/snapshots/expire';
import { MEGABYTE } from '../../workspace/snapshots/reference';
import type { Environment } from '../../workspace/state-folder';
import { type Check, ok } from './check';

export async function checkUndo(stateFolder: string, env: Environment): Promise<Check> {
  const projects = dirname(stateFolder);
  const entries = (await unlessMissing(readdir(projects, { withFileTypes: true }))) ?? [];
  let all = 0;
  for (const entry of entries)
    all += entry.isDirectory() ? await spaceUsed({ stateFolder: join(projects, entry.name) }) : 0;
  const size = (bytes: number): string => `${(bytes / MEGABYTE).toFixed(1)} MB`;
  const state = readSharedSettings(stateFolder, env).undo ? 'On.' : 'Switched off.';
  const space = `${size(await spaceUsed({ stateFolder }))} for this project and ${size(all)} for all`;
  return ok('Undo', `${state} Copies of files take ${space}, and are kept for ${KEPT_DAYS} days.`);
}
