import { readdir, realpath } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { findIn, findProgram, unquoted } from '../workspace/programs';
import { programSetting } from '../workspace/shared-settings';
import { type Environment, userHome } from '../workspace/state-folder';
import { installFolders } from './install-folders';
import { AgentId, type InstalledAgent } from './turn';

export const AGENT_NAMES: Record<AgentId, string> = { claude: 'Claude Code', codex: 'Codex' };
export const NPM_PACKAGES: Record<AgentId, string> = { claude: '@anthropic-ai/claude-code', codex: '@openai/codex' };

/** The command that installs each agent. */
export const INSTALL_HINTS: Record<AgentId, string> = {
  claude: `npm install -g ${NPM_PACKAGES.claude}`,
  codex: `npm install -g ${NPM_PACKAGES.codex}`,
};

/** The installed agents, Claude Code first. */
export async function findAgents(env: Environment): Promise<InstalledAgent[]> {
  const found = await Promise.all(
    AgentId.options.map(async (id) => {
      const executable = await findAgent(id, env);
      return executable ? [{ id, name: AGENT_NAMES[id], executable }] : [];
    }),
  );
  return found.flat();
}

/** The user's setting decides. Without one: PATH, the usual install folders, then the official extension. */
async function findAgent(id: AgentId, env: Environment): Promise<string | null> {
  const chosen = programSetting(`${id}Path`, env);
  const found = chosen
    ? await findChosen(chosen, id, env)
    : ((await findProgram(id, env)) ?? (await findIn(await installFolders(id, env), id, env)));
  return found && id === 'codex' && !(await findProgram('node', env)) ? nativeCodex(found) : found;
}

/** Takes a path as people paste it: in quotes, from `~`, or to the program's folder. A bare name is on PATH. */
async function findChosen(setting: string, id: AgentId, env: Environment): Promise<string | null> {
  const path = unquoted(setting).replace(/^~(?=[\\/])/, () => userHome(env));
  if (path === basename(path)) return findProgram(path, env);
  return (await findIn([dirname(path)], basename(path), env)) ?? findIn([path], id, env);
}

/** npm installs Codex as a Node script that starts a native program, which needs no Node. */
async function nativeCodex(executable: string): Promise<string> {
  try {
    const script = await realpath(executable);
    const manifest = `${NPM_PACKAGES.codex}-${process.platform}-${process.arch}/package.json`;
    if (basename(script) !== 'codex.js') return executable;
    const vendor = join(dirname(createRequire(script).resolve(manifest)), 'vendor');
    const folders = (await readdir(vendor)).map((target) => join(vendor, target, 'bin'));
    return (await findIn(folders, 'codex', {})) ?? executable;
  } catch {
    // With another layout the script's own error names the missing Node.
    return executable;
  }
}

export { findProgram };
