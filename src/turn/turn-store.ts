// A session's turns and notices, one file each.
import * as z from 'zod';
import { OPEN_TURNS, openMarker, stepsFile, turnFile, turnsFolder } from '../session/layout';
import { titleFrom } from '../session/memory';
import { isDeleted, point, readSession, type Store, writeSession } from '../session/store';
import { maskStored } from '../workspace/known-secrets';
import { maskedTurn } from './masked';
import { isUnderway, Stamp, Turn, type TurnRef } from './turn';

/** Anything in a chat that is not a turn: a restart's report, the doctor's findings, the offer to install hooks. */
export const Notice = Stamp.extend({
  kind: z.literal('notice'),
  tone: z.enum(['info', 'warning', 'error']),
  title: z.string(),
  lines: z.array(z.string()),
  /** Folded lists, such as "Kept" and "Left behind". */
  sections: z.array(z.object({ title: z.string(), items: z.array(z.string()) })),
  actions: z.array(z.object({ id: z.string(), label: z.string() })),
  /** A later notice on the same topic takes its place. */
  topic: z.string().optional(),
  /** Set while Restart Session waits for a turn: the process that will carry it out. */
  restartOwner: z.string().optional(),
});
export type Notice = z.infer<typeof Notice>;

export const Entry = z.discriminatedUnion('kind', [Turn, Notice]);
export type Entry = z.infer<typeof Entry>;

const LATEST_TURNS = 10;
const SEARCHED_TURNS = 100;

export function readEntry(store: Store, { sessionId, id }: TurnRef): Entry | null {
  return store.read(turnFile(sessionId, id), Entry);
}

export function readTurn(store: Store, ref: TurnRef): Turn | null {
  const entry = readEntry(store, ref);
  return entry?.kind === 'turn' ? entry : null;
}

/** Oldest first. */
export function entryIds(store: Store, sessionId: string): string[] {
  return idsIn(store.list(turnsFolder(sessionId))).sort();
}

/** A session's last few, newest first. */
export function latestTurns(store: Store, sessionId: string): Turn[] {
  const ids = entryIds(store, sessionId).slice(-LATEST_TURNS).reverse();
  return ids.flatMap((id) => readTurn(store, { sessionId, id }) ?? []);
}

export function findLastTurn(store: Store, sessionId: string, isWanted: (turn: Turn) => boolean): Turn | undefined {
  for (const id of entryIds(store, sessionId).slice(-SEARCHED_TURNS).reverse()) {
    const turn = readTurn(store, { sessionId, id });
    if (turn && isWanted(turn)) return turn;
  }
  return undefined;
}

/** Of all sessions: the turns that have a marker. */
export function openRefs(store: Store): TurnRef[] {
  return idsIn(store.list(OPEN_TURNS)).map((name) => {
    const [sessionId = '', id = ''] = name.split('.');
    return { sessionId, id };
  });
}

export function openTurns(store: Store): Turn[] {
  return openRefs(store).flatMap((ref) => readTurn(store, ref) ?? []);
}

/** Only inside `store.locked`. The marker comes first and goes last, so that a crash in between loses no turn. */
export async function writeTurn<T extends Turn>(store: Store, changed: T): Promise<T> {
  const turn = { ...changed, updatedAt: Math.max(Date.now(), changed.updatedAt + 1) };
  const { sessionId, id } = turn;
  if (isDeleted(store, sessionId)) return turn;
  const isOpen = isUnderway(turn) || turn.isProvisional;
  const isMarked = openRefs(store).some((ref) => ref.id === id);
  if (isOpen && !isMarked) await point(store, openMarker(sessionId, id), id);
  await store.write(turnFile(sessionId, id), Turn.parse(maskedTurn(store.stateFolder, turn)));
  if (!isOpen && isMarked) await store.remove(openMarker(sessionId, id));
  return turn;
}

/** Only inside `store.locked`. Stores a new turn. The first one gives its session a title. */
export async function addTurn<T extends Turn>(store: Store, turn: T): Promise<T> {
  const session = readSession(store, turn.sessionId);
  if (session.title === null) {
    await writeSession(store, {
      ...session,
      title: titleFrom(maskStored(store.stateFolder, turn.prompt)),
      updatedAt: Date.now(),
    });
  }
  return writeTurn(store, turn);
}

/** For all but the phase, which only the reducer changes. Null if the turn is gone, or `change` returns null. */
export function updateTurn(
  store: Store,
  ref: TurnRef,
  change: (turn: Turn) => Partial<Omit<Turn, 'phase'>> | null,
): Promise<Turn | null> {
  return store.locked(async () => {
    const turn = readTurn(store, ref);
    const changed = turn && change(turn);
    return turn && changed ? writeTurn(store, { ...turn, ...changed, phase: turn.phase }) : null;
  });
}

/** Only inside `store.locked`. */
export async function writeEntry(store: Store, entry: Entry): Promise<void> {
  if (entry.kind === 'turn') await writeTurn(store, entry);
  else if (!isDeleted(store, entry.sessionId))
    await store.write(turnFile(entry.sessionId, entry.id), maskStored(store.stateFolder, entry));
}

/** Only inside `store.locked`. */
export async function removeEntry(store: Store, { sessionId, id }: TurnRef): Promise<void> {
  await store.remove(turnFile(sessionId, id));
  await store.remove(stepsFile(sessionId, id));
  await store.remove(openMarker(sessionId, id));
}

function idsIn(names: string[]): string[] {
  return names.filter((name) => name.endsWith('.json')).map((name) => name.slice(0, -'.json'.length));
}
