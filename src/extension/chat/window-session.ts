// The session that a window is in. Workspace state keeps a copy of its memory, in case the store is lost.
import type { Memento } from 'vscode';
import * as z from 'zod';
import { listSessions } from '../../session/history';
import { Session } from '../../session/session';
import { findSession, isDeleted, makeCurrent, openCurrent, type Store, writeSession } from '../../session/store';
import { inCurrentFormat } from '../../workspace/format';

const Copy = z.object({ session: z.preprocess(inCurrentFormat, Session) });

export interface WindowState {
  state: Pick<Memento, 'get' | 'update'>;
  key: string;
  store: Store;
}

/** `upgrade` moves the window's format-1 chat into the store, and returns its session's id if there was one. */
export async function openWindowSession(window: WindowState, upgrade: () => Promise<string | null>): Promise<string> {
  const { state, key, store } = window;
  const id = state.get(key) === undefined ? await upgrade() : await restored(window);
  const current = await openCurrent(store);
  if (id === null) return current;
  // `prpt` and the hooks join the window's session, unless they have one of their own.
  const theirs = listSessions(store).find((session) => session.current);
  const isUnused = id !== current && state.get(key) === undefined && theirs?.isBlank;
  if (isUnused) await makeCurrent(store, id);
  return id;
}

/** Writes the copy back if the store has lost the session. Null for one that was deleted. */
export async function restored({ state, key, store }: WindowState): Promise<string | null> {
  const session = Copy.safeParse(state.get(key)).data?.session;
  if (!session || isDeleted(store, session.id)) return null;
  if (findSession(store, session.id)) return session.id;
  const isStoreLost = listSessions(store).every(({ id, isBlank }) => isBlank || id === session.id);
  await store.locked(async () => findSession(store, session.id) ?? writeSession(store, session));
  if (isStoreLost) await makeCurrent(store, session.id);
  return session.id;
}

export async function keepCopy({ state, key }: WindowState, session: Session): Promise<void> {
  await state.update(key, { v: session.v, session });
}
