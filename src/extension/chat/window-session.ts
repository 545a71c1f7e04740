// The session that a window is in. Workspace state keeps a copy of its memory, in case the store is lost.
import { basename } from 'node:path';
import type { Memento } from 'vscode';
import * as z from 'zod';
import { isBlank, listSessions } from '../../session/history';
import { Session } from '../../session/session';
import {
  findSession,
  isDeleted,
  makeCurrent,
  openCurrent,
  readSession,
  type Store,
  writeSession,
} from '../../session/store';
import { inCurrentFormat } from '../../workspace/format';

const Copy = z.object({ session: z.preprocess(inCurrentFormat, Session), project: z.string().optional() });

export interface WindowState {
  state: Pick<Memento, 'get' | 'update'>;
  key: string;
  store: Store;
  /** Formats 1 and 2 did not say whose their copy was, so it goes to the first project at the path. */
  isFirstAtItsPath?: boolean;
}

/** `upgrade` moves the window's format-1 chat into the store, and returns its session's id if there was one. */
export async function openWindowSession(window: WindowState, upgrade: () => Promise<string | null>): Promise<string> {
  const { state, key, store, isFirstAtItsPath = true } = window;
  const id = state.get(key) === undefined && isFirstAtItsPath ? await upgrade() : await restored(window);
  const current = await openCurrent(store);
  if (id === null) return current;
  // `prpt` and the hooks join the window's session, unless they have one of their own.
  const isUnused = id !== current && state.get(key) === undefined && isBlank(store, readSession(store, current));
  if (isUnused) await makeCurrent(store, id);
  return id;
}

/** Writes the copy back if the store has lost the session. Null for one that was deleted. */
export async function restored({ state, key, store, isFirstAtItsPath = true }: WindowState): Promise<string | null> {
  const { session, project } = Copy.safeParse(state.get(key)).data ?? {};
  if (!session || isDeleted(store, session.id)) return null;
  if (findSession(store, session.id)) return session.id;
  // The editor keeps its state by path, so the copy may be that of a project which was here before.
  if (project === undefined ? !isFirstAtItsPath : project !== basename(store.stateFolder)) return null;
  const isStoreLost = (await listSessions(store)).every((each) => each.isBlank || each.id === session.id);
  await store.locked(async () => findSession(store, session.id) ?? writeSession(store, session));
  if (isStoreLost) await makeCurrent(store, session.id);
  return session.id;
}

export async function keepCopy({ state, key, store }: WindowState, session: Session): Promise<void> {
  await state.update(key, { v: session.v, session, project: basename(store.stateFolder) });
}
