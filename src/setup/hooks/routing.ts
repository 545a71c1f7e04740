// Switches the reading of typed prompts on or off, in the settings that the hooks read.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../../workspace/errors';
import { replaceFile } from '../../workspace/replace-file';
import { readSharedSettings, SHARED_SETTINGS_FILE } from '../../workspace/shared-settings';
import {
  type Environment,
  homeFolder,
  makePrivateFolder,
  OWNER_ONLY_FILE,
  stateFolder,
} from '../../workspace/state-folder';

export const ROUTING_OFFER =
  'The small model can also read the prompts that you type in the agent, for their rules and a brief. That spends your quota.';

/** Off takes away only what `on` wrote. A value from the editor's settings is the editor's to change. */
export async function routeInAgent(
  { folder, global, env }: { folder: string; global: boolean; env: Environment },
  isOn: boolean,
): Promise<void> {
  const state = stateFolder(folder, env);
  // It throws for a file that cannot be read, which must not be replaced.
  readSharedSettings(state, env);
  const place = global ? homeFolder(env) : state;
  const path = join(place, SHARED_SETTINGS_FILE);
  const text = new TextDecoder().decode((await unlessMissing(readFile(path))) ?? undefined);
  const { routeInAgent: present, ...others } = JSON.parse(text.trim() || '{}');
  if (!isOn && (present !== true || others.fromEditor?.includes('routeInAgent'))) return;
  makePrivateFolder(place);
  const settings = { ...others, ...(isOn && { routeInAgent: true }) };
  await replaceFile(path, `${JSON.stringify(settings, null, 2)}\n`, OWNER_ONLY_FILE);
}
