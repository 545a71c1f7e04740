// Work that the agent does not wait for, or that needs much memory, gets a process of its own.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { promisify } from 'node:util';
import { isSnapshotName } from '../workspace/snapshots/manifest';
import type { CheckoutFolders, Snapshot } from '../workspace/snapshots/reference';
import type { Environment } from '../workspace/state-folder';

export const BACKGROUND_COMMAND = 'background';

type Job = 'snapshot' | 'whole' | 'read' | 'finish' | 'expire';

interface Place {
  folder: string;
  env: Environment;
}

/** turn/jobs.ts has the jobs. */
const argsOf = (job: Job, args: string[]): string[] => [...process.argv.slice(1, 2), BACKGROUND_COMMAND, job, ...args];

/** The job outlives the hook and the agent. */
export function startJob({ folder, env }: Place, job: Job, args: string[], input = ''): ChildProcess {
  const child = spawn(process.execPath, argsOf(job, args), {
    cwd: folder,
    env,
    detached: true,
    windowsHide: true,
    stdio: [input ? 'pipe' : 'ignore', 'ignore', 'ignore'],
  });
  child.stdin?.on('error', () => {}).end(input);
  child.on('error', () => {}).unref();
  return child;
}

export async function takeSnapshotApart(
  { folder, stateFolder, env }: CheckoutFolders,
  { signal }: { signal: AbortSignal },
): Promise<Snapshot> {
  const options = { cwd: folder, env, signal };
  const { stdout } = await promisify(execFile)(process.execPath, argsOf('whole', [stateFolder]), options);
  // The hook's program ends with 0 whatever goes wrong.
  if (!isSnapshotName(stdout)) throw new Error('The snapshot failed.');
  return stdout;
}
