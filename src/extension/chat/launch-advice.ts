// What stands between an agent and our hooks. It is looked for beside a launch, so it holds no prompt up.
import type * as vscode from 'vscode';
import type { InstalledAgent } from '../../agents/turn';
import { tooOldMessage } from '../../agents/versions';
import { readSession } from '../../session/store';
import { lastingConstraints, runsHooks, whyUnenforced } from '../../setup/enforcement';
import { WHAT_HOOKS_DO } from '../../setup/hooks/install';
import { hookState, inspectHooks } from '../../setup/hooks/state';
import { forCard } from '../../setup/wording';
import { actions, problem } from '../problems';
import type { Problem } from './cards';
import { type EditorFolder, openedFolder } from './editor-folder';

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

/** Once per folder, and only after a prompt is on its way. */
export async function offerHooks(
  memento: vscode.Memento,
  editorFolder: EditorFolder,
  agent: InstalledAgent,
): Promise<void> {
  const key = editorFolder.keyOf('allHooksOffered');
  if (memento.get(key)) return;
  await memento.update(key, true);
  const { folder, env } = openedFolder(editorFolder);
  const { state } = await inspectHooks(agent.id, folder, env);
  if (state !== 'missing') return;
  editorFolder.history.addNotice({
    topic: 'hooks',
    title: `Use PromptPilot inside ${agent.name} too?`,
    lines: [WHAT_HOOKS_DO],
    actions: actions('installHooks', 'dismiss'),
  });
}
