import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY_MS } from '../../../text/time';
import { unlessMissing } from '../../../workspace/errors';
import { filesOpenIn } from '../../../workspace/processes';
import { type Environment, userHome } from '../../../workspace/state-folder';
import { processHolding } from '../../file-holder';
import { namesIn } from '../../files';

const LOCKS = 'thread-writer-locks';
const THREAD_FILE = /(?:thread-writer-locks\/|rollout-[\dT-]{20})([\da-f-]{36})\.(?:lock|jsonl)$/;

function codexHome(env: Environment): string {
  return env.CODEX_HOME || join(userHome(env), '.codex');
}

/** A thread's id is a version 7 UUID, which begins with the time of its creation. */
function creationTime(threadId: string): number {
  return Number.parseInt(threadId.replace('-', '').slice(0, 12), 16);
}

/** Rollouts are filed by local date, which is at most a day from the UTC date. */
async function rolloutsAround(time: number, env: Environment): Promise<{ id: string; path: string }[]> {
  const days = [time - DAY_MS, time, time + DAY_MS].flatMap((moment) => new Date(moment).toJSON() ?? []);
  const lists = days.map(async (day) => {
    const folder = join(codexHome(env), 'sessions', ...day.slice(0, 10).split('-'));
    return (await namesIn(folder)).flatMap((name) => {
      const id = THREAD_FILE.exec(name)?.[1];
      return id ? [{ id, path: join(folder, name) }] : [];
    });
  });
  return (await Promise.all(lists)).flat();
}

export async function findRollout(threadId: string, env: Environment): Promise<string | null> {
  return (await rolloutsAround(creationTime(threadId), env)).find(({ id }) => id === threadId)?.path ?? null;
}

export async function rolloutsSince(time: number, env: Environment): Promise<{ id: string; path: string }[]> {
  return (await rolloutsAround(time, env)).filter(({ id }) => creationTime(id) >= time);
}

/** Codex holds its threads open, which tells them from another Codex's in the same folder. Null if we cannot tell. */
export async function threadsOpenIn(pid: number): Promise<string[] | null> {
  const files = (await filesOpenIn(pid)).filter(Boolean);
  return files.length > 0 ? files.flatMap((path) => THREAD_FILE.exec(path)?.[1] ?? []) : null;
}

/** The process that has the thread's writer lock open. */
export function lockHolder(threadId: string, env: Environment): Promise<number | null> {
  return processHolding(join(codexHome(env), LOCKS, `${threadId}.lock`));
}

/** Changes whenever any Codex opens or closes a thread. */
export async function lastThreadChange(env: Environment): Promise<number> {
  return (await unlessMissing(stat(join(codexHome(env), LOCKS))))?.mtimeMs ?? 0;
}
