// Which files of which turns an undo or a redo is about.
import { isSessionId, SESSIONS } from '../session/layout';
import { oneLine } from '../text/clip';
import { type Changes, ownFiles } from '../turn/changes';
import type { Checkout } from '../turn/checkout';
import type { Turn, TurnRef } from '../turn/turn';
import { entryIds, readTurn } from '../turn/turn-store';
import type { Step } from '../workspace/snapshots/plan-restore';
import { snapshotState } from '../workspace/snapshots/read';
import { narrowed, type Part, pathsIn, readUndos, type Undo } from './history';

export interface UndoRequest {
  /** By default, the project's. */
  sessionId?: string;
  /** An id or its start. By default, the latest turn that still has something to undo. */
  turnId?: string;
  /** Files or folders, whoever changed them during the turn. By default, the turn's own changes. */
  paths?: string[];
  /** Also undoes the later turns of its session. */
  withLater?: boolean;
}

export interface RedoRequest {
  turnId?: string;
  undoneAt?: number;
}

export interface Move {
  direction: 'undo' | 'redo';
  /** Newest first, like `steps`. */
  parts: Part[];
  steps: Step[];
  /** The undos that it reverses, or the cut-off one that it finishes. */
  undos: Undo[];
}

/** There is nothing that can be undone or redone as asked. The message says why. */
export class NothingToMove extends Error {}

type ChangedTurn = Turn & { changes: Changes };

export function chooseUndo(checkout: Checkout, request: UndoRequest): Move {
  const { store } = checkout;
  const refs = newestFirst(checkout, request.sessionId);
  const turn = request.turnId ? namedTurn(checkout, refs, request.turnId) : latestTurn(checkout, refs, request.paths);
  const cutOff = readUndos(store).findLast(({ isPartway }) => isPartway);
  const isItsTurn = cutOff?.parts.some(({ id }) => id === turn?.id);
  const isLatest = !request.turnId && (turn?.createdAt ?? 0) <= (cutOff?.at ?? 0);
  if (cutOff && !request.paths && !request.withLater && (isItsTurn || isLatest)) {
    const step = { from: cutOff.before, to: cutOff.after, paths: pathsIn(cutOff.parts) };
    return { direction: 'undo', parts: cutOff.parts, steps: [step], undos: [cutOff] };
  }

  const which = request.paths ? `a change to ${request.paths.join(', ')}` : 'changes';
  if (!turn) throw new NothingToMove(`No turn has ${which} to undo.`);
  const later = request.withLater
    ? refs.filter(({ sessionId, id }) => sessionId === turn.sessionId && id > turn.id)
    : [];
  const turns = [...later.flatMap((ref) => readTurn(store, ref) ?? []), turn]
    .filter((each) => hasUnknownChanges(each) || leftToUndo(each, request.paths).length > 0)
    .map((each) => restorable(checkout, each));
  if (turns.length === 0) throw new NothingToMove(`${nameOf(turn)} does not have ${which} to undo.`);
  return {
    direction: 'undo',
    parts: turns.map((each) => ({ sessionId: each.sessionId, id: each.id, paths: leftToUndo(each, request.paths) })),
    steps: turns.map((each) => ({
      from: each.changes.after,
      to: each.changes.before,
      paths: leftToUndo(each, request.paths),
    })),
    undos: [],
  };
}

/** The latest undo, or every one that took part of this turn, or the one made at this time. */
export function chooseRedo(checkout: Checkout, { turnId, undoneAt }: RedoRequest = {}): Move {
  const isHere = (undo: Undo): boolean => (undo.checkout ?? '') === checkout.store.checkoutId;
  const all = readUndos(checkout.store).filter(isHere).toReversed();
  const cutOff = all.filter(({ isPartway }) => isPartway);
  const isNamed = ({ at, parts }: Undo): boolean => at === undoneAt || parts.some(({ id }) => id === turnId);
  const undos = turnId || undoneAt ? all.filter(isNamed) : [...cutOff, ...all].slice(0, 1);
  if (undos.length === 0) throw new NothingToMove('There is no undo to redo.');
  if (undos.some(({ before, after }) => snapshotState(checkout, [before, after]) !== 'kept')) {
    throw new NothingToMove('That undo cannot be redone: its snapshot has expired.');
  }
  return {
    direction: 'redo',
    parts: undos.flatMap(({ parts }) => parts),
    steps: undos.map(({ before, after, parts }) => ({ from: after, to: before, paths: pathsIn(parts) })),
    undos,
  };
}

