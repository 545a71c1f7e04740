import { isProcessAlive } from '../../../workspace/processes';
import type { Environment } from '../../../workspace/state-folder';
import { followJsonLines } from '../../files';
import type { ObservedTurn } from '../../observed-turn';
import type { ThreadPart } from '../../read-turns';
import { createConversation } from './conversation';
import { readAllStatuses, subagentTranscripts } from './storage';

export { findTranscript } from './storage';

export async function readThread(path: string, part: ThreadPart): Promise<readonly ObservedTurn[]> {
  const { threadId, offset, since } = part;
  const start = { launchedAt: 0, thread: { id: threadId, offset }, slashCommand: false, messageDigest: null };
  const conversation = createConversation(start);
  await followJsonLines(path, offset, conversation.threadReader(threadId, false))();
  const [first] = conversation.turns;
  first.startedAt = first.takenAt ?? since;
  for (const subagent of await subagentTranscripts(path)) {
    await followJsonLines(subagent, 0, conversation.subagentReader())();
  }
  return conversation.turns;
}

export async function holderOf(threadId: string, env: Environment): Promise<number | null> {
  return (
    (await readAllStatuses(env)).find(({ sessionId, pid }) => sessionId === threadId && isProcessAlive(pid))?.pid ??
    null
  );
}
