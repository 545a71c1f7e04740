// What the small model's process leaves for the hook before a step, while it reads a prompt that was typed in the
// agent. That hook loads this, so it takes no lock and loads no package.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { renameWhenFreeSync } from '../workspace/rename';
import { fingerprint, OWNER_ONLY_FILE } from '../workspace/state-folder';
import { storeFolder, turnsFolder } from './layout';

export interface ReadTurn {
  stateFolder: string;
  sessionId: string;
  id: string;
}

/** `brief` is for the agent's model and `line` for the user. */
export interface Findings {
  brief: string | null;
  line: string | null;
}

/** The agents give the hook ten seconds, and a hook that is ended refuses nothing. */
const PATIENCE_MS = 6000;
const CHECK_MS = 20;

const fileOf = ({ stateFolder, sessionId, id }: ReadTurn, ending: 'reading' | 'findings'): string =>
  join(storeFolder(stateFolder), turnsFolder(sessionId), `${id}.${ending}`);

export const isBeingRead = (turn: ReadTurn): boolean => existsSync(fileOf(turn, 'reading'));

export function beginReading(turn: ReadTurn): void {
  writeFileSync(fileOf(turn, 'reading'), '', { mode: OWNER_ONLY_FILE });
}

export function endReading(turn: ReadTurn): void {
  rmSync(fileOf(turn, 'reading'), { force: true });
}

/** False if it took too long. */
export async function awaitReading(turn: ReadTurn, since: number): Promise<boolean> {
  while (isBeingRead(turn) && Date.now() < since + PATIENCE_MS) await sleep(CHECK_MS);
  return !isBeingRead(turn);
}

export function leaveFindings(turn: ReadTurn, findings: Findings): void {
  const path = fileOf(turn, 'findings');
  writeFileSync(`${path}.draft`, JSON.stringify(findings), { mode: OWNER_ONLY_FILE });
  renameWhenFreeSync(`${path}.draft`, path);
}

/** Of several calls that run at once, one gets them. It gets them again if its hook is repeated. */
export function takeFindings(turn: ReadTurn, callId: string): Findings | null {
  const path = fileOf(turn, 'findings');
  const taken = `${path}.${fingerprint(callId)}`;
  try {
    if (existsSync(path)) renameSync(path, taken);
    return existsSync(taken) ? JSON.parse(readFileSync(taken, 'utf8')) : null;
  } catch {
    return null;
  }
}
