import { stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { DAY_MS } from '../../../text/time';
import { unlessMissing } from '../../../workspace/errors';
import { filesOpenIn } from '../../../workspace/processes';
import { type Environment, userHome } from '../../../workspace/state-folder';
import { processHolding } from '../../file-holder';
import { namesIn, parseJson, sizeOf, textBefore } from '../../files';

const ARCHIVE = 'archived_sessions';
const LOCKS = 'thread-writer-locks';
const LOOK_BACK_BYTES = 2 ** 19;
export const THREAD_FILE =
  /(?:thread-writer-locks\/|rollout-[\dT-]{20})([\da-f-]{36})(?:_([\da-f-]{36}))?\.(?:lock|jsonl)$/;

/** Going back to an earlier message (Esc Esc) continues the thread in a new rollout. */
export interface Rollout {
  id: string;
  path: string;
  createdAt: number;
}

export function codexHome(env: Environment): string {
  return env.CODEX_HOME || join(userHome(env), '.codex');
}

/** A thread's id is a version 7 UUID, which begins with the time of its creation. */
function creationTime(threadId: string): number {
  return Number.parseInt(threadId.replace('-', '').slice(0, 12), 16);
}

/** Oldest first. Rollouts are filed by local date, which is at most a day from the UTC date. */
async function rolloutsFrom(time: number, env: Environment): Promise<Rollout[]> {
  const firstDay = (new Date(time - DAY_MS).toJSON() ?? '9').slice(0, 10);
  async function within(parts: string[]): Promise<Rollout[]> {
    const folder = join(codexHome(env), 'sessions', ...parts);
    const lists = (await namesIn(folder)).map(async (name): Promise<Rollout[]> => {
      const [, id, branch] = THREAD_FILE.exec(name) ?? [];
      if (id) return [{ id, path: join(folder, name), createdAt: creationTime(branch ?? id) }];
      const date = [...parts, name].join('-');
      return /^\d+$/.test(name) && date >= firstDay.slice(0, date.length) ? within([...parts, name]) : [];
    });
    return (await Promise.all(lists)).flat();
  }
  return (await within([])).sort((a, b) => a.createdAt - b.createdAt);
}

/** The rollout that the thread was writing to at `time`, if any, then its later ones. */
export async function rolloutsOf(threadId: string, time: number, env: Environment): Promise<Rollout[]> {
  const all = (await rolloutsFrom(creationTime(threadId), env)).filter(({ id }) => id === threadId);
  return all.slice(
    Math.max(
      0,
      all.findLastIndex(({ createdAt }) => createdAt <= time),
    ),
  );
}

export async function findRollout(threadId: string, env: Environment): Promise<string | null> {
  return (await rolloutsOf(threadId, Number.POSITIVE_INFINITY, env))[0]?.path ?? null;
}

/** Archiving a thread moves its rollouts. */
export async function presentPathOf(rollout: string, env: Environment): Promise<string> {
  return (await sizeOf(rollout)) > 0 ? rollout : join(codexHome(env), ARCHIVE, basename(rollout));
}

/** The last lines ahead of `offset` that say how the thread is set up. A prompt's hook runs after they are written. */
export function settingsBefore(rollout: string, offset: number): unknown[] {
  const text = textBefore(rollout, LOOK_BACK_BYTES, offset);
  return ['"type":"thread_settings_applied"', '"type":"turn_context"'].map((mark) => {
    const at = text.lastIndexOf(mark);
    return at === -1 ? null : parseJson(text.slice(text.lastIndexOf('\n', at) + 1, text.indexOf('\n', at)));
  });
}

export async function rolloutsSince(time: number, env: Environment): Promise<Rollout[]> {
  return (await rolloutsFrom(time, env)).filter(({ createdAt }) => createdAt >= time);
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

export async function isArchived(threadId: string, env: Environment): Promise<boolean> {
  const names = await namesIn(join(codexHome(env), ARCHIVE));
  return names.some((name) => name.includes(threadId)) && (await findRollout(threadId, env)) === null;
}
