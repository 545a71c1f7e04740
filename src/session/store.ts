// A project's sessions, which the editor, `prpt` and the hooks share.
import * as z from 'zod';
import { checkoutIdOf, MAIN_CHECKOUT } from '../workspace/checkouts';
import { STORE_FORMAT } from '../workspace/format';
import { maskStored } from '../workspace/known-secrets';
import { currentFileOf } from '../workspace/path-state';
import { openRecords, type RecordOptions, type Records } from '../workspace/records';
import { releasedCliSession } from './format-1';
import { sessionFile, storeFolder, tombstone } from './layout';
import { likelyCurrent, rebuiltSession } from './rebuild';
import { emptySession, Session } from './session';

export interface Store extends Records {
  stateFolder: string;
  /** The checkout that it was opened from, which may have a current session of its own. */
  checkoutId: string;
  warn(message: string): void;
}

const Pointer = z.object({ v: z.literal(STORE_FORMAT), id: z.string() });

/** `root` is the checkout to open it from; by default the main one. */
export function openStore(stateFolder: string, options: RecordOptions & { root?: string }): Store {
  const said = new Set<string>();
  function warn(message: string): void {
    if (!said.has(message) && said.add(message)) options.warn(message);
  }
  const checkoutId = options.root === undefined ? MAIN_CHECKOUT : checkoutIdOf(options.root);
  return { ...openRecords(storeFolder(stateFolder), { ...options, warn }), stateFolder, checkoutId, warn };
}

export function findSession(store: Store, id: string): Session | null {
  return store.read(sessionFile(id), Session);
}

/** A session that is missing or damaged goes on under its own id, so that its turns stay with it. */
export function readSession(store: Store, id: string): Session {
  return findSession(store, id) ?? (store.isUnreadable(sessionFile(id)) ? rebuiltSession(store, id) : emptySession(id));
}

export function isDeleted(store: Store, id: string): boolean {
  return store.read(tombstone(id), Pointer) !== null;
}

/** Only inside `store.locked`. A turn that ends in a deleted session does not bring it back. */
export async function writeSession(store: Store, session: Session): Promise<void> {
  if (!isDeleted(store, session.id))
    await store.write(sessionFile(session.id), Session.parse(masked(store, session)), { withSpare: true });
}

/** Constraints were masked when they were made. */
function masked({ stateFolder }: Store, session: Session): Session {
  const { records, title, lastMessage, plan } = session;
  const lines = records.map(({ summary, asked }) => ({ summary, asked }));
  const { lines: maskedLines, ...words } = maskStored(stateFolder, {
    title,
    lastMessage,
    lines,
    ...(plan && { plan }),
  });
  return { ...session, ...words, records: records.map((record, at) => ({ ...record, ...maskedLines[at] })) };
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
  const name = currentFile(store);
  return store.read(name, Pointer)?.id ?? (store.isUnreadable(name) ? likelyCurrent(store) : null);
}

/** A worktree shares the main checkout's current session, unless it has one of its own that is not deleted. */
function currentFile(store: Store): string {
  const own = currentFileOf(store.checkoutId);
  const id = store.checkoutId !== MAIN_CHECKOUT && store.read(own, Pointer)?.id;
  return id && !isDeleted(store, id) ? own : currentFileOf(MAIN_CHECKOUT);
}

/** The current session, without storing anything: for a dry run. */
export function peekCurrent(store: Store): Session {
  const id = currentId(store);
  return unopened(store) ?? (id ? readSession(store, id) : emptySession());
}

/** The id of the current session. The first call takes over that of format 1, or else starts one. */
export async function openCurrent(store: Store): Promise<string> {
  function storedId(): string | null {
    const id = unopened(store) ? null : store.read(currentFile(store), Pointer)?.id;
    return id && !isDeleted(store, id) ? id : null;
  }
  async function start(): Promise<string> {
    const released = unopened(store);
    if (released) return begin(store, released, store.checkoutId);
    const id = currentId(store);
    if (!id || isDeleted(store, id)) return begin(store, emptySession());
    await pointCurrent(store, id);
    return id;
  }
  return storedId() ?? store.locked(async () => storedId() ?? start());
}

/** The checkout's session of format 1, until it has been taken over. */
function unopened(store: Store): Session | null {
  const released = store.read(currentFileOf(store.checkoutId), Pointer) ? null : releasedCliSession(store);
  return released && !findSession(store, released.id) && !isDeleted(store, released.id) ? released : null;
}

/** Makes a new session the current one. The one before it stays in the history. */
export async function startSession(store: Store, session: Session = emptySession()): Promise<Session> {
  await openCurrent(store);
  await store.locked(() => begin(store, session));
  return session;
}

export async function makeCurrent(store: Store, id: string): Promise<void> {
  await openCurrent(store);
  await store.locked(() => pointCurrent(store, id));
}

/** Only inside `store.locked`. */
export function point(store: Store, name: string, id: string): Promise<void> {
  const pointer: z.infer<typeof Pointer> = { v: STORE_FORMAT, id };
  return store.write(name, pointer);
}

/** Only inside `store.locked`. With `checkoutId`, that checkout gets a current session of its own. */
export function pointCurrent(store: Store, id: string, checkoutId?: string): Promise<void> {
  const pointer: z.infer<typeof Pointer> = { v: STORE_FORMAT, id };
  const name = checkoutId === undefined ? currentFile(store) : currentFileOf(checkoutId);
  return store.write(name, pointer, { withSpare: true });
}

async function begin(store: Store, session: Session, checkoutId?: string): Promise<string> {
  await writeSession(store, session);
  await pointCurrent(store, session.id, checkoutId);
  return session.id;
}
