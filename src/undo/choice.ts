// Which files of which turns an undo is about.
import { someOf } from '../text/lists';
import { type Changes, ownFiles } from '../turn/changes';
import type { Checkout } from '../turn/checkout';
import type { Turn, TurnRef } from '../turn/turn';
import { readTurn } from '../turn/turn-store';
import type { Step } from '../workspace/snapshots/plan-restore';
import { snapshotState } from '../workspace/snapshots/read';
import { changesRules } from './going-back';
import { narrowed, type Part, pathsIn, readUndos, reversing, type Undo } from './history';
import { type Move, NothingToMove, nameOf } from './move';
import { among, changedBranch, changedCheckout, latestTurn, namedTurn, newestFirst } from './turns';

export interface UndoRequest {
  /** By default, the project's. */
  sessionId?: string;
  /** An id or its start. By default, the latest turn that changed anything and is not undone. */
  turnId?: string;
  /** Files or folders, whoever changed them during the turn. By default, the turn's own changes. */
  paths?: string[];
  /** Also undoes the later turns of its session, and takes back what they all did to the constraints. */
  withLater?: boolean;
  /** The same, and those turns leave the conversation. */
  rewind?: boolean;
}

type ChangedTurn = Turn & { changes: Changes };

export function chooseUndo(checkout: Checkout, request: UndoRequest): Move {
  const { store } = checkout;
  const { paths, rewind = false } = request;
  const goesBack = request.withLater || rewind;
  const refs = newestFirst(checkout, request.sessionId);
  // It stops at a turn that cannot be undone: undoing an earlier one in its place would be a surprise.
  const isNext = (turn: Turn): boolean => leftToUndo(turn, paths).length > 0 || (!paths && isInDoubt(turn));
  const turn = request.turnId
    ? namedTurn(checkout, refs, request.turnId)
    : latestTurn(checkout, refs, request.sessionId !== undefined, isNext);
  const history = readUndos(store);
  const cutOff = history.undos.findLast(({ isPartway }) => isPartway);
  const isItsTurn = cutOff?.parts.some(({ id }) => id === turn?.id);
  const isLatest = !request.turnId && (turn?.createdAt ?? 0) <= (cutOff?.at ?? 0);
  if (cutOff && !paths && !goesBack && (isItsTurn || isLatest)) return finishing(cutOff);

  const which = paths ? `a change to ${paths.join(', ')}` : 'changes';
  if (!turn) throw new NothingToMove(`No turn has ${which} to undo.`);
  if (rewind && turn.isRewound) throw new NothingToMove(`${nameOf(turn)} has already left the conversation.`);
  const later = refs.filter(({ id }) => id > turn.id).flatMap((ref) => readTurn(store, ref) ?? []);
  const taken = [
    ...later.filter(({ sessionId, isRewound }) => goesBack && sessionId === turn.sessionId && !isRewound),
    turn,
  ];
  const turns = taken
    .filter((each) => hasUnknownChanges(each) || leftToUndo(each, paths).length > 0)
    .map((each) => restorable(checkout, each));
  const isGoingBack = goesBack && !paths && (rewind || changesRules(store, taken));
  if (turns.length === 0 && !isGoingBack) throw new NothingToMove(whyNothing(checkout, refs, turn, which, paths));

  const [newest = turn] = turns;
  const place = changedCheckout(checkout, newest);
  if (turns.some((each) => changedCheckout(checkout, each) !== place)) {
    throw new NothingToMove(`${nameOf(newest)} changed another worktree than the turns before it. Undo it first.`);
  }
  const parts = turns.map((each) => ({ sessionId: each.sessionId, id: each.id, paths: leftToUndo(each, paths) }));
  const redos = history.redos.filter((redo) => redo.parts.some((part) => isIn(parts, part))).toReversed();
  const wayBack = narrowed(
    redos.flatMap((redo) => redo.parts),
    isAmong(pathsIn(parts)),
  );
  const ownPaths = (each: Turn): string[] => {
    const redone = new Set(pathsIn(wayBack.filter(({ id }) => id === each.id)));
    return leftToUndo(each, paths).filter((path) => !redone.has(path));
  };
  const standing = later.filter((each) => !taken.includes(each) && changedCheckout(checkout, each) === place);
  const ended = taken.filter(({ run, phase }) => run !== null || phase === 'answered');
  return {
    direction: 'undo',
    checkout: place,
    branch: turns.length > 0 ? changedBranch(checkout, taken.find(({ changes }) => changes) ?? newest) : undefined,
    parts: [...parts, ...wayBack.filter((part) => !turns.some(({ id }) => id === part.id))],
    steps: turns.flatMap((each) => [
      // Redo Anyway wrote over later edits, and reversing it brings those back.
      ...redos
        .filter((redo) => redo.parts[0]?.id === each.id || turns.length === 1)
        .map((redo) => reversing(redo, isAmong(pathsIn(wayBack)))),
      ...stepsOf(each.changes, ownPaths(each)),
    ]),
    undos: [],
    redos,
    unsure: paths ? [] : unsureIn(turns, ownPaths),
    changedLater: standing.flatMap((each) => leftToUndo(each)),
    ...(isGoingBack && {
      goingBack: { sessionId: turn.sessionId, turnIds: ended.map(({ id }) => id), isRewind: rewind },
    }),
  };
}

