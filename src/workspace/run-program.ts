import { spawnSync } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasCode } from './errors';
import type { Environment } from './state-folder';

export interface ProgramOptions {
  cwd: string;
  env: Environment;
  /** Ends the program and everything that it started. */
  signal: AbortSignal;
  input?: string;
  /** Treats `file` as a command line. */
  shell?: boolean;
  /** An open file that takes both streams in the order written, instead of `stdout` and `stderr`. */
  outputFile?: number;
}

export interface ProgramResult {
  /** Null when the program was ended by a signal. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

/** Runs a program to its end and leaves no process behind. Throws only if it cannot start. */
export async function runProgram(file: string, args: string[], options: ProgramOptions): Promise<ProgramResult> {
  const { cwd, env, signal, input = '', shell = false, outputFile } = options;
  const { execa } = await import('execa');
  signal.throwIfAborted();
  // execa takes any descriptor, but its types list only the first few.
  const output = (outputFile ?? 'pipe') as 'pipe';
  const child = execa(file, args, {
    cwd,
    env,
    extendEnv: false,
    input,
    shell,
    stdout: output,
    stderr: output,
    // A process group of its own, which can be ended as one.
    detached: process.platform !== 'win32',
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) throw new Error(`Could not start ${file} (${(await child).code})`);

  const stop = (): void => killTree(pid, env);
  signal.addEventListener('abort', stop);
  process.on('exit', stop);
  if (process.platform !== 'win32') child.once('exit', () => killGroup(pid));
  const { exitCode = null, stdout = '', stderr = '' } = await child;
  signal.removeEventListener('abort', stop);
  process.off('exit', stop);
  return { exitCode, stdout, stderr };
}

/** Gives `use` an empty, owner-only folder and removes it afterwards. */
export async function inScratchFolder<T>(env: Environment, use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(env.TMPDIR || tmpdir(), 'promptpilot-'));
  try {
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function killTree(root: number, env: Environment): void {
  if (process.platform === 'win32') {
    const taskkill = join(env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    spawnSync(taskkill, ['/pid', String(root), '/t', '/f'], { windowsHide: true });
    return;
  }
  // Test runners start browsers and servers in groups of their own, which only their ancestry gives away.
  const table = spawnSync('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8', env: {} }).stdout ?? '';
  const processes = table.split('\n').map((row) => row.trim().split(/\s+/).map(Number));
  const tree = new Set([root]);
  for (const member of tree) {
    for (const [pid, parent] of processes) if (pid && parent === member) tree.add(pid);
  }
  for (const pid of tree) killGroup(pid);
}

function killGroup(leader: number): void {
  try {
    process.kill(-leader, 'SIGKILL');
  } catch (error) {
    // No such group, or one that is not ours to end.
    if (!hasCode(error, 'ESRCH') && !hasCode(error, 'EPERM')) throw error;
  }
}
