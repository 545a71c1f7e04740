// Reads any thread's turns from its transcript, whoever launched it. Hooks load this, so it imports no driver.
import type { Environment } from '../workspace/state-folder';
import * as claude from './claude/transcript/thread';
import * as codex from './codex/transcript/thread';
import { sizeOf } from './files';
import { type ObservedTurn, outcomeOf } from './observed-turn';
import type { AgentId, AgentOutcome } from './turn';

export interface ThreadPart {
  agent: AgentId;
  threadId: string;
  /** The transcript's path, if it is known. */
  transcript?: string | null;
  /** The byte to start at. It may lie inside a turn. */
  offset: number;
  /** Turns with nothing written from this time on are left out. */
  since: number;
  cwd: string;
}

export interface RecordedTurn {
  promptId: string | null;
  /** Null if it lies before the offset. */
  prompt: string | null;
  /** False for a wake-up or another session's message. */
  isUsers: boolean;
  startedAt: number;
  lastRowAt: number;
  /** Whether the transcript closes the turn. If not, the outcome is that of all that is written so far. */
  ended: boolean;
  outcome: AgentOutcome;
}

interface ThreadFiles {
  findTranscript(threadId: string, env: Environment): Promise<string | null>;
  readThread(path: string, part: ThreadPart, env: Environment): Promise<readonly ObservedTurn[]>;
  holderOf(threadId: string, env: Environment): Promise<number | null>;
}

const THREADS: Record<AgentId, ThreadFiles> = { claude, codex };

export async function readTurns(part: ThreadPart, env: Environment): Promise<RecordedTurn[]> {
  const files = THREADS[part.agent];
  const path = part.transcript ?? (await files.findTranscript(part.threadId, env));
  const turns = path ? await files.readThread(path, part, env) : [];
  return turns
    .filter((turn) => (turn.prompt !== null || turn.replies.size > 0) && turn.lastRowAt >= part.since)
    .map((turn) => ({
      promptId: turn.promptId,
      prompt: turn.prompt,
      isUsers: turn.isUsers,
      startedAt: turn.startedAt,
      lastRowAt: turn.lastRowAt,
      ended: turn.end !== null,
      outcome: { ...outcomeOf([turn], turn.end ?? turn.statusSoFar), threadId: part.threadId },
    }));
}

export async function transcriptSize(agent: AgentId, threadId: string, env: Environment): Promise<number> {
  const path = await THREADS[agent].findTranscript(threadId, env);
  return path ? sizeOf(path) : 0;
}

/** The live agent process that has the thread open. */
export function holderOf(agent: AgentId, threadId: string, env: Environment): Promise<number | null> {
  return THREADS[agent].holderOf(threadId, env);
}
