// Whether an agent will really run our hooks in a project, and what the user can do if not.
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileDisablingHooks } from '../../agents/claude/hooks/switch';
import { globalHooksFile } from '../../agents/codex/hooks/claim';
import { type CodexHooks, isApproved, listCodexHooks } from '../../agents/codex/hooks/trust';
import { type Obstacle, roleOf } from '../../agents/hooks/runtime';
import { AGENT_NAMES, findAgents } from '../../agents/installed';
import type { AgentId } from '../../agents/turn';
import { messageOf } from '../../workspace/errors';
import type { Environment } from '../../workspace/state-folder';
import { entriesIn, type HookFile, hookFile, installStamp, readHookFile, whyIgnored } from './file';
import { isRuntimeInstalled } from './launcher';

export interface HookState {
  /**
   * Only `active` means that constraints are enforced. `compress-only` is what version 1.0 installed, `unapproved`
   * can be mended by `approveCodexHooks`, `blocked` only in the agent, and `broken` by installing again.
   */
  state: 'active' | 'missing' | 'compress-only' | 'unapproved' | 'blocked' | 'broken' | 'needs-restart';
  /** What is wrong and what to do, for the user. Null when `active`. */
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
  | { state: 'current' | 'compress-only' | 'outdated'; file: HookFile; ignored: Obstacle | null }
  | { state: 'unreadable'; file: HookFile | null; problem: string };

const REVIEW = 'approve the PromptPilot hooks under "Hooks need review".';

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
  const usable = found.flatMap((hook) => (hook.state === 'current' && !hook.ignored ? [hook.file] : []));
  const [file] = usable;
  if (!file) return whyUnusable(agent, found.find(({ state }) => state === 'current') ?? found[0]);
  if (!isRuntimeInstalled(env)) {
    return {
      state: 'broken',
      file,
      obstacle: { detail: 'The hook script is missing.', fix: howToInstall(agent, file) },
    };
  }
  if (agent === 'codex') return { file, ...(await askCodex(usable, root, env)) };
  const disabledIn = fileDisablingHooks(root, env);
  if (!disabledIn) return { state: 'active', file, obstacle: null };
  const obstacle = { detail: 'Claude Code runs no hooks here.', fix: `Remove "disableAllHooks" from ${disabledIn}.` };
  return { state: 'blocked', file, obstacle };
}

export async function findHooks(agent: AgentId, folder: string, env: Environment): Promise<FoundHook[]> {
  const found: FoundHook[] = [];
  for (const scope of ['workspace', 'global'] as const) {
    let file: HookFile | null = null;
    try {
      file = await hookFile(agent, scope, folder, env);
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
  return hook.state === 'compress-only'
    ? because('compress-only', `The ${AGENT_NAMES[agent]} hook is an earlier version's, and only shortens output.`)
    : because('broken', `The entries in ${hook.file.path} are incomplete or belong to another installation.`);
}

async function askCodex(files: HookFile[], root: string, env: Environment): Promise<Omit<Inspection, 'file'>> {
  const blocked = (detail: string, fix: string) => ({ state: 'blocked', obstacle: { detail, fix } }) as const;
  const start = 'Start `codex` in this project';
  let listing: CodexHooks;
  try {
    listing = await rememberedListing(files, root, env);
  } catch (error) {
    return blocked(`Codex did not say whether the hooks are approved: ${messageOf(error)}.`, `${start} and ${REVIEW}`);
  }
  const ours = ownHooks(listing, files);
  if (ours.length === 0) {
    return listing.problem
      ? blocked(`Codex does not load the hooks: ${listing.problem}`, 'Correct the file that Codex names.')
      : blocked('Codex does not trust this folder yet.', `${start}, trust the folder, and ${REVIEW}`);
  }
  // With both scopes installed, either one's entry will do.
  const purposeOf = ({ key, command }: (typeof ours)[number]): string => `${key.split(':').at(-3)} ${roleOf(command)}`;
  const covers = (hooks: typeof ours): boolean =>
    new Set(hooks.map(purposeOf)).size === new Set(ours.map(purposeOf)).size;
  if (covers(ours.filter((hook) => hook.enabled && isApproved(hook)))) return { state: 'active', obstacle: null };
  if (!covers(ours.filter(({ enabled }) => enabled))) {
    return blocked('A PromptPilot hook is switched off in Codex.', `${start}, type /hooks and switch it on.`);
  }
  const fix = `Run \`prpt install-hook --approve${files[0]?.scope === 'global' ? ' --global' : ''}\`, or start \`codex\` and ${REVIEW}`;
  return {
    state: 'unapproved',
    obstacle: { detail: 'Codex skips the hooks until it has your one-time approval.', fix },
  };
}

/** Those whose command is exactly one that we would write. */
export function ownHooks({ hooks }: CodexHooks, files: HookFile[]): CodexHooks['hooks'] {
  const commands = files.flatMap(({ entries }) => entries.map(({ handler }) => handler.command));
  return hooks.filter(({ command }) => command && commands.includes(command));
}

const listings = new Map<string, { version: string; listing: CodexHooks }>();

/** Asking starts a process, so the answer is kept until one of the files that decide it changes. */
async function rememberedListing(files: HookFile[], root: string, env: Environment): Promise<CodexHooks> {
  const configs = [dirname(globalHooksFile(env)), join(root, '.codex')].map((folder) => join(folder, 'config.toml'));
  const version = [...configs, ...files.map(({ path }) => path)].map((path) => `${path} ${changedAt(path)}`).join();
  const known = listings.get(root);
  if (known?.version === version) return known.listing;
  const executable = await codexProgram(env);
  if (!executable) throw new Error('it is not on PATH');
  const listing = await listCodexHooks({ executable, env }, root);
  listings.set(root, { version, listing });
  return listing;
}

export async function codexProgram(env: Environment): Promise<string | null> {
  return (await findAgents(env)).find(({ id }) => id === 'codex')?.executable ?? null;
}

function changedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
