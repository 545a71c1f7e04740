import { AGENT_NAMES, INSTALL_HINTS } from './installed';
import { AgentId, type InstalledAgent } from './turn';

/** The chosen agent comes first, for the small model to use its login. */
export function inOrderOfPreference(agents: InstalledAgent[], chosen: AgentId | null): InstalledAgent[] {
  return agents.toSorted((one, other) => Number(other.id === chosen) - Number(one.id === chosen));
}

export function agentToRun(agents: InstalledAgent[], chosen: AgentId | null): InstalledAgent | null {
  return agents.find(({ id }) => chosen === null || id === chosen) ?? null;
}

export function missingAgentMessage(chosen: AgentId | null): string {
  if (chosen) return `${AGENT_NAMES[chosen]} is not on PATH. Install it with "${INSTALL_HINTS[chosen]}".`;
  const commands = AgentId.options.map((id) => `"${INSTALL_HINTS[id]}"`).join(' or ');
  return `Neither Claude Code nor Codex is on PATH. Install one with ${commands}.`;
}
