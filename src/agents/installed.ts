import { delimiter, isAbsolute, join } from 'node:path';
import which from 'which';
import type { Environment } from '../workspace/state-folder';
import { AgentId, type InstalledAgent } from './turn';

export const AGENT_NAMES: Record<AgentId, string> = { claude: 'Claude Code', codex: 'Codex' };

/** The command that installs each agent. */
export const INSTALL_HINTS: Record<AgentId, string> = {
  claude: 'npm install -g @anthropic-ai/claude-code',
  codex: 'npm install -g @openai/codex',
};

/** The agents on PATH, Claude Code first. */
export async function findAgents(env: Environment): Promise<InstalledAgent[]> {
  const found = await Promise.all(
    AgentId.options.map(async (id) => {
      const executable = await findProgram(id, env);
      return executable ? [{ id, name: AGENT_NAMES[id], executable }] : [];
    }),
  );
  return found.flat();
}

/** Searches only the absolute folders on PATH: the current folder would let a repository supply the program. */
export async function findProgram(name: string, env: Environment): Promise<string | null> {
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, '$1'));
  for (const folder of folders.filter(isAbsolute)) {
    const found = await which(join(folder, name), { nothrow: true, pathExt: env.PATHEXT });
    if (found) return found;
  }
  return null;
}
