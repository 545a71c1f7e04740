// Copies the hook scripts to a version-free place, beside the launchers that start them.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { DRIVERS } from '../../agents/drivers';
import { type LaunchHooks, runtimePaths } from '../../agents/hooks/runtime';
import type { AgentId } from '../../agents/profiles';
import { replaceFile } from '../../workspace/replace-file';
import { type Environment, makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';
import { groupOf } from './entries';
import { FORMAT, shellLauncher, windowsLauncher } from './launcher-scripts';

export interface HookRuntime {
  /** Node, or an Electron program that can act as Node. */
  nodePath: string;
  /** The built dist/hook.cjs. The program's other files lie beside it. */
  hookScript: string;
}

const NAMED_BY_DIGEST = /-[\dA-Z]{8}\.cjs$/;

export function isRuntimeInstalled(env: Environment): boolean {
  const { script, sh } = runtimePaths(env);
  return [sh, script].every(existsSync);
}

export async function installRuntime({ nodePath, hookScript }: HookRuntime, env: Environment): Promise<void> {
  const paths = runtimePaths(env);
  const installed = contentsOf(paths.sh);
  if (Number(/launcher, format (\d+)/.exec(installed)?.[1]) > FORMAT) {
    throw new Error(`A newer PromptPilot installed ${paths.sh}, so it was left alone. Update this copy.`);
  }
  makePrivateFolder(paths.residents);
  const parts = readdirSync(dirname(hookScript)).filter((name) => /^hook-.*\.cjs$/.test(name));
  const changed = await Promise.all(
    parts.map((name) => copy(join(dirname(hookScript), name), join(paths.folder, name))),
  );
  // A resident process ends when its file has gone, and the next call starts one of this program.
  if ((await copy(hookScript, paths.script)) || changed.includes(true))
    await removeFrom(paths.residents, (name) => !name.includes('.'));
  const kept = [...parts, basename(paths.script)];
  await removeFrom(paths.folder, (name) => /\.(?:c?js|v8-cache)$/.test(name) && !kept.includes(name));
  await writeIfChanged(paths.sh, shellLauncher(nodePath, env));
  if (process.platform === 'win32') await writeIfChanged(paths.cmd, windowsLauncher(nodePath, env));
}

/** Brings installed hooks up to date with this copy of PromptPilot and its Node. It adds no entry anywhere. */
export async function refreshHookRuntime({ env, runtime }: { env: Environment; runtime: HookRuntime }): Promise<void> {
  if (existsSync(runtimePaths(env).folder)) await installRuntime(runtime, env);
}

/** The hooks that check and follow one launch without an install. Null for an agent that runs only installed ones. */
export async function hooksForLaunch(
  agent: AgentId,
  runtime: HookRuntime,
  env: Environment,
): Promise<LaunchHooks | null> {
  const { hooks } = DRIVERS[agent];
  if (!hooks.comeWithLaunch) {
    await refreshHookRuntime({ env, runtime });
    return null;
  }
  await installRuntime(runtime, env);
  const entries = hooks.entries('workspace', env).filter(({ role }) => role !== 'compress');
  const groupsOf = (event: string) => entries.filter((entry) => entry.event === event).map(groupOf);
  return Object.fromEntries(entries.map(({ event }) => [event, groupsOf(event)]));
}

/** This runs before each prompt, so a file whose name holds its digest is not read unless its size is wrong. */
async function copy(from: string, to: string): Promise<boolean> {
  const isThere = NAMED_BY_DIGEST.test(to) && statSync(from).size === statSync(to, { throwIfNoEntry: false })?.size;
  return !isThere && writeIfChanged(to, readFileSync(from, 'utf8'));
}

const contentsOf = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');

async function writeIfChanged(path: string, contents: string): Promise<boolean> {
  if (contentsOf(path) === contents) return false;
  await replaceFile(path, contents, OWNER_ONLY_FILE);
  return true;
}

async function removeFrom(folder: string, isStale: (name: string) => boolean): Promise<void> {
  await Promise.all(
    readdirSync(folder)
      .filter(isStale)
      .map((name) => rm(join(folder, name), { force: true })),
  );
}
