// Whether constraints are enforced in the agent that we would launch now, for all that shows them.
import { DRIVERS } from '../agents/drivers';
import { AGENT_NAMES } from '../agents/installed';
import type { AgentId } from '../agents/turn';
import { canBeChecked } from '../constraints/check';
import type { Constraint } from '../constraints/record';
import { projectRules } from '../session/constraints/project';
import { standingIn } from '../session/constraints/standing';
import type { Session } from '../session/session';
import type { Store } from '../session/store';
import type { Environment } from '../workspace/state-folder';
import { type HookState, hookState } from './hooks/state';

/** A launch of ours can bring the hooks along, and then needs no install. */
export function runsHooks(agent: AgentId, { state }: HookState): boolean {
  return state === 'active' || (DRIVERS[agent].hooks.comeWithLaunch && state !== 'blocked');
}

/** Null if they are enforced, or if none of them could be. */
export async function whyUnenforced(
  constraints: Constraint[],
  agent: AgentId,
  folder: string,
  env: Environment,
): Promise<string | null> {
  if (!constraints.some(canBeChecked)) return null;
  const hooks = await hookState(agent, folder, env);
  return runsHooks(agent, hooks) ? null : `Your constraints are not enforced in ${AGENT_NAMES[agent]}. ${hooks.advice}`;
}

export async function lastingConstraints(store: Store, session: Session, root: string): Promise<Constraint[]> {
  return [...standingIn(session), ...(await projectRules(store, root)).constraints];
}
