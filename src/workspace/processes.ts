import { execFile, spawn } from 'node:child_process';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from './errors';

const GRACE_MS = 3000;

export function isProcessAlive(pid: number): boolean {
  return send(pid, 0);
}

/** Asks a process to end, which lets an agent save its state, then kills whatever is left of it and its descendants. */
export async function endProcessTree(pid: number): Promise<void> {
  if (process.platform === 'win32') {
    await outputOf(join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe'), [
      '/T',
      '/F',
      '/PID',
      `${pid}`,
    ]);
    // taskkill can be missing or forbidden.
    send(pid, 'SIGKILL');
    return;
  }
  const tree = await processTree(pid);
  send(pid, 'SIGTERM');
  for (const deadline = Date.now() + GRACE_MS; isProcessAlive(pid) && Date.now() < deadline; ) await sleep(20);
  for (const member of tree) send(member, 'SIGKILL');
}

/** Kills what is left of a process group whose leader has ended. */
export function endGroup(leader: number): void {
  if (process.platform !== 'win32') send(-leader, 'SIGKILL');
}

/**
 * Signals a process, or with a negative id a group, should this process die first, even by SIGKILL: a shell waits for
 * our end of a pipe to close. Returns the function that calls it off. On Windows children end with their parent anyway.
 */
export function signalOnOurDeath(target: number, signal: 'TERM' | 'KILL'): () => void {
  if (process.platform === 'win32') return () => {};
  const script = `read line; kill -s ${signal} -- ${target}`;
  const watcher = spawn('/bin/sh', ['-c', script], { stdio: ['pipe', 'ignore', 'ignore'], detached: true, env: {} });
  // Only a precaution: where no shell can start, the work goes on without it.
  watcher.on('error', () => {});
  return () => watcher.kill('SIGKILL');
}

/** Empty when the process is gone or the system cannot tell. */
export async function commandLineOf(pid: number): Promise<string> {
  if (process.platform === 'win32') return '';
  if (process.platform !== 'linux') return outputOf('/bin/ps', ['-ww', '-o', 'args=', '-p', `${pid}`]);
  return readFile(`/proc/${pid}/cmdline`, 'utf8').catch(emptyIfGone);
}

/** The files that a process and its descendants hold open. Empty where the system cannot tell. */
export async function filesOpenIn(pid: number): Promise<string[]> {
  if (process.platform === 'win32') return [];
  const tree = await processTree(pid);
  if (process.platform !== 'linux') {
    return (await outputOf('/usr/sbin/lsof', ['-nP', '-Fn', '-p', tree.join(',')])).split('\n');
  }
  const lists = tree.map(async (member) => {
    const folder = `/proc/${member}/fd`;
    const descriptors = await readdir(folder).catch(emptyIfGone);
    return Promise.all([...descriptors].map((name) => readlink(join(folder, name)).catch(emptyIfGone)));
  });
  return (await Promise.all(lists)).flat();
}

async function processTree(root: number): Promise<number[]> {
  const table = await parentTable();
  const tree = new Set([root]);
  for (const member of tree) {
    for (const [pid, parent] of table) if (pid && parent === member) tree.add(pid);
  }
  return [...tree];
}

/** Rows of a process id and its parent's. Linux has /proc, whereas slim containers have no `ps`. */
async function parentTable(): Promise<number[][]> {
  if (process.platform !== 'linux') {
    const lines = (await outputOf('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid='])).split('\n');
    return lines.map((line) => line.trim().split(/\s+/).map(Number));
  }
  const rows = (await readdir('/proc')).filter(Number).map(async (pid) => {
    const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(emptyIfGone);
    const [, , parent] = stat.slice(stat.lastIndexOf(')')).split(' ');
    return [Number(pid), Number(parent)];
  });
  return Promise.all(rows);
}

/** Whether the process was there to receive the signal, and ours to signal. */
function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    emptyIfGone(error);
    return false;
  }
}

function emptyIfGone(error: unknown): '' {
  if (['ENOENT', 'ESRCH', 'EACCES', 'EPERM'].some((code) => hasCode(error, code))) return '';
  throw error;
}

/** These tools exit with an error when one of the processes has already gone, which is no fault here. */
function outputOf(program: string, args: string[]): Promise<string> {
  return new Promise((resolve) => execFile(program, args, { windowsHide: true }, (_, output) => resolve(output)));
}
