// Copies the hook script to a version-free place, beside launchers that start it without `node` on PATH.
import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { quoteForShell, runtimePaths } from '../../agents/hooks/runtime';
import { replaceFile } from '../../workspace/replace-file';
import { type Environment, homeFolder, makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';
import { CACHE_SUFFIX, withCodeCache } from './code-cache';

export interface HookRuntime {
  /** Node, or an Electron program that can act as Node. */
  nodePath: string;
  /** The built dist/hook.cjs. */
  hookScript: string;
}

const FORMAT = 1;
const HEADER = `PromptPilot hook launcher, format ${FORMAT}. Edits are overwritten.`;
/** A project's own Node settings must not load code into the hook, slow it down or make it write files. */
const CLEARED_VARIABLES = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS', 'NODE_V8_COVERAGE'];

export function isRuntimeInstalled(env: Environment): boolean {
  const { script, sh } = runtimePaths(env);
  return existsSync(script) && existsSync(sh);
}

export async function installRuntime({ nodePath, hookScript }: HookRuntime, env: Environment): Promise<void> {
  const paths = runtimePaths(env);
  const installed = await contentsOf(paths.sh);
  if (Number(/launcher, format (\d+)/.exec(installed)?.[1]) > FORMAT) {
    throw new Error(`A newer PromptPilot installed ${paths.sh}, so it was left alone. Update this copy.`);
  }
  makePrivateFolder(paths.folder);
  if (await writeIfChanged(paths.script, withCodeCache(await readFile(hookScript, 'utf8')))) {
    const caches = (await readdir(paths.folder)).filter((name) => name.endsWith(CACHE_SUFFIX));
    await Promise.all(caches.map((name) => rm(join(paths.folder, name), { force: true })));
  }
  await writeIfChanged(paths.sh, shellLauncher(nodePath, env));
  if (process.platform === 'win32') await writeIfChanged(paths.cmd, windowsLauncher(nodePath, env));
}

function shellLauncher(nodePath: string, env: Environment): string {
  const [node, script, home] = [nodePath, runtimePaths(env).script, homeFolder(env)].map(quoteForShell);
  return [
    '#!/bin/sh',
    `# ${HEADER}`,
    `[ -x ${node} ] && [ -f ${script} ] || exit 0`,
    // An agent started by hand may not have the variable, and a relative value would follow the agent's `cd`.
    `case \${PROMPTPILOT_HOME-} in /* | ?:*) ;; *) PROMPTPILOT_HOME=${home} ;; esac`,
    `unset ${CLEARED_VARIABLES.join(' ')}`,
    'export PROMPTPILOT_HOME ELECTRON_RUN_AS_NODE=1',
    `exec ${node} ${script} "$@"`,
    '',
  ].join('\n');
}

export function windowsLauncher(nodePath: string, env: Environment): string {
  const node = `"${nodePath.replaceAll('%', '%%')}"`;
  const script = `"%~dp0${basename(runtimePaths(env).script)}"`;
  return [
    '@echo off',
    `rem ${HEADER}`,
    'setlocal DisableDelayedExpansion',
    // This file is UTF-8, and cmd.exe reads it in the console's code page.
    'chcp 65001 >nul <nul',
    `if not exist ${node} exit /b 0`,
    `if not exist ${script} exit /b 0`,
    'if not defined PROMPTPILOT_HOME set "PROMPTPILOT_HOME=%~dp0.."',
    ...CLEARED_VARIABLES.map((name) => `set "${name}="`),
    'set "ELECTRON_RUN_AS_NODE=1"',
    `${node} ${script} %* 2>nul`,
    'exit /b 0',
    '',
  ].join('\r\n');
}

async function contentsOf(path: string): Promise<string> {
  return existsSync(path) ? readFile(path, 'utf8') : '';
}

async function writeIfChanged(path: string, contents: string): Promise<boolean> {
  if ((await contentsOf(path)) === contents) return false;
  await replaceFile(path, contents, OWNER_ONLY_FILE);
  return true;
}
