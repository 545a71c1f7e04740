// Claude Code asks before it reads outside the project, and without a terminal it refuses. The exception is the
// session's own folder of tool results, so a copy of the original goes there, and expires with the original.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isWritable } from '../../../workspace/paths';
import { makePrivateFolder, OWNER_ONLY_FILE } from '../../../workspace/state-folder';

interface ReadableCopy {
  /** Tells the agent about the copy. Empty when there is none. */
  lines: string[];
  /** Null unless the copy is ours. */
  path: string | null;
  write(raw: Buffer): void;
}

const NO_COPY: ReadableCopy = { lines: [], path: null, write: () => {} };

export function existingCopy(path: string): ReadableCopy {
  return { ...NO_COPY, lines: [`[To read it without approval: ${path}]`] };
}

/** `transcripts` is the folder that holds this project's transcripts. */
export function newCopy(transcripts: string | null, sessionId: string): ReadableCopy {
  if (!transcripts || !/^[\w-]+$/.test(sessionId) || !isWritable(transcripts)) return NO_COPY;
  const folder = join(transcripts, sessionId, 'tool-results');
  const name = `${Math.random().toString(36).slice(2)}.txt`;
  return {
    ...existingCopy(join(folder, name)),
    path: join(folder, name),
    write: (raw) => writeFileSync(join(makePrivateFolder(folder), name), raw, { mode: OWNER_ONLY_FILE, flag: 'wx' }),
  };
}
