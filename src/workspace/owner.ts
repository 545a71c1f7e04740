// Names a process so that another can tell later whether it still runs.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { hasCode } from './errors';

/** Asking the system starts a program, so an answer serves this long. */
const ANSWER_LIFE_MS = 10 * 60_000;
/** No id comes round again so soon, and so a contested lock starts no program. */
const RECENT_MS = 30_000;
const ASKING_MS = 5000;
/** Start times come in whole seconds, and a clock that is set right a little must not make a live owner dead. */
const SLACK_MS = 5000;
const starts = new Map<number, { askedAt: number; startedAt: number | null }>();

/**
 * `<pid>-<mark>`. The mark tells a process from a later one with the same id: on Linux it is the start in clock ticks.
 * Elsewhere it is `t` and the time of naming, which costs nothing, since a later process started after that.
 */
export function ownerOf(pid: number, platform = process.platform): string {
  return `${pid}-${platform === 'linux' ? (statusOf(pid)?.start ?? '') : `t${Date.now()}`}`;
}

export const THIS_PROCESS = ownerOf(process.pid);

/** `ifUnsure` is the answer when a process has the id, and the system does not say when it started. */
export function isAlive(owner: string, { ifUnsure = true } = {}): boolean {
  const [id, mark] = owner.split('-');
  const pid = Number(id);
  if (!(pid > 0)) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (!hasCode(error, 'EPERM')) return false;
  }
  if (mark?.startsWith('t')) return owner === THIS_PROCESS || (startedBefore(pid, Number(mark.slice(1))) ?? ifUnsure);
  const status = statusOf(pid);
  return status ? !status.isZombie && (mark ? status.start === mark : ifUnsure) : ifUnsure;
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

/** Null where the system does not say. */
function startedBefore(pid: number, namedAt: number): boolean | null {
  const now = Date.now();
  if (now - namedAt < RECENT_MS) return true;
  let known = starts.get(pid);
  if (!known || now - known.askedAt > ANSWER_LIFE_MS) {
    known = { askedAt: now, startedAt: startOf(pid) };
    starts.set(pid, known);
  }
  return known.startedAt === null ? null : known.startedAt <= namedAt + SLACK_MS;
}

function startOf(pid: number): number | null {
  const ask = (program: string, args: string[], env = process.env): string =>
    execFileSync(program, args, { env, encoding: 'utf8', stdio: 'pipe', timeout: ASKING_MS, windowsHide: true }).trim();
  try {
    if (process.platform !== 'win32') {
      return Date.parse(`${ask('/bin/ps', ['-o', 'lstart=', '-p', `${pid}`], { LC_ALL: 'C', TZ: 'UTC' })} UTC`) || null;
    }
    const powerShell = `${process.env.SystemRoot}\\System32\\WindowsPowerShell\\v1.0\\powershell.exe`;
    const command = `(Get-Process -Id ${pid}).StartTime.ToUniversalTime().ToString('o')`;
    return Date.parse(ask(powerShell, ['-NoProfile', '-NonInteractive', '-Command', command])) || null;
  } catch {
    return null;
  }
}
