import { claudeProfile } from './claude/profile';
import { codexProfile } from './codex/profile';

/** Every agent, in the order of preference. The key is its id and the name of its program. */
export const PROFILES = { claude: claudeProfile, codex: codexProfile };

export type AgentId = keyof typeof PROFILES;
export const AGENT_IDS = Object.keys(PROFILES) as AgentId[];
