import { basename } from 'node:path';
import type { Environment } from '../../../workspace/state-folder';
import { followJsonLines } from '../../files';
import type { ObservedTurn } from '../../observed-turn';
import type { ThreadPart } from '../../thread-files';
import { createConversation } from './conversation';
import { findRollout, presentPathOf, rolloutsOf, settingsBefore } from './storage';

export { codexArchive as archive } from './archive';
export { findRollout as findTranscript, lockHolder as holderOf } from './storage';

export async function readThread(path: string, part: ThreadPart, env: Environment): Promise<readonly ObservedTurn[]> {
  const subagents = new Set<string>();
  const { turns, readerFor, settle } = createConversation({ launchedAt: 0 }, (id) => subagents.add(id));
  const rollouts = (await rolloutsOf(part.threadId, part.since, env)).map((rollout) => rollout.path);
  const first = await presentPathOf(part.transcript ?? rollouts[0] ?? path, env);
  const later = rollouts.filter((other) => basename(other) > basename(first));
  await followJsonLines(first, part.offset, readerFor(part.threadId, settingsBefore(first, part.offset)))();
  for (const next of later) await followJsonLines(next, 0, readerFor(part.threadId))();
  turns[0].startedAt = turns[0].takenAt ?? part.since;
  for (const id of subagents) {
    const rollout = id !== part.threadId && (await findRollout(id, env));
    if (rollout) await followJsonLines(rollout, 0, readerFor(id))();
  }
  settle();
  return turns;
}
