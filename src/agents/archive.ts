// All the transcripts that an agent has kept, whether or not PromptPilot saw their threads. They are only ever read.
import type { Billing } from '../models/usage';
import type { Environment } from '../workspace/state-folder';
import type { ModelRequest } from './steps';
import type { AgentOutcome } from './turn';

export interface TranscriptFile {
  path: string;
  /** For a subagent, the thread that started it, where the file's place tells that. */
  threadId: string;
  /** `calls` holds the requests that an agent makes outside the conversation. */
  kind: 'thread' | 'subagent' | 'calls';
}

/** What the lines so far have said of a file. It is stored, so that a scan can go on, and holds none of the dialogue. */
export interface FileFacts extends Omit<TranscriptFile, 'path'> {
  cwd: string | null;
  billing: Billing;
  /** It goes on from another file, so its first request holds more than a starting context. */
  isContinued: boolean;
  /** The byte at which the line with its first prompt begins. */
  firstPromptAt: number | null;
  /** Whatever else the agent's scanner must remember. */
  own: Record<string, string | number | boolean>;
}

/** What a scanner reports, in the order in which the model met it. */
export interface Findings {
  prompt(): void;
  /** `isIdUnique` says that no other request, in any file, has this one's id. */
  request(request: ModelRequest, traits: { isIdUnique: boolean; isCompaction?: boolean }): void;
  /** The latest request called a tool, in the line that begins at this byte. */
  toolCall(offset: number): void;
  /** `byLatestRequest` says that the latest request wrote its summary. */
  compaction(at: number, byLatestRequest: boolean): void;
  quota(quota: NonNullable<AgentOutcome['quota']>, at: number): void;
  damagedLine(): void;
}

/** What one line says in words. */
export interface Said {
  prompts?: string[];
  replies?: string[];
  changedFiles?: string[];
  /** Such as "Shell: npm test". */
  call?: string;
}

export interface Archive {
  /** `onUnreadable` is called for each folder or file that has to be left out. */
  list(env: Environment, onUnreadable: () => void): Promise<TranscriptFile[]>;
  /** The files that hold a thread's own requests. */
  filesOf(threadId: string, env: Environment): Promise<TranscriptFile[]>;
  /** The result takes each line with the byte at which it begins, and updates `facts`. */
  scanner(facts: FileFacts, found: Findings): (line: Buffer, offset: number) => void;
  /** False for a line that surely holds nothing that `saidIn` gives. */
  mayHoldWords(line: Buffer): boolean;
  saidIn(line: unknown): Said;
}

const HEAD_BYTES = 256;

/** The start of a line, which is enough to tell most rows that need no parsing. */
export const headOf = (line: Buffer): string => line.toString('latin1', 0, HEAD_BYTES);