/** The id of the turn that Undo would come to after this one. */
export function turnBefore(checkout: Checkout, turnId: string, refs = newestFirst(checkout)): string | undefined {
  const earlier = refs.filter(({ id }) => id < turnId);
  return latestTurn(checkout, earlier, false, (turn) => leftToUndo(turn).length > 0)?.id;
}

function finishing(cutOff: Undo): Move {
  const { checkout = '', branch, parts, before, after, isAside } = cutOff;
  const steps = [{ from: before, to: after, paths: pathsIn(parts) }];
  return { direction: 'undo', checkout, branch, parts, steps, undos: [cutOff], isAside };
}

const hasUnknownChanges = (turn: Turn): boolean =>
  turn.run !== null && turn.changes === null && ['finished', 'failed', 'interrupted'].includes(turn.phase);

/** It has nothing of its own to undo, and yet may have changed something. Format 2 did not say. */
function isInDoubt(turn: Turn): boolean {
  const { changes, undone = [], isRewound } = turn;
  if (!changes) return hasUnknownChanges(turn);
  const isSettled = isRewound || undone.length > 0 || ownFiles(changes).length > 0;
  return !isSettled && (changes.isUnclear ?? changes.files.length > 0);
}

function whyNothing(
  checkout: Checkout,
  refs: TurnRef[],
  turn: Turn,
  which: string,
  paths: string[] | undefined,
): string {
  if (paths || !turn.changes || !isInDoubt(turn)) return `${nameOf(turn)} does not have ${which} to undo.`;
  const { files, leftOut } = turn.changes;
  const others = files.filter(({ by }) => by !== 'git').map(({ path }) => path);
  const earlier = turnBefore(checkout, turn.id, refs);
  return [
    `${nameOf(turn)} cannot be undone.`,
    others.length > 0 && `Something else wrote ${someOf(others, 3)} last: choose a file to undo it anyway.`,
    ...leftOut,
    earlier && `The turn before it is ${earlier}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function leftToUndo({ changes, undone }: Turn, chosen?: string[]): string[] {
  const paths = chosen ? among(changes?.files.map(({ path }) => path) ?? [], chosen) : ownFiles(changes);
  const isUndone = isAmong(undone ?? []);
  return paths.filter((path) => !isUndone(path));
}

/** A file that is not the turn's goes back whole, since the user chose it. */
function stepsOf({ files, edits = [], before, after }: Changes, paths: string[]): Step[] {
  const isEdited = isAmong(files.flatMap((file) => (file.edits ? file.path : [])));
  return [
    ...edits.toReversed().map((pair) => ({ from: pair.after, to: pair.before, paths: paths.filter(isEdited) })),
    { from: after, to: before, paths: paths.filter((path) => !isEdited(path)) },
  ].filter((step) => step.paths.length > 0);
}

function unsureIn(turns: ChangedTurn[], pathsOf: (turn: Turn) => string[]): Move['unsure'] {
  const all = turns.flatMap((turn) => {
    const isLeft = isAmong(pathsOf(turn));
    return turn.changes.files.flatMap(({ path, during }) =>
      during !== undefined && isLeft(path) ? { path, during } : [],
    );
  });
  return [...new Map(all.map((file) => [file.path, file])).values()];
}

function restorable(checkout: Checkout, turn: Turn): ChangedTurn {
  const { changes } = turn;
  const refusal = (cause: string): Error => new NothingToMove(`${nameOf(turn)} cannot be undone: ${cause}.`);
  if (!changes) throw refusal(turn.run?.whyNoSnapshot ?? 'it has no snapshot');
  const state = snapshotState(checkout, [changes.before, changes.after]);
  if (state === 'kept') return { ...turn, changes };
  throw refusal(state === 'gone' ? 'its snapshot has expired' : 'an earlier version of PromptPilot recorded it');
}

function isAmong(paths: string[]): (path: string) => boolean {
  const set = new Set(paths);
  return (path) => set.has(path);
}

const isIn = (parts: Part[], { id, paths }: Part): boolean =>
  parts.some((part) => part.id === id && paths.some(isAmong(part.paths)));
