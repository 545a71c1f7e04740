import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Environment } from './state-folder';

const run = promisify(execFile);
const TIMEOUT_MS = 30_000;

/** Runs git and returns its output. A repository's own configuration cannot make it start another program. */
export async function git(folder: string, args: string[], env: Environment): Promise<string> {
  const safe = ['core.fsmonitor=false', 'core.hooksPath=/dev/null', 'core.quotePath=false', 'core.safecrlf=false'];
  const { stdout } = await run('git', [...safe.flatMap((setting) => ['-c', setting]), ...args], {
    cwd: folder,
    env: {
      ...env,
      GIT_OPTIONAL_LOCKS: '0',
      GIT_NO_LAZY_FETCH: '1',
      NoDefaultCurrentDirectoryInExePath: '1',
      LC_ALL: 'C',
    },
    maxBuffer: 2 ** 28,
    timeout: TIMEOUT_MS,
    windowsHide: true,
  });
  return stdout;
}

/** The same for commands that read file contents (`add`, `status`, `diff`), which would run content filters. */
export async function gitWithoutFilters(folder: string, args: string[], env: Environment): Promise<string> {
  const names = splitAtNul(await git(folder, ['config', '--list', '--name-only', '-z'], env));
  const drivers = new Set(names.flatMap((name) => /^(filter\..+)\.[^.]+$/s.exec(name)?.[1] ?? []));
  const overrides = [...drivers].flatMap((driver) => [
    [`${driver}.clean`, ''],
    [`${driver}.process`, ''],
    [`${driver}.required`, 'false'],
  ]);
  // Passed in the environment because `-c` cannot express a driver name that holds "=".
  const config = overrides.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return git(folder, args, { ...env, ...Object.fromEntries(config), GIT_CONFIG_COUNT: String(overrides.length) });
}

export function splitAtNul(output: string): string[] {
  return output.split('\0').filter(Boolean);
}
