import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { endGroup, endProcessTree, signalOnOurDeath } from './processes';
import { programBehind } from './programs';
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
  /** Null when the program was stopped, or ended by a signal. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

/** Runs a program to its end and leaves no process behind. Throws only if it cannot start. */
export async function runProgram(file: string, args: string[], options: ProgramOptions): Promise<ProgramResult> {
  const { cwd, env, signal, input = '', shell = false, outputFile } = options;
  const { execa } = await import('execa');
  const [program, ...leading] = shell ? [file] : (await programBehind(file, env)).command;
  signal.throwIfAborted();
  // execa takes any descriptor, but its types list only the first few.
  const output = (outputFile ?? 'pipe') as 'pipe';
  const child = execa(program, [...leading, ...args], {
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

  let stopping: Promise<void> | undefined;
  const stop = (): void => {
    stopping = endProcessTree(pid);
  };
  signal.addEventListener('abort', stop);
  const callOff = signalOnOurDeath(-pid, 'KILL');
  child.once('exit', () => endGroup(pid));
  const { exitCode = null, stdout = '', stderr = '' } = await child;
  signal.removeEventListener('abort', stop);
  await stopping;
  callOff();
  // A program that is asked to end may well exit with 0.
  return { exitCode: stopping ? null : exitCode, stdout, stderr };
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
