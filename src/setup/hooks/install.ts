// Installing and removing the compression hook, for the editor and `prpt` alike.
import { existsSync } from 'node:fs';
import { codexHookObstacle } from '../../agents/codex/hooks/trust';
import { type HookScope, type Obstacle, runtimePaths } from '../../agents/hooks/runtime';
import { AGENT_NAMES, findProgram } from '../../agents/installed';
import type { AgentId } from '../../agents/turn';
import { messageOf } from '../../workspace/errors';
import type { Environment } from '../../workspace/state-folder';
import { addEntries, entriesIn, type HookFile, hookFile, readHookFile, removeEntries, whyIgnored } from './file';
import { type HookRuntime, installRuntime, isRuntimeInstalled } from './launcher';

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
  /** What the user still has to do, such as approving the hook in Codex. */
  nextStep: string | null;
}

/** One configuration file that holds our entries, or that cannot be read. */
type FoundHook = { scope: HookScope } & (
  | { state: 'current' | 'outdated'; file: HookFile; ignored: Obstacle | null }
  | { state: 'unreadable'; problem: string }
);

export async function installHooks(request: HookRequest & { runtime: HookRuntime }): Promise<HookResult[]> {
  await installRuntime(request.runtime, request.env);
  return forEachAgent(request, async (file) => {
    const changed = await addEntries(file);
    const obstacle = whyIgnored(file, (await readHookFile(file)) ?? '') ?? (await missingApproval(file, request));
    const name = AGENT_NAMES[file.agent];
    return {
      outcome: changed ? 'installed' : 'unchanged',
      message: changed ? `Installed the ${name} hook in ${file.path}.` : `The ${name} hook is already in ${file.path}.`,
      nextStep: obstacle && `${obstacle.detail} ${obstacle.fix}`,
    };
  });
}

export function removeHooks(request: HookRequest): Promise<HookResult[]> {
  return forEachAgent(request, async (file) => {
    const changed = await removeEntries(file);
    const name = AGENT_NAMES[file.agent];
    const other = (await findHooks(file.agent, request.folder, request.env)).find(({ state }) => state === 'current');
    const flag = other?.scope === 'global' ? ' --global' : '';
    return {
      outcome: changed ? 'removed' : 'unchanged',
      message: changed ? `Removed the ${name} hook from ${file.path}.` : `There is no ${name} hook in ${file.path}.`,
      nextStep: other ? `The ${other.scope} hook still runs here. \`prpt uninstall-hook${flag}\` removes it.` : null,
    };
  });
}

/** Whether each of these agents has the hook here, in the workspace or globally. Codex's approval is not checked. */
export async function hooksInstalled({ folder, agents, env }: Omit<HookRequest, 'global'>): Promise<boolean> {
  if (!isRuntimeInstalled(env)) return false;
  const found = await Promise.all(agents.map((agent) => findHooks(agent, folder, env)));
  return found.every((hooks) => hooks.some(({ state }) => state === 'current'));
}

/** Brings an installed hook up to date with this copy of PromptPilot and its Node. It installs nothing new. */
export async function refreshHookRuntime({ env, runtime }: { env: Environment; runtime: HookRuntime }): Promise<void> {
  if (existsSync(runtimePaths(env).folder)) await installRuntime(runtime, env);
}

export async function findHooks(agent: AgentId, folder: string, env: Environment): Promise<FoundHook[]> {
  const found: FoundHook[] = [];
  for (const scope of ['workspace', 'global'] as const) {
    let file: HookFile | undefined;
    try {
      file = await hookFile(agent, scope, folder, env);
      const text = await readHookFile(file);
      const state = entriesIn(file, text);
      if (state !== 'none') found.push({ scope, state, file, ignored: whyIgnored(file, text ?? '') });
    } catch (error) {
      found.push({ scope, state: 'unreadable', problem: `Cannot use ${nameOf(agent, file)}: ${messageOf(error)}.` });
    }
  }
  return found;
}

async function forEachAgent(
  { folder, agents, global, env }: HookRequest,
  change: (file: HookFile) => Promise<Omit<HookResult, 'agent'>>,
): Promise<HookResult[]> {
  const results: HookResult[] = [];
  for (const agent of agents) {
    let file: HookFile | undefined;
    try {
      file = await hookFile(agent, global ? 'global' : 'workspace', folder, env);
      results.push({ agent, ...(await change(file)) });
    } catch (error) {
      const message = `Could not change ${nameOf(agent, file)}: ${messageOf(error)}.`;
      results.push({ agent, outcome: 'refused', message, nextStep: 'Correct that and try again.' });
    }
  }
  return results;
}

function nameOf(agent: AgentId, file: HookFile | undefined): string {
  return file?.path ?? `the ${AGENT_NAMES[agent]} configuration`;
}

async function missingApproval(file: HookFile, { folder, env }: HookRequest): Promise<Obstacle | null> {
  if (file.agent !== 'codex') return null;
  const executable = await findProgram('codex', env);
  if (executable) return codexHookObstacle({ executable, folder, commands: [file.command], env });
  return { detail: 'Codex is not on PATH.', fix: 'When you first start it, give the hook its one-time approval.' };
}
