import type { Environment } from '../../../workspace/state-folder';
import { followJsonLines } from '../../files';
import type { ThreadPart } from '../../read-turns';
import type { TurnRecord } from '../../turn-record';
import { createConversation } from './conversation';
import { findRollout } from './storage';

export { findRollout as findTranscript, lockHolder as holderOf } from './storage';

export async function readThread(path: string, part: ThreadPart, env: Environment): Promise<readonly TurnRecord[]> {
  const subagents = new Set<string>();
  const { turns, readerFor, settle } = createConversation({ launchedAt: 0 }, (id) => subagents.add(id));
  await followJsonLines(path, part.offset, readerFor(part.threadId))();
  turns[0].startedAt = turns[0].takenAt ?? part.since;
  for (const id of subagents) {
    const rollout = id !== part.threadId && (await findRollout(id, env));
    if (rollout) await followJsonLines(rollout, 0, readerFor(id))();
  }
  settle();
  return turns;
}