/** The same move for only these files, once the rest of it has been carried out. */
export function remainderOf({ store }: Checkout, move: Move, paths: string[]): Move {
  const chosen = new Set(paths);
  const isChosen = (path: string): boolean => chosen.has(path);
  const isReversed = ({ before }: Undo): boolean =>
    move.direction === 'redo' && move.undos.some((undo) => undo.before === before);
  return {
    direction: move.direction,
    parts: narrowed(move.parts, isChosen),
    steps: move.steps.map((step) => ({ ...step, paths: step.paths.filter(isChosen) })),
    undos: readUndos(store).filter(isReversed),
  };
}

/** The id of the turn that Undo would come to after this one. */
export function turnBefore(checkout: Checkout, turnId: string): string | undefined {
  const earlier = newestFirst(checkout).filter(({ id }) => id < turnId);
  return earlier.find((ref) => leftToUndo(readTurn(checkout.store, ref)).length > 0)?.id;
}

export const nameOf = ({ prompt }: Turn): string => `“${oneLine(prompt, 60)}”`;

function newestFirst({ store }: Checkout, only?: string): TurnRef[] {
  return (only ? [only] : store.list(SESSIONS).filter(isSessionId))
    .flatMap((sessionId) => entryIds(store, sessionId).map((id) => ({ sessionId, id })))
    .sort((first, second) => (first.id < second.id ? 1 : -1));
}

function namedTurn({ store }: Checkout, refs: TurnRef[], start: string): Turn {
  const [ref, another] = refs.filter(({ id }) => id.startsWith(start));
  if (another) throw new NothingToMove(`More than one turn begins with "${start}".`);
  const turn = ref && readTurn(store, ref);
  if (!turn) throw new NothingToMove(`There is no turn "${start}".`);
  return turn;
}

/** It stops at a turn with unknown changes: undoing an earlier one in its place would be a surprise. */
function latestTurn({ store }: Checkout, refs: TurnRef[], paths: string[] | undefined): Turn | null {
  for (const ref of refs) {
    const turn = readTurn(store, ref);
    if (turn && ((!paths && hasUnknownChanges(turn)) || leftToUndo(turn, paths).length > 0)) return turn;
  }
  return null;
}

const hasUnknownChanges = (turn: Turn): boolean =>
  turn.run !== null && turn.changes === null && ['finished', 'failed', 'interrupted'].includes(turn.phase);

function leftToUndo(turn: Turn | null, chosen?: string[]): string[] {
  if (!turn?.changes) return [];
  const isChosen = (path: string): boolean =>
    chosen?.some((each) => `${path}/`.startsWith(each && `${each}/`)) ?? false;
  const paths = chosen ? turn.changes.files.map(({ path }) => path).filter(isChosen) : ownFiles(turn.changes);
  const undone = new Set(turn.undone);
  return paths.filter((path) => !undone.has(path));
}

function restorable(checkout: Checkout, turn: Turn): ChangedTurn {
  const { changes } = turn;
  const refusal = (cause: string): Error => new NothingToMove(`${nameOf(turn)} cannot be undone: ${cause}.`);
  if (!changes) throw refusal('it has no snapshot');
  const state = snapshotState(checkout, [changes.before, changes.after]);
  if (state === 'kept') return { ...turn, changes };
  throw refusal(state === 'gone' ? 'its snapshot has expired' : 'an earlier version of PromptPilot recorded it');
}
