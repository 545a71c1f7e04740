import type { Environment } from '../../../workspace/state-folder';
import type { ObservedTurn } from '../../observed-turn';
import type { ThreadPart } from '../../thread-files';
import { createConversation } from './conversation';
import { followThread } from './follow';
import { processesWith } from './storage';

export { claudeArchive as archive } from './archive';
export { findTranscript } from './storage';

export async function readThread(path: string, part: ThreadPart, env: Environment): Promise<readonly ObservedTurn[]> {
  const { threadId, offset, since } = part;
  const start = { launchedAt: 0, thread: { id: threadId, offset }, slashCommand: false, messageDigest: null };
  const conversation = createConversation(start);
  const files = followThread({ id: threadId, path, offset }, conversation.threadReader(threadId, false), env);
  await files.readTranscript();
  const [first] = conversation.turns;
  first.startedAt = first.takenAt ?? since;
  await files.readSubagents(conversation, first.startedAt);
  return conversation.turns;
}

export async function holderOf(threadId: string, env: Environment): Promise<number | null> {
  return (await processesWith(threadId, env))[0] ?? null;
}
