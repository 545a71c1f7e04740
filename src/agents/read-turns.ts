// Reads any thread's turns from its transcript, whoever launched it. Hooks load this, so it imports no driver.

import type { Environment } from '../workspace/state-folder';
import type { Archive } from './archive';
import * as claude from './claude/transcript/thread';
import * as codex from './codex/transcript/thread';
import { sizeOf } from './files';
import type { ObservedTurn } from './observed-turn';
import type { ThreadFiles, ThreadPart } from './thread-files';
import type { AgentId } from './turn';

const THREADS: Record<AgentId, ThreadFiles> = { claude, codex };

export async function readTurns(part: ThreadPart, env: Environment): Promise<ObservedTurn[]> {
  const files = THREADS[part.agent];
  const path = part.transcript ?? (await files.findTranscript(part.threadId, env));
  const turns = path ? await files.readThread(path, part, env) : [];
  return turns
    .filter((turn) => (turn.prompt !== null || turn.replies.size > 0) && turn.lastRowAt >= part.since)
    .map((turn) => ({ ...turn, threadId: part.threadId }));
}

export async function transcriptSize(agent: AgentId, threadId: string, env: Environment): Promise<number> {
  const path = await THREADS[agent].findTranscript(threadId, env);
  return path ? sizeOf(path) : 0;
}

/** The live agent process that has the thread open. */
export function holderOf(agent: AgentId, threadId: string, env: Environment): Promise<number | null> {
  return THREADS[agent].holderOf(threadId, env);
}

export const archiveOf = (agent: AgentId): Archive => THREADS[agent].archive;
