import type { Environment } from '../workspace/state-folder';
import type { Archive } from './archive';
import type { ObservedTurn } from './observed-turn';
import type { AgentId } from './turn';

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

/** What an agent's `transcript/thread.ts` exports. */
export interface ThreadFiles {
  archive: Archive;
  findTranscript(threadId: string, env: Environment): Promise<string | null>;
  readThread(path: string, part: ThreadPart, env: Environment): Promise<readonly ObservedTurn[]>;
  holderOf(threadId: string, env: Environment): Promise<number | null>;
}
