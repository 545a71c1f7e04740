import { execFile, execFileSync } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import type { Environment } from './state-folder';

const TIMEOUT_MS = 30_000;
const SETTING_NAMES = ['config', '--list', '--name-only', '-z'];

/** Runs git and returns its output. A repository's own configuration cannot make it start another program. */
export async function git(
  folder: string,
  args: string[],
  env: Environment,
  { input = '' as string | Buffer, timeoutMs = TIMEOUT_MS, encoding = 'utf8' as BufferEncoding } = {},
): Promise<string> {
  const [allArgs, options] = invocation(folder, args, env);
  const running = promisify(execFile)('git', allArgs, { ...options, encoding, timeout: timeoutMs });
  // If git ends without reading, its exit code says why.
  running.child.stdin?.on('error', () => {}).end(input);
  return (await running).stdout;
}

/** `gitWithoutFilters` for a hook, which has nothing else to do meanwhile. */
export function gitSync(folder: string, args: string[], env: Environment, input = ''): string {
  const ask = ([allArgs, options]: ReturnType<typeof invocation>, text: string): string =>
    execFileSync('git', allArgs, { ...options, stdio: 'pipe', input: text });
  const settingNames = ask(invocation(folder, SETTING_NAMES, env), '');
  return ask(invocation(folder, args, withoutFilters(settingNames, env)), input);
}

function invocation(folder: string, args: string[], env: Environment) {
  const safe = ['core.fsmonitor=false', 'core.hooksPath=/dev/null', 'core.quotePath=false', 'core.safecrlf=false'];
  const options = {
    encoding: 'utf8' as const,
    // Started in the project, a `git` of the project's own could be found first: on Windows, or by a relative PATH.
    cwd: dirname(process.execPath),
    env: {
      ...env,
      GIT_OPTIONAL_LOCKS: '0',
      GIT_NO_LAZY_FETCH: '1',
      // An older git still fetches what a partial clone lacks, through a command that the repository may name.
      GIT_ALLOW_PROTOCOL: 'none',
      NoDefaultCurrentDirectoryInExePath: '1',
      LC_ALL: 'C',
    },
    maxBuffer: 2 ** 28,
    timeout: TIMEOUT_MS,
    windowsHide: true,
  };
  // A worktree of ours lies deep, and Git for Windows otherwise stops at 260 characters.
  const allArgs = [...[...safe, 'core.longpaths=true'].flatMap((setting) => ['-c', setting]), '-C', folder, ...args];
  return [allArgs, options] as const;
}

/**
 * The same for commands that read file contents (`status`, `diff`), which would run content filters. Pass
 * `--ignore-submodules`: a submodule has filters of its own.
 */
export async function gitWithoutFilters(folder: string, args: string[], env: Environment): Promise<string> {
  return git(folder, args, withoutFilters(await git(folder, SETTING_NAMES, env), env));
}

function withoutFilters(settingNames: string, env: Environment): Environment {
  const names = splitAtNul(settingNames);
  const drivers = new Set(names.flatMap((name) => /^(filter\..+)\.[^.]+$/s.exec(name)?.[1] ?? []));
  const overrides = [...drivers].flatMap((driver) => [
    [`${driver}.clean`, ''],
    [`${driver}.process`, ''],
    [`${driver}.required`, 'false'],
  ]);
  const inherited = Number(env.GIT_CONFIG_COUNT) || 0;
  // Passed in the environment because `-c` cannot express a driver name that holds "=".
  const config = overrides.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${inherited + index}`, key],
    [`GIT_CONFIG_VALUE_${inherited + index}`, value],
  ]);
  return {
    ...env,
    ...Object.fromEntries(config),
    GIT_CONFIG_COUNT: String(inherited + overrides.length),
  };
}

export function splitAtNul(output: string): string[] {
  return output.split('\0').filter(Boolean);
}
