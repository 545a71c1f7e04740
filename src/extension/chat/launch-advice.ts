// What stands between an agent and our hooks. It is looked for beside a launch, so it holds no prompt up.
import type { InstalledAgent } from '../../agents/turn';
import { tooOldMessage } from '../../agents/versions';
import { readSession } from '../../session/store';
import { lastingConstraints, runsHooks, whyUnenforced } from '../../setup/enforcement';
import { hookState } from '../../setup/hooks/state';
import { forCard } from '../../setup/wording';
import { problem } from '../problems';
import type { Problem } from './cards';
import type { EditorFolder } from './editor-folder';

/** `runningSince` is when the agent's process started. */
export async function launchAdvice(
  { cwd, root, store, history }: EditorFolder,
  agent: InstalledAgent,
  runningSince: number,
): Promise<Problem | null> {
  const { env } = process;
  const [tooOld, { state, advice }] = await Promise.all([
    tooOldMessage(agent, env),
    hookState(agent.id, cwd, env, runningSince),
  ]);
  if (tooOld) return problem(tooOld, 'runDoctor');
  if (!advice) return null;
  const constraints = await lastingConstraints(store, readSession(store, history.sessionId), root);
  const unenforced = await whyUnenforced(constraints, agent.id, cwd, env);
  if (state === 'missing') return unenforced === null ? null : problem(forCard(unenforced, cwd, env), 'installHooks');
  const message = forCard(unenforced ?? advice, cwd, env);
  if (state === 'needs-restart') return problem(message, 'showTerminal');
  return problem(message, state === 'unapproved' ? 'approveHooks' : 'runDoctor');
}

export async function hasHooks({ cwd }: EditorFolder, agent: InstalledAgent): Promise<boolean> {
  return runsHooks(agent.id, await hookState(agent.id, cwd, process.env));
}
