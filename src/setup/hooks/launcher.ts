// Copies the hook scripts to a version-free place, beside the launchers that start them.
import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DRIVERS } from '../../agents/drivers';
import { type LaunchHooks, runtimePaths } from '../../agents/hooks/runtime';
import type { AgentId } from '../../agents/profiles';
import { replaceFile } from '../../workspace/replace-file';
import { type Environment, makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';
import { DIGEST_NAME, withCodeCache } from './code-cache';
import { groupOf } from './entries';
import { FORMAT, shellLauncher, windowsLauncher } from './launcher-scripts';

export interface HookRuntime {
  /** Node, or an Electron program that can act as Node. */
  nodePath: string;
  /** The built dist/hook.cjs. The other bundles lie beside it. */
  hookScript: string;
}

export function isRuntimeInstalled(env: Environment): boolean {
  const { scripts, sh } = runtimePaths(env);
  return [sh, ...Object.values(scripts)].every(existsSync);
}

export async function installRuntime({ nodePath, hookScript }: HookRuntime, env: Environment): Promise<void> {
  const paths = runtimePaths(env);
  const installed = await contentsOf(paths.sh);
  if (Number(/launcher, format (\d+)/.exec(installed)?.[1]) > FORMAT) {
    throw new Error(`A newer PromptPilot installed ${paths.sh}, so it was left alone. Update this copy.`);
  }
  makePrivateFolder(paths.folder);
  const digests = await Promise.all(
    (['compress', 'check', 'turn'] as const).map(async (role) => {
      const bundle = role === 'compress' ? hookScript : join(dirname(hookScript), `hook-${role}.cjs`);
      const { digest, starter, source } = withCodeCache(await readFile(bundle, 'utf8'), role);
      await writeIfChanged(join(paths.folder, source.name), source.text);
      await writeIfChanged(paths.scripts[role], starter);
      return digest;
    }),
  );
  const isStale = (name: string): boolean => DIGEST_NAME.test(name) && !digests.some((each) => name.startsWith(each));
  const stale = (await readdir(paths.folder)).filter(isStale);
  await Promise.all(stale.map((name) => rm(join(paths.folder, name), { force: true })));
  await writeIfChanged(paths.reader, await readFile(join(dirname(hookScript), 'hook-reader.cjs'), 'utf8'));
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

async function contentsOf(path: string): Promise<string> {
  return existsSync(path) ? readFile(path, 'utf8') : '';
}

async function writeIfChanged(path: string, contents: string): Promise<void> {
  if ((await contentsOf(path)) !== contents) await replaceFile(path, contents, OWNER_ONLY_FILE);
}
