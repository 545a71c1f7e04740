// A project's sessions, which the editor, `prpt` and the hooks share.
import * as z from 'zod';
import { STORE_FORMAT } from '../workspace/format';
import { openRecords, type RecordOptions, type Records } from '../workspace/records';
import { releasedCliSession } from './format-1';
import { CURRENT, sessionFile, storeFolder, tombstone } from './layout';
import { emptySession, Session } from './session';

export interface Store extends Records {
  stateFolder: string;
  warn(message: string): void;
}

const Pointer = z.object({ v: z.literal(STORE_FORMAT), id: z.string() });

export function openStore(stateFolder: string, options: RecordOptions): Store {
  return { ...openRecords(storeFolder(stateFolder), options), stateFolder, warn: options.warn };
}

export function findSession(store: Store, id: string): Session | null {
  return store.read(sessionFile(id), Session);
}

/** A session that is missing or damaged goes on empty, under its own id, so that its turns stay with it. */
export function readSession(store: Store, id: string): Session {
  return findSession(store, id) ?? emptySession(id);
}

export function isDeleted(store: Store, id: string): boolean {
  return store.read(tombstone(id), Pointer) !== null;
}

/** Only inside `store.locked`. A turn that ends in a deleted session does not bring it back. */
export async function writeSession(store: Store, session: Session): Promise<void> {
  if (!isDeleted(store, session.id)) await store.write(sessionFile(session.id), Session.parse(session));
}

/** If `change` throws, or returns what it was given, nothing is written. */
export function updateSession(store: Store, id: string, change: (session: Session) => Session): Promise<Session> {
  return store.locked(async () => {
    const before = readSession(store, id);
    const after = change(before);
    if (after !== before) await writeSession(store, after);
    return after;
  });
}

export function currentId(store: Store): string | null {
  return store.read(CURRENT, Pointer)?.id ?? null;
}

/** The current session, without storing anything: for a dry run. */
export function peekCurrent(store: Store): Session {
  const id = currentId(store);
  return id ? readSession(store, id) : (releasedCliSession(store) ?? emptySession());
}

/** The id of the current session. The first call takes over that of format 1, or else starts one. */
export async function openCurrent(store: Store): Promise<string> {
  const start = async (): Promise<string> => {
    const released = releasedCliSession(store);
    const isUnopened = released && !findSession(store, released.id) && !isDeleted(store, released.id);
    return begin(store, isUnopened ? released : emptySession());
  };
  return currentId(store) ?? store.locked(async () => currentId(store) ?? start());
}

/** Makes a new session the current one. The one before it stays in the history. */
export async function startSession(store: Store, session: Session = emptySession()): Promise<Session> {
  await openCurrent(store);
  await store.locked(() => begin(store, session));
  return session;
}

export async function makeCurrent(store: Store, id: string): Promise<void> {
  await openCurrent(store);
  await store.locked(() => point(store, CURRENT, id));
}

/** Only inside `store.locked`. */
export function point(store: Store, name: string, id: string): Promise<void> {
  const pointer: z.infer<typeof Pointer> = { v: STORE_FORMAT, id };
  return store.write(name, pointer);
}

async function begin(store: Store, session: Session): Promise<string> {
  await writeSession(store, session);
  await point(store, CURRENT, session.id);
  return session.id;
}
