// What stands between an agent and our hooks. It is looked for beside a launch, so it holds no prompt up.
import { DRIVERS } from '../../agents/drivers';
import type { InstalledAgent } from '../../agents/turn';
import { tooOldMessage } from '../../agents/versions';
import { hookState } from '../../setup/hooks/state';
import { forCard } from '../../setup/wording';
import { problem } from '../problems';
import type { Problem } from './cards';
import type { EditorFolder } from './editor-folder';

/** `runningSince` is when the agent's process started. */
export async function launchAdvice(
  { cwd }: EditorFolder,
  agent: InstalledAgent,
  runningSince: number,
): Promise<Problem | null> {
  const { env } = process;
  const [tooOld, { state, advice }] = await Promise.all([
    tooOldMessage(agent, env),
    hookState(agent.id, cwd, env, runningSince),
  ]);
  if (tooOld) return problem(tooOld, 'runDoctor');
  if (!advice || state === 'missing') return null;
  const message = forCard(advice, cwd, env);
  if (state === 'needs-restart') return problem(message, 'showTerminal');
  return problem(message, state === 'unapproved' ? 'approveHooks' : 'runDoctor');
}

/** A launch of ours can bring the hooks along, and then needs no install. */
export async function hasHooks({ cwd }: EditorFolder, agent: InstalledAgent): Promise<boolean> {
  const { state } = await hookState(agent.id, cwd, process.env);
  return state === 'active' || (DRIVERS[agent.id].hooks.comeWithLaunch && state !== 'blocked');
}
