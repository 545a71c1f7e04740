// Names a process so that another can tell later whether it still runs.
import { readFileSync } from 'node:fs';
import { hasCode } from './errors';

/** `<pid>-<start>`. The start tells a process from a later one with the same id, where the system shows it. */
export function ownerOf(pid: number): string {
  return `${pid}-${statusOf(pid)?.start ?? ''}`;
}

export const THIS_PROCESS = ownerOf(process.pid);

export function isAlive(owner: string): boolean {
  const [id, start] = owner.split('-');
  const pid = Number(id);
  if (!(pid > 0)) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (!hasCode(error, 'EPERM')) return false;
  }
  const status = statusOf(pid);
  return !status || (!status.isZombie && (!start || status.start === start));
}

function statusOf(pid: number): { start: string; isZombie: boolean } | null {
  if (process.platform !== 'linux') return null;
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return { start: fields[19] ?? '', isZombie: fields[0] === 'Z' };
  } catch {
    return null;
  }
}
