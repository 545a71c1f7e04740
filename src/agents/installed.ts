import { realpath } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { findIn, findProgram, unquoted } from '../workspace/programs';
import { programSetting } from '../workspace/shared-settings';
import { type Environment, userHome } from '../workspace/state-folder';
import { installFolders } from './install-folders';
import { AGENT_IDS, type AgentId, PROFILES } from './profiles';
import type { InstalledAgent } from './turn';

export const AGENT_NAMES = Object.fromEntries(AGENT_IDS.map((id) => [id, PROFILES[id].name])) as Record<
  AgentId,
  string
>;

export function installCommand(id: AgentId): string {
  return `npm install -g ${PROFILES[id].install.npm}`;
}

/** The installed agents, in the order of preference. */
export async function findAgents(env: Environment): Promise<InstalledAgent[]> {
  const found = await Promise.all(
    AGENT_IDS.map(async (id) => {
      const executable = await findAgent(id, env);
      return executable ? [{ id, name: AGENT_NAMES[id], executable }] : [];
    }),
  );
  return found.flat();
}

/** The user's setting decides. Without one: PATH, the usual install folders, then the official extension. */
export async function findAgent(id: AgentId, env: Environment): Promise<string | null> {
  const chosen = programSetting(`${id}Path`, env);
  const found = chosen
    ? await findChosen(chosen, id, env)
    : ((await findProgram(id, env)) ?? (await findIn(await installFolders(id, env), id, env)));
  const needsNoNode = !PROFILES[id].install.nativeFolders;
  return !found || needsNoNode || (await findProgram('node', env)) ? found : nativeProgram(id, found);
}

/** Takes a path as people paste it: in quotes, from `~`, or to the program's folder. A bare name is on PATH. */
async function findChosen(setting: string, id: AgentId, env: Environment): Promise<string | null> {
  const path = unquoted(setting).replace(/^~(?=[\\/])/, () => userHome(env));
  if (path === basename(path)) return findProgram(path, env);
  return (await findIn([dirname(path)], basename(path), env)) ?? findIn([path], id, env);
}

async function nativeProgram(id: AgentId, executable: string): Promise<string> {
  try {
    const folders = PROFILES[id].install.nativeFolders?.(await realpath(executable)) ?? [];
    return (await findIn(folders, id, {})) ?? executable;
  } catch {
    // With another layout the script's own error names the missing Node.
    return executable;
  }
}
