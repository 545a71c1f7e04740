// Switches the reading of typed prompts on or off, in the settings that the hooks read.
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DRIVERS } from '../../agents/drivers';
import { namesIn, textOf } from '../../agents/files';
import { namesOurHook } from '../../agents/hooks/runtime';
import { AGENT_IDS, type AgentId } from '../../agents/profiles';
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

/** An agent's add-on serves all projects, so each file of hooks that uses it is noted here, and it goes with the last. */
const notesOf = (agent: AgentId, env: Environment): string => join(homeFolder(env), `routes-${agent}`);

/** Installs or renews the add-ons, where this folder has hooks and routes typed prompts. */
export async function addRouting(folder: string, env: Environment): Promise<void> {
  if (!settingsOrCautious(stateFolder(folder, env), env, () => {}).routeInAgent) return;
  for (const agent of AGENT_IDS) {
    const { routing } = DRIVERS[agent].hooks;
    for (const { file, state } of routing ? await findHooks(agent, folder, env) : []) {
      if (!file || state === 'unreadable') continue;
      writePrivateFile(join(notesOf(agent, env), fingerprint(file.path)), file.path);
      await routing?.install(env);
    }
  }
}

/** The files decide, since a project or a worktree can be deleted with its hooks in it. */
export async function removeUnusedRouting(agent: AgentId, env: Environment): Promise<void> {
  const notes = notesOf(agent, env);
  let isUsed = false;
  for (const note of (await namesIn(notes)).map((name) => join(notes, name))) {
    if (namesOurHook(await textOf((await textOf(note)) ?? ''))) isUsed = true;
    else await rm(note, { force: true });
  }
  if (isUsed) return;
  await DRIVERS[agent].hooks.routing?.remove(env);
  await rm(notes, { recursive: true, force: true });
}
