// What the hook before a tool call reads and writes in the store. It takes no lock and loads no package, for speed.
import { appendFileSync, existsSync, readFileSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Constraint } from '../../constraints/record';
import { formatOf, inCurrentFormat, STORE_FORMAT } from '../../workspace/format';
import { OWNER_ONLY_FILE } from '../../workspace/state-folder';
import { askedFile, passFile, refusalsFile, sessionFile, storeFolder, threadFile } from '../layout';

/** Stored for each thread: the session that it belongs to, and what its latest turn adds to that session's list. */
export interface Binding {
  v: typeof STORE_FORMAT;
  sessionId: string;
  turnId: string | null;
  /** The task's constraints and the project's. */
  extra: Constraint[];
  lifted: string[];
  /** Forbidden files that the agent may write for the rest of its turn, so that it can put them back. */
  sentBackFor?: string[];
}

export interface RefusalRecord {
  constraintId: string;
  constraint: string;
  /** The path or the command. */
  subject: string;
  /** The call went ahead, because the user had allowed it once. */
  wasAllowed: boolean;
  /** It was put to the user in the agent's own dialog. */
  wasAsked?: boolean;
}

export function bindingOf(stateFolder: string, agent: string, threadId: string): Binding | null {
  return readStored<Binding>(stateFolder, threadFile(agent, threadId));
}

/** The session's list is read anew, so that a click in the view takes effect in mid-turn. */
export function enforcedIn(stateFolder: string, { sessionId, turnId, extra, lifted }: Binding): Constraint[] {
  const own = readStored<{ constraints: Constraint[] }>(stateFolder, sessionFile(sessionId))?.constraints ?? [];
  const enforced = own.filter((each) => each.confirmed || (turnId !== null && each.turnId === turnId));
  return [...enforced, ...extra].filter(({ id, state }) => state === 'standing' && !lifted.includes(id));
}

/** Uses up an "Allow once". Of two hooks that find it, only one can delete it. */
export function takePass(stateFolder: string, { sessionId }: Binding, constraintId: string, subject: string): boolean {
  try {
    unlinkSync(join(storeFolder(stateFolder), passFile(sessionId, constraintId, subject)));
    return true;
  } catch {
    return false;
  }
}

export function recordRefusal(stateFolder: string, { sessionId, turnId }: Binding, refusal: RefusalRecord): void {
  if (turnId === null) return;
  const path = join(storeFolder(stateFolder), refusalsFile(sessionId, turnId));
  appendFileSync(path, `${JSON.stringify({ v: STORE_FORMAT, ...refusal })}\n`, { mode: OWNER_ONLY_FILE });
}

export function refusalsOf(stateFolder: string, sessionId: string, turnId: string): RefusalRecord[] {
  const lines = textOf(stateFolder, refusalsFile(sessionId, turnId)).split('\n');
  return lines.flatMap((line) => parsed<RefusalRecord>(line) ?? []);
}

/** `asked` is the command or file that the agent wants approved. Null says that the agent has gone on. */
export function noteAsked(stateFolder: string, { sessionId, turnId }: Binding, asked: string | null): void {
  if (turnId === null) return;
  const path = join(storeFolder(stateFolder), askedFile(sessionId, turnId));
  if (asked !== null) writeFileSync(path, JSON.stringify({ v: STORE_FORMAT, asked }), { mode: OWNER_ONLY_FILE });
  else if (existsSync(path)) rmSync(path, { force: true });
}

export function askedIn(stateFolder: string, sessionId: string, turnId: string): string | null {
  return readStored<{ asked: string }>(stateFolder, askedFile(sessionId, turnId))?.asked ?? null;
}

function readStored<T>(stateFolder: string, name: string): T | null {
  return parsed(textOf(stateFolder, name));
}

/** What cannot be read enforces nothing: a wrong block is worse than a miss. */
function textOf(stateFolder: string, name: string): string {
  try {
    return readFileSync(join(storeFolder(stateFolder), name), 'utf8');
  } catch {
    return '';
  }
}

function parsed<T>(text: string): T | null {
  try {
    const value = text === '' ? null : inCurrentFormat(JSON.parse(text));
    return formatOf(value) === STORE_FORMAT ? (value as T) : null;
  } catch {
    return null;
  }
}
