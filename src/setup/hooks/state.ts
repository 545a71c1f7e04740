// Whether an agent will really run our hooks in a project, and what the user can do if not.
import { statSync } from 'node:fs';
import { DRIVERS } from '../../agents/drivers';
import type { Obstacle } from '../../agents/hooks/runtime';
import { AGENT_NAMES } from '../../agents/installed';
import type { AgentId } from '../../agents/turn';
import { checkoutsOf } from '../../workspace/checkouts';
import { messageOf } from '../../workspace/errors';
import { type Environment, projectRoot } from '../../workspace/state-folder';
import { entriesIn, type HookFile, hookFile, installStamp, readHookFile, whyIgnored } from './file';
import { isRuntimeInstalled } from './launcher';

export interface HookState {
  /**
   * Only `active` means that constraints are enforced. `unapproved` can be mended by `approveHooks`, `blocked` only in
   * the agent, and `broken` by installing again.
   */
  state: 'active' | 'missing' | 'unapproved' | 'blocked' | 'broken' | 'needs-restart';
  /** What is wrong and what to do, for the user. When `active`, at most a reason to install again. */
  advice: string | null;
}

export interface Inspection {
  state: HookState['state'];
  obstacle: Obstacle | null;
  /** The file that the state is about. */
  file: HookFile | null;
}

/** One configuration file that holds our entries, or that cannot be read. */
type FoundHook =
  | { state: 'current' | 'older' | 'outdated'; file: HookFile; ignored: Obstacle | null }
  | { state: 'unreadable'; file: HookFile | null; problem: string };

/** `runningSince` is when the open agent was started, in epoch milliseconds, if one is open. */
export async function hookState(
  agent: AgentId,
  root: string,
  env: Environment,
  runningSince: number | null = null,
): Promise<HookState> {
  const inspection = await inspectHooks(agent, root, env);
  const { obstacle, file } = inspection;
  if (obstacle || !file || runningSince === null || changedAt(installStamp(file)) <= runningSince)
    return stateOf(inspection);
  const advice = `${AGENT_NAMES[agent]} was started before the hooks were ready. Close its terminal, and the next prompt resumes the thread with them.`;
  return { state: 'needs-restart', advice };
}

export async function inspectHooks(agent: AgentId, root: string, env: Environment): Promise<Inspection> {
  return inspect(agent, await findHooks(agent, root, env), root, env);
}

/** How they stand in the projects that have no hooks of their own. */
export async function globalHookState(agent: AgentId, root: string, env: Environment): Promise<HookState> {
  const found = (await findHooks(agent, root, env)).filter(({ file }) => file?.scope === 'global');
  return stateOf(await inspect(agent, found, root, env));
}

function stateOf({ state, obstacle }: Inspection): HookState {
  return { state, advice: obstacle && `${obstacle.detail} ${obstacle.fix}` };
}

async function inspect(agent: AgentId, found: FoundHook[], root: string, env: Environment): Promise<Inspection> {
  const usable = found.flatMap((hook) => (works(hook) && !hook.ignored ? [hook.file] : []));
  const [file] = usable;
  if (!file) {
    const { hooks } = DRIVERS[agent];
    const unusable = whyUnusable(agent, found.find(works) ?? found[0]);
    if (found.some(({ state }) => state === 'unreadable')) return unusable;
    // What bars installed hooks also bars those that a launch brings along.
    const barred = hooks.comeWithLaunch ? await hooks.hindrance({ files: [], root, env }) : null;
    return { ...unusable, ...barred };
  }
  if (!isRuntimeInstalled(env)) {
    return {
      state: 'broken',
      file,
      obstacle: { detail: 'The hook script is missing.', fix: howToInstall(agent, file) },
    };
  }
  const hindrance = await DRIVERS[agent].hooks.hindrance({ files: usable, root, env });
  const isOlder = !found.some((hook) => hook.state === 'current' && !hook.ignored);
  const detail = `The hooks in ${file.path} work, but lack what this version adds.`;
  return { state: 'active', obstacle: isOlder ? { detail, fix: howToInstall(agent, file) } : null, file, ...hindrance };
}

export function works(hook: FoundHook): hook is FoundHook & { state: 'current' | 'older' } {
  return hook.state === 'current' || hook.state === 'older';
}

export async function findHooks(agent: AgentId, folder: string, env: Environment): Promise<FoundHook[]> {
  const found: FoundHook[] = [];
  // In a worktree the agents also read the main checkout's file.
  const [main, ...linked] = checkoutsOf(projectRoot(folder, env));
  const inMain = main && linked.length > 0 ? [['workspace', main.folder] as const] : [];
  const paths = new Set<string>();
  for (const [scope, place] of [['workspace', folder], ...inMain, ['global', folder]] as const) {
    let file: HookFile | null = null;
    try {
      file = await hookFile(agent, scope, place, env);
      if (scope === 'workspace' && paths.has(file.path)) continue;
      paths.add(file.path);
      const text = await readHookFile(file);
      const state = entriesIn(file, text);
      if (state !== 'none') found.push({ state, file, ignored: whyIgnored(file, text ?? '') });
    } catch (error) {
      found.push({ state: 'unreadable', file, problem: `Cannot use ${nameOf(agent, file)}: ${messageOf(error)}.` });
    }
  }
  return found;
}

export function nameOf(agent: AgentId, file: HookFile | null): string {
  return file?.path ?? `the ${AGENT_NAMES[agent]} configuration`;
}

export function howToInstall(agent: AgentId, file: HookFile | null): string {
  const command = `prpt install-hook --tool ${agent}`;
  return file?.scope === 'global'
    ? `Run \`${command} --global\`.`
    : `Run PromptPilot: Install Hooks, or \`${command}\`.`;
}

function whyUnusable(agent: AgentId, hook: FoundHook | undefined): Inspection {
  const file = hook?.file ?? null;
  const fix = howToInstall(agent, file);
  const because = (state: Inspection['state'], detail: string): Inspection => ({
    state,
    file,
    obstacle: { detail, fix },
  });
  if (!hook) return because('missing', `The ${AGENT_NAMES[agent]} hooks are not installed.`);
  if (hook.state === 'unreadable') {
    return { state: 'broken', file, obstacle: { detail: hook.problem, fix: `Correct that first. ${fix}` } };
  }
  if (hook.ignored) return { state: 'broken', file, obstacle: hook.ignored };
  return because('broken', `The entries in ${hook.file.path} are incomplete or belong to another installation.`);
}

function changedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
