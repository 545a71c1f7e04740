// Work that the agent does not wait for gets a process of its own, which outlives the hook and the agent.
import { type ChildProcess, spawn } from 'node:child_process';
import type { Environment } from '../workspace/state-folder';

export const BACKGROUND_COMMAND = 'background';

type Job = 'snapshot' | 'read' | 'finish' | 'expire';

interface Place {
  folder: string;
  env: Environment;
}

/** turn/jobs.ts has the jobs. */
export function startJob({ folder, env }: Place, job: Job, args: string[], input = ''): ChildProcess {
  const child = spawn(process.execPath, [...process.argv.slice(1, 2), BACKGROUND_COMMAND, job, ...args], {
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
