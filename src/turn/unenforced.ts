// What a turn shows of enforcement. A policy that bars hooks may be in no file, so only a turn can tell of it.

import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AGENT_NAMES } from '../agents/installed';
import type { AgentId } from '../agents/profiles';
import { canBeChecked } from '../constraints/check';
import { isAgentCommand } from '../routing/offline/instant';
import { OWNER_ONLY_FILE } from '../workspace/private-files';
import { storeOf } from '../workspace/snapshots/reference';
import type { Checkout } from './checkout';
import { type BegunTurn, hasBegun, isRunning, type Turn } from './turn';

/** Some of the agent's own commands reach no hook, and so prove nothing. */
export function wasUnhooked({ prompt, run: { isTaken, hookedDigest, prompts } }: BegunTurn): boolean {
  return isTaken && hookedDigest === null && prompts.every(({ id }) => id !== null) && !isAgentCommand(prompt);
}

export const ranWithoutHooks = (turn: Turn): boolean => hasBegun(turn) && !isRunning(turn) && wasUnhooked(turn);

export function unenforcedWarning(turn: Turn): string | null {
  if (!hasBegun(turn) || !ranWithoutHooks(turn) || !turn.run.constraints.some(canBeChecked)) return null;
  return `No hook ran in ${AGENT_NAMES[turn.agent]}, so your constraints were not enforced in this turn.`;
}

/** It lies with the snapshots, since it only decides when they are taken. */
const hookedFile = (checkout: Checkout, agent: AgentId): string => join(storeOf(checkout), `hooked-${agent}`);

/** Whether hooks ran in this agent's latest turn in the project. */
export const wasLastHooked = (checkout: Checkout, agent: AgentId): boolean => existsSync(hookedFile(checkout, agent));

export function noteHooked(checkout: Checkout, agent: AgentId, isHooked: boolean): void {
  try {
    if (!isHooked) rmSync(hookedFile(checkout, agent), { force: true });
    else if (!wasLastHooked(checkout, agent)) writeFileSync(hookedFile(checkout, agent), '', { mode: OWNER_ONLY_FILE });
  } catch {
    // The next prompt then waits for its snapshot, or has it checked afterwards.
  }
}
