import type { Environment } from '../workspace/state-folder';
import { claudeProfile } from './claude/profile';
import { codexProfile } from './codex/profile';
import type { Profile } from './profile';

/** Every agent, in the order of preference. The key is its id and the name of its program. */
export const PROFILES = { claude: claudeProfile, codex: codexProfile };

export type AgentId = keyof typeof PROFILES;
export const AGENT_IDS = Object.keys(PROFILES) as [AgentId, ...AgentId[]];
export const [PREFERRED_AGENT] = AGENT_IDS;

/** "Claude Code or Codex". */
export const ANY_AGENT = AGENT_IDS.map((id) => PROFILES[id].name).join(' or ');

/** The agent of an id or an alias, as a user or a stored record gives it. */
export function agentCalled(name: string | null | undefined): AgentId | null {
  return AGENT_IDS.find((id) => id === name || PROFILES[id].aliases.includes(name ?? '')) ?? null;
}

export function profileOf(name: string | null | undefined): Profile | null {
  const id = agentCalled(name);
  return id && PROFILES[id];
}

/** Whether an agent runs this process as one of its commands. */
export function isAgentsCommand(env: Environment): boolean {
  return AGENT_IDS.some((id) => env[PROFILES[id].commandVariable]);
}
