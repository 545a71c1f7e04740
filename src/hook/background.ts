// Work that the agent does not wait for gets a process of its own, which outlives the hook and the agent.
import { type ChildProcess, spawn } from 'node:child_process';
import type { Environment } from '../workspace/state-folder';

export const BACKGROUND_COMMAND = 'background';

interface Place {
  folder: string;
  env: Environment;
}

export function startDetached({ folder, env }: Place, args: string[], input = ''): ChildProcess {
  const options = { cwd: folder, env, detached: true, windowsHide: true };
  const child = spawn(process.execPath, args, { ...options, stdio: [input ? 'pipe' : 'ignore', 'ignore', 'ignore'] });
  child.stdin?.on('error', () => {}).end(input);
  child.on('error', () => {}).unref();
  return child;
}

/** turn/jobs.ts has the jobs. */
export function startJob(
  place: Place,
  job: 'snapshot' | 'finish' | 'expire',
  args: string[],
  input = '',
): ChildProcess {
  return startDetached(place, [...process.argv.slice(1, 2), BACKGROUND_COMMAND, job, ...args], input);
}
