// What a turn shows of enforcement. A policy that bars hooks may be in no file, so only a turn can tell of it.
import { AGENT_NAMES } from '../agents/installed';
import { canBeChecked } from '../constraints/check';
import { isAgentCommand } from '../routing/offline/instant';
import { hasBegun, isRunning, type Turn } from './turn';

/** Some of the agent's own commands reach no hook, and so prove nothing. */
export function ranWithoutHooks(turn: Turn): boolean {
  if (!hasBegun(turn) || isRunning(turn) || isAgentCommand(turn.prompt)) return false;
  const { isTaken, hookedDigest, prompts } = turn.run;
  return isTaken && hookedDigest === null && prompts.every(({ id }) => id !== null);
}

export function unenforcedWarning(turn: Turn): string | null {
  if (!hasBegun(turn) || !ranWithoutHooks(turn) || !turn.run.constraints.some(canBeChecked)) return null;
  return `No hook ran in ${AGENT_NAMES[turn.agent]}, so your constraints were not enforced in this turn.`;
}
