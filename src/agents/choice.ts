import { programSetting } from '../workspace/shared-settings';
import type { Environment } from '../workspace/state-folder';
import { AGENT_NAMES, installCommand } from './installed';
import { AgentId, type InstalledAgent } from './turn';

/** The chosen agent comes first, for the small model to use its login. */
export function inOrderOfPreference(agents: InstalledAgent[], chosen: AgentId | null): InstalledAgent[] {
  return agents.toSorted((one, other) => Number(other.id === chosen) - Number(one.id === chosen));
}

export function agentToRun(agents: InstalledAgent[], chosen: AgentId | null): InstalledAgent | null {
  return agents.find(({ id }) => chosen === null || id === chosen) ?? null;
}

export function missingAgentMessage(chosen: AgentId | null, env: Environment = process.env): string {
  const wanted = chosen ? [chosen] : AgentId.options;
  const wrong = wanted.flatMap((id) => wrongPathMessage(id, env) ?? []);
  if (wrong.length > 0) return wrong.join(' ');
  if (chosen)
    return `${AGENT_NAMES[chosen]} is not on PATH. Install it with "${installCommand(chosen)}", or set ${chosen}Path.`;
  const commands = wanted.map((id) => `"${installCommand(id)}"`).join(' or ');
  return `Neither ${wanted.map((id) => AGENT_NAMES[id]).join(' nor ')} is on PATH. Install one with ${commands}.`;
}

/** For an agent that was not found: null unless its path setting is the cause. */
export function wrongPathMessage(id: AgentId, env: Environment): string | null {
  const path = programSetting(`${id}Path`, env);
  return path ? `The setting ${id}Path is ${path}, which is no program. Give the full path, or clear it.` : null;
}
