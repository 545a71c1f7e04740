// The looks that were taken at the files during a turn: a file of JSON lines beside it, which only grows. The hooks
// around every tool call load this, so it takes no lock and loads no package.

import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { looksFile, storeFolder } from '../../session/layout';
import { unlessFailing } from '../../workspace/errors';
import type { Snapshot } from '../../workspace/snapshots/reference';
import { OWNER_ONLY_FILE } from '../../workspace/state-folder';

export interface TurnFiles {
  stateFolder: string;
  sessionId: string;
  id: string;
}

export function filesOf<Folders extends { stateFolder: string }>(
  checkout: Folders,
  { sessionId, id }: Omit<TurnFiles, 'stateFolder'>,
): Folders & TurnFiles {
  return { ...checkout, sessionId, id };
}

/** One checkout, just before or after something that writes. */
export interface Look {
  /** The id of a step or of a user's save. Null for the look that is taken whenever the agent stops. */
  step: string | null;
  when: 'before' | 'after';
  at: number;
  checkout: string;
  /** What the step names. */
  paths: string[];
  /** It may write other files too. */
  isOpen?: boolean;
  /** It runs one of git's moves, which may apply a stash. */
  runsGit?: boolean;
  isUsers?: boolean;
  /** The copies of `paths`. */
  named?: Snapshot;
  whole?: Snapshot;
  /** A whole snapshot failed, or is too slow to take around every command. */
  isLastWhole?: boolean;
}

const pathOf = ({ stateFolder, sessionId, id }: TurnFiles): string =>
  join(storeFolder(stateFolder), looksFile(sessionId, id));

export function noteLook(turn: TurnFiles, look: Look): void {
  // The first newline ends a line that a crash tore.
  appendFileSync(pathOf(turn), `\n${JSON.stringify(look)}\n`, { mode: OWNER_ONLY_FILE });
}

/** Most turns have no such file, and a torn line only means that its change is judged by the clock. */
export function readLooks(turn: TurnFiles): Look[] {
  const lines = readIfThere(pathOf(turn))?.split('\n') ?? [];
  return lines.flatMap((line) => (line && unlessFailing((): Look => JSON.parse(line))) || []);
}

export const readIfThere = (path: string): string | null => unlessFailing(() => readFileSync(path, 'utf8'));
