// What the hook before a tool call reads and writes in the store. It takes no lock and loads no package, for speed.
import { appendFileSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { narrowed, widened } from '../../constraints/narrow';
import type { Constraint } from '../../constraints/record';
import { textOf } from '../../workspace/checkouts';
import { STORE_FORMAT } from '../../workspace/format';
import { maskStored } from '../../workspace/known-secrets';
import { type Environment, OWNER_ONLY_FILE } from '../../workspace/state-folder';
import { askedFile, refusalsFile, sessionFile, storeFolder, threadFile, usedPassFile } from '../layout';
import type { Session } from '../session';
import { currentIdIn, parseUnchecked, readUnchecked } from '../unchecked';

/** Stored for each thread: the session that it belongs to, and what its latest turn adds to that session's list. */
export interface Binding {
  v: typeof STORE_FORMAT;
  sessionId: string;
  turnId: string | null;
  /** The task's constraints, the project's, and those of the session that the task has stated, lifted or mentioned. */
  extra: Constraint[];
  /** Forbidden files that the agent may write for the rest of its turn, so that it can put them back. */
  sentBackFor?: string[];
}

type StoredSession = Partial<Pick<Session, 'constraints' | 'passes'>>;

export interface RefusalRecord {
  constraintId: string;
  constraint: string;
  /** The path or the command. */
  subject: string;
  /** The call went ahead, because the user had allowed it once. */
  wasAllowed: boolean;
  /** It was put to the user in the agent's own dialog. */
  wasAsked?: boolean;
  /** The agent's id for the call. Its step tells the user's answer. */
  callId?: string;
}

export function bindingOf(stateFolder: string, agent: string, threadId: string): Binding | null {
  return readUnchecked<Binding>(stateFolder, threadFile(agent, threadId));
}

export interface HookThread {
  stateFolder: string;
  root: string;
  agent: string;
  threadId: string;
  env: Environment;
}

/**
 * What is enforced in a thread. If its binding could not be stored, as on a full disk, that is the rules of the launch's
 * or the current session, and the bans of the project's file.
 */
export async function enforcedFor(thread: HookThread): Promise<{ binding: Binding; enforced: Constraint[] }> {
  const { stateFolder, agent, threadId } = thread;
  const binding = bindingOf(stateFolder, agent, threadId) ?? (await assumedBinding(thread));
  return { binding, enforced: enforcedIn(stateFolder, binding) };
}

async function assumedBinding({ stateFolder, root, env }: HookThread): Promise<Binding> {
  const launched = /^([\w-]+)\//.exec(env.PROMPTPILOT_LAUNCH ?? '')?.[1];
  const sessionId = launched ?? currentIdIn(stateFolder, root) ?? '';
  const { bansOnly, readProjectFile } = await import('../../constraints/project-file');
  const extra = bansOnly((await readProjectFile(root)).constraints);
  return { v: STORE_FORMAT, sessionId, turnId: null, extra };
}

/** The session's list is read anew, so that a click in the view takes effect in mid-turn. */
export function enforcedIn(stateFolder: string, { sessionId, extra }: Binding): Constraint[] {
  const listed = readUnchecked<StoredSession>(stateFolder, sessionFile(sessionId))?.constraints ?? [];
  // A binding that cannot be replaced may be that of an earlier task, whose lifts have ended.
  const isStale = extra.some((each) => each.lifted) && !canWrite(stateFolder);
  const bound = isStale ? extra.map(widened) : extra;
  const own = listed
    .filter((rule) => rule.confirmed || extra.some(({ id, isStated }) => id === rule.id && isStated))
    .map((rule) => narrowed(rule, bound.find(({ id }) => id === rule.id) ?? {}));
  const others = bound.filter(({ lasts }) => lasts !== 'session');
  return [...own, ...others].filter(({ state }) => state === 'standing');
}

/** The subjects that have an "Allow once". A call that is handled again still has the passes that it used. */
export function passedSubjects(stateFolder: string, { sessionId }: Binding, callId: string | null): string[] {
  return openPasses(stateFolder, sessionId, callId).map(({ subject }) => subject);
}

/** Uses up an "Allow once". Of two calls that find it, only one can mark it. */
export function takePass(stateFolder: string, { sessionId }: Binding, subject: string, callId: string | null): boolean {
  const paths = openPasses(stateFolder, sessionId, callId)
    .filter((pass) => pass.subject === subject)
    .map(({ id }) => join(storeFolder(stateFolder), usedPassFile(sessionId, id)));
  return paths.some((path) => isUsedBy(path, callId)) || paths.some((path) => creates(path, callId ?? ''));
}

const isUsedBy = (path: string, callId: string | null): boolean => callId !== null && textOf(path) === callId;

function openPasses(stateFolder: string, sessionId: string, callId: string | null): Session['passes'] {
  const passes = readUnchecked<StoredSession>(stateFolder, sessionFile(sessionId))?.passes ?? [];
  const isOwn = (id: string): boolean => isUsedBy(join(storeFolder(stateFolder), usedPassFile(sessionId, id)), callId);
  return passes.filter(({ id, isOver }) => !isOver && (!isPassUsed(stateFolder, sessionId, id) || isOwn(id)));
}

export function isPassUsed(stateFolder: string, sessionId: string, id: string): boolean {
  return existsSync(join(storeFolder(stateFolder), usedPassFile(sessionId, id)));
}

function canWrite(stateFolder: string): boolean {
  const path = join(storeFolder(stateFolder), `probe-${process.pid}-${Date.now()}`);
  const can = creates(path, 'x');
  if (existsSync(path)) rmSync(path, { force: true });
  return can;
}

function creates(path: string, text = ''): boolean {
  try {
    writeFileSync(path, text, { flag: 'wx', mode: OWNER_ONLY_FILE });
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
  const lines = (textOf(join(storeFolder(stateFolder), refusalsFile(sessionId, turnId))) ?? '').split('\n');
  // A call that is handled again writes its line again.
  const once = new Map(lines.map((line, index) => [line.includes('"callId"') ? line : index, line]));
  return [...once.values()].flatMap((line) => parseUnchecked<RefusalRecord>(line) ?? []);
}

/** `asked` is the command or file that the agent wants approved. Null says that the agent has gone on. */
export function noteAsked(stateFolder: string, { sessionId, turnId }: Binding, asked: string | null): void {
  if (turnId === null) return;
  const path = join(storeFolder(stateFolder), askedFile(sessionId, turnId));
  const masked = asked && maskStored(stateFolder, asked);
  if (masked !== null)
    writeFileSync(path, JSON.stringify({ v: STORE_FORMAT, asked: masked }), { mode: OWNER_ONLY_FILE });
  else if (existsSync(path)) rmSync(path, { force: true });
}

export function askedIn(stateFolder: string, sessionId: string, turnId: string): string | null {
  return readUnchecked<{ asked: string }>(stateFolder, askedFile(sessionId, turnId))?.asked ?? null;
}
