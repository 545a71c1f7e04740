// Installing, approving and removing the hooks, for the editor and `prpt` alike.
import { DRIVERS } from '../../agents/drivers';
import { AGENT_NAMES } from '../../agents/installed';
import { AGENT_IDS } from '../../agents/profiles';
import type { AgentId } from '../../agents/turn';
import { messageOf } from '../../workspace/errors';
import { settingsOrCautious } from '../../workspace/shared-settings';
import { type Environment, stateFolder } from '../../workspace/state-folder';
import { noteInstalled, noteRemoved } from './cleaned';
import { addEntries, type HookFile, hookFile, isOurOwn, removeEntries, stampInstall, workspaceOf } from './file';
import { hideFromGit, isTracked, showToGit } from './git-exclude';
import { type HookRuntime, installRuntime } from './launcher';
import { addRouting, removeUnusedRouting, routeInAgent } from './routing';
import { findHooks, globalHookState, type HookState, hookState, nameOf, works } from './state';
import { coverWorktrees } from './worktrees';

export const WHAT_IS_RECORDED =
  'PromptPilot records prompts, replies, commands, usage and copies of your files, on this machine only.';
export const WHAT_HOOKS_DO = `${WHAT_IS_RECORDED} The hooks bring that and your constraints to an agent that you start yourself, and shorten noisy output.`;

/** All that a yes to the one question of the set-up allows. */
export function setUpTerms(agents: AgentId[]): string {
  const names = (ids: AgentId[]): string => ids.map((id) => AGENT_NAMES[id]).join(' and ');
  const asking = agents.filter((id) => DRIVERS[id].hooks.approval);
  const approval = asking.length > 0 ? `, and approves them, and no others, in ${names(asking)}` : '';
  return `${WHAT_IS_RECORDED}\nThis installs its hooks for ${names(agents)}${approval}.`;
}

interface HookRequest {
  folder: string;
  agents: AgentId[];
  /** The user's own configuration, for every project, in place of the workspace's. */
  global: boolean;
  env: Environment;
}

/** What happened for one agent. One agent's refusal does not stop the other's. */
export interface HookResult {
  agent: AgentId;
  outcome: 'installed' | 'removed' | 'unchanged' | 'refused';
  message: string;
  /** What the user still has to do, such as approving the hooks in Codex. */
  nextStep: string | null;
  /** How the hooks stand now. After a removal, `active` means that those of the other scope are still there. */
  state: HookState['state'];
}

/** `approve` is the user's explicit yes to approving our hooks, in an agent that asks for that. */
export async function installHooks(
  request: HookRequest & { runtime: HookRuntime; approve?: boolean },
): Promise<HookResult[]> {
  const { folder, env } = request;
  await installRuntime(request.runtime, env);
  return forEachAgent(request, async (file) => {
    const changed = await addEntries(file);
    noteInstalled(file);
    if (file.scope === 'global' && rollsOverIn(folder, env)) await DRIVERS[file.agent].hooks.rollover?.install(env);
    await addRouting(folder, env);
    await coverWorktrees(folder, env);
    const isInGit = file.scope === 'workspace' && (await isTracked(workspaceOf(file.path), file.path, env));
    if (file.scope === 'workspace' && !isInGit && isOurOwn(file))
      await hideFromGit(workspaceOf(file.path), file.path, env);
    if (request.approve) await approveHooks(file.agent, folder, env);
    const { state, advice } = await (file.scope === 'global' ? globalHookState : hookState)(file.agent, folder, env);
    const name = AGENT_NAMES[file.agent];
    const note = isInGit ? ' Git tracks that file. The entries do nothing for anyone without PromptPilot.' : '';
    return {
      outcome: changed ? 'installed' : 'unchanged',
      message: changed
        ? `Installed the ${name} hooks in ${file.path}.${note}`
        : `The ${name} hooks are already in ${file.path}.`,
      nextStep: advice,
      state,
    };
  });
}

function rollsOverIn(folder: string, env: Environment): boolean {
  return settingsOrCautious(stateFolder(folder, env), env, () => {}).rollover === 'auto';
}

/** Only on the user's explicit yes. It approves nobody else's hook, and never trusts the folder. */
export async function approveHooks(agent: AgentId, root: string, env: Environment): Promise<void> {
  const files = (await findHooks(agent, root, env)).flatMap((hook) => (works(hook) ? [hook.file] : []));
  if (await DRIVERS[agent].hooks.approval?.grant({ files, root, env })) await Promise.all(files.map(stampInstall));
}

export async function removeHooks(request: HookRequest): Promise<HookResult[]> {
  const { folder, env } = request;
  // Settings that cannot be read route nothing.
  if (AGENT_IDS.every((id) => request.agents.includes(id))) await routeInAgent(request, false).catch(() => {});
  return forEachAgent(request, async (file) => {
    // An approval that stays behind allows nothing but our own command, so it must not stop the removal.
    await forgetApprovals(file, folder, env).catch(() => {});
    const changed = await removeEntries(file);
    noteRemoved(file);
    if (file.scope === 'global') await DRIVERS[file.agent].hooks.rollover?.remove(env);
    await removeUnusedRouting(file.agent, env);
    if (file.scope === 'workspace') await showToGit(workspaceOf(file.path), file.path, env);
    const name = AGENT_NAMES[file.agent];
    const found = await findHooks(file.agent, folder, env);
    const other = found.find(({ state }) => state !== 'unreadable')?.file?.scope;
    const flag = other === 'global' ? ' --global' : '';
    return {
      outcome: changed ? 'removed' : 'unchanged',
      message: changed ? `Removed the ${name} hooks from ${file.path}.` : `There is no ${name} hook in ${file.path}.`,
      nextStep: other ? `The ${other} hooks still run here. \`prpt uninstall-hook${flag}\` removes them.` : null,
      state: other ? 'active' : 'missing',
    };
  });
}

async function forgetApprovals(file: HookFile, root: string, env: Environment): Promise<void> {
  const isInstalled = (await findHooks(file.agent, root, env)).some((hook) => hook.file?.path === file.path);
  if (isInstalled) await DRIVERS[file.agent].hooks.approval?.withdraw({ files: [file], root, env });
}

async function forEachAgent(
  { folder, agents, global, env }: HookRequest,
  change: (file: HookFile) => Promise<Omit<HookResult, 'agent'>>,
): Promise<HookResult[]> {
  const results: HookResult[] = [];
  for (const agent of agents) {
    let file: HookFile | null = null;
    try {
      file = await hookFile(agent, global ? 'global' : 'workspace', folder, env);
      results.push({ agent, ...(await change(file)) });
    } catch (error) {
      const message = `Could not change ${nameOf(agent, file)}: ${messageOf(error)}.`;
      results.push({ agent, outcome: 'refused', message, nextStep: 'Correct that and try again.', state: 'broken' });
    }
  }
  return results;
}
