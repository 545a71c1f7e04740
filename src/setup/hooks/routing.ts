// Switches the reading of typed prompts on or off, in the settings that the hooks read.
import { readFile, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DRIVERS } from '../../agents/drivers';
import { AGENT_IDS } from '../../agents/profiles';
import { unlessMissing } from '../../workspace/errors';
import { writePrivateFile } from '../../workspace/private-files';
import { replaceFile } from '../../workspace/replace-file';
import { readSharedSettings, SHARED_SETTINGS_FILE, settingsOrCautious } from '../../workspace/shared-settings';
import {
  type Environment,
  fingerprint,
  homeFolder,
  makePrivateFolder,
  OWNER_ONLY_FILE,
  stateFolder,
} from '../../workspace/state-folder';
import type { HookFile } from './file';
import { findHooks } from './state';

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
  if (isOn) await addRouting(folder, env);
}

/** An agent's add-on serves all projects, so each install that uses it leaves a note, and it goes with the last. */
const noteOf = ({ agent, records }: HookFile, env: Environment): string =>
  join(homeFolder(env), `routes-${agent}`, fingerprint(records));

/** Installs or renews the add-ons, where this folder has hooks and routes typed prompts. */
export async function addRouting(folder: string, env: Environment): Promise<void> {
  if (!settingsOrCautious(stateFolder(folder, env), env, () => {}).routeInAgent) return;
  for (const agent of AGENT_IDS) {
    const { routing } = DRIVERS[agent].hooks;
    for (const { file, state } of routing ? await findHooks(agent, folder, env) : []) {
      if (!file || state === 'unreadable') continue;
      writePrivateFile(noteOf(file, env), '');
      await routing?.install(env);
    }
  }
}

export async function removeRouting(file: HookFile, env: Environment): Promise<void> {
  const note = noteOf(file, env);
  await rm(note, { force: true });
  const isLast = await rmdir(dirname(note)).then(
    () => true,
    () => false,
  );
  if (isLast) await DRIVERS[file.agent].hooks.routing?.remove(env);
}
