// Carries out an undo or a redo, for the editor and `prpt` alike.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Store } from '../session/store';
import { oneLine } from '../text/clip';
import { someOf, unique } from '../text/lists';
import { plural } from '../text/numbers';
import type { Checkout } from '../turn/checkout';
import { isRunning, type Turn } from '../turn/turn';
import { openTurns, readTurn } from '../turn/turn-store';
import { checkoutFolder } from '../workspace/checkouts';
import { isDiskFull, messageOf } from '../workspace/errors';
import { lock } from '../workspace/lock';
import { applyRestore } from '../workspace/snapshots/apply-restore';
import { planRestore, type Refusal } from '../workspace/snapshots/plan-restore';
import type { CheckoutFolders, Snapshot } from '../workspace/snapshots/reference';
import { currentBranch, hasBranch } from '../workspace/snapshots/reflog';
import { isFirstSnapshot, takeSnapshot } from '../workspace/snapshots/take';
import { comeForward, goBack, type WentBack } from './going-back';
import { markTurns, narrowed, pathsIn, readUndos, type Undo, writeUndos } from './history';
import { type Move, NothingToMove, nameOf, withChosen } from './move';

export interface Moved {
  /** One sentence on what happened. */
  summary: string;
  /** The files that are now as wanted, whether or not they had to be written. */
  files: string[];
  refused: Refusal[];
  /** The files just before, to show a refused file as it is. */
  before: Snapshot;
  /** Names this undo to `chooseRedo`. */
  undoneAt: number;
  /** What undo does not take back: commits, others' changes, and whatever the snapshots left out. */
  notes: string[];
}

const LOOK_MS = 200;
const CHANGED_LATER = 'was changed back by a later turn, which has to be undone first';

export const isTurnRunning = (store: Store): boolean => openTurns(store).some(isRunning);

/** Files that an agent is working on must not change under it. `endOrphans` ends the turns that nobody else will. */
export async function untilNoTurnRuns(
  store: Store,
  { signal, endOrphans }: { signal?: AbortSignal; endOrphans?(): Promise<unknown> },
): Promise<void> {
  while (isTurnRunning(store)) {
    await sleep(LOOK_MS, null, { signal });
    await endOrphans?.();
  }
}

/** `force` overwrites later edits that clash, and the opposite move brings those back. Unsure files are refused. */
export async function carryOut(checkout: Checkout, chosen: Move, force = false): Promise<Moved> {
  const { store } = checkout;
  const move = withChosen(chosen, []);
  const free = await lock(join(store.folder, 'undo-lock')).catch(failBeforeWriting);
  try {
    if (wasOvertaken(store, move)) throw new NothingToMove('That has just been done.');
    const { moved, ...rest } = await moveFiles(checkout, await placeOf(checkout, move), move, force);
    const turns = [...new Map(chosen.parts.map((part) => [part.id, part])).values()].flatMap(
      (part) => readTurn(store, part) ?? [],
    );
    const notes = move.direction === 'undo' ? unique(turns.flatMap(notesOn)) : [];
    const summary = [
      (turns.length > 0 || !rest.went) && summaryOf(move, turns, moved),
      rest.went && summaryOfGoing(move, rest.went),
    ];
    const refused = [...rest.refused, ...(move.refused ?? [])];
    return {
      summary: summary.filter(Boolean).join(' '),
      files: moved,
      refused,
      before: rest.before,
      undoneAt: rest.undoneAt,
      notes: [...notes, ...notesOnThreads(store, move)],
    };
  } finally {
    free();
  }
}

/** Where the move's files are. Throws unless they are still there, on the same branch. */
export async function placeOf(checkout: Checkout, { checkout: id, branch, direction }: Move): Promise<CheckoutFolders> {
  const folder = checkoutFolder(checkout.folder, id);
  if (folder === null) throw new NothingToMove('Those changes were made in a worktree that is gone.');
  const place = { ...checkout, folder };
  const current = branch && (await currentBranch(place));
  // A branch that was renamed, or merged and deleted, cannot be gone back to.
  if (branch && current !== branch && (await hasBranch(place, branch))) {
    const here = current ? `you are on ${current}` : 'HEAD is detached';
    throw new NothingToMove(
      `Those changes belong to the branch ${branch}, and ${here}. Switch to ${branch} to ${direction} them.`,
    );
  }
  return place;
}

async function moveFiles({ store }: Checkout, place: CheckoutFolders, move: Move, force: boolean) {
  const { direction, parts, goingBack, isAside } = move;
  const plan = await planRestore(place, move.steps, force).catch(failBeforeWriting);
  const { before, after } = plan;
  // Such a file would come back when the later turn is undone, while this one counted as undone.
  const [changing, later] = [
    new Set([...plan.paths, ...plan.refused.map(({ path }) => path)]),
    new Set(move.changedLater),
  ];
  const idle = pathsIn(parts).filter((path) => !changing.has(path) && later.has(path));
  plan.refused.push(...idle.map((path) => ({ path, reason: CHANGED_LATER })));

  const history = readUndos(store);
  const fresh: Undo = {
    // Later than all others, whatever the clock does.
    at: Math.max(Date.now(), (history.undos.at(-1)?.at ?? 0) + 1),
    before,
    after,
    parts: narrowed(parts, isNotIn(plan.refused)),
    checkout: move.checkout,
    askedIn: store.checkoutId,
    branch: (await currentBranch(place)) ?? undefined,
    isAside,
    isPartway: false,
  };
  const isFresh = move.undos.length === 0;
  const undos = isFresh ? [fresh] : move.undos;
  const wayBack = direction === 'redo' && force && !isFresh ? [fresh] : [];
  // Saved before the first file is written, so that a crash can be finished or reversed.
  await store
    .locked(() => writeUndos(store, { undos: undos.map((undo) => ({ ...undo, isPartway: true })), redos: wayBack }))
    .catch(failBeforeWriting);
  const { refused } = await applyRestore(place, plan);

  const done = narrowed(parts, isNotIn(refused));
  const moved = new Set(pathsIn(done));
  const reversed = direction === 'redo' && goingBack ? undos.flatMap(({ wentBack }) => wentBack ?? []) : [];
  for (const went of reversed) await comeForward(store, went);
  if (!isAside) await markTurns(store, done, direction);
  const left = (undo: Undo, isLeft: boolean): Undo => ({
    ...undo,
    parts: narrowed(undo.parts, (path) => moved.has(path) === isLeft),
    isPartway: false,
  });
  const settled = undos.map((undo) => ({
    ...left(undo, isFresh || direction === 'undo'),
    ...(reversed.length > 0 && { wentBack: undefined }),
  }));
  const redos = [...wayBack.map((redo) => left(redo, true)), ...(move.redos ?? []).map((redo) => left(redo, false))];
  await store.locked(() => writeUndos(store, { undos: settled, redos }));
  const save = (wentBack: WentBack): Promise<void> =>
    writeUndos(store, { undos: settled.map((undo) => ({ ...undo, wentBack })) });
  const went = direction === 'undo' && goingBack ? await goBack(store, goingBack, save) : reversed[0];

  // A turn that is seen late is compared with the latest snapshot, which must not hold what was undone.
  if (!isFirstSnapshot(place) && plan.paths.length > 0) await takeSnapshot(place).catch(() => {});
  return { moved: [...moved].sort(), refused, before, undoneAt: (undos[0] ?? fresh).at, went };
}

function failBeforeWriting(error: unknown): never {
  const cause = isDiskFull(error) ? 'The disk is full, and Redo needs a snapshot first.' : messageOf(error);
  throw new Error(`No file was changed. ${cause}`, { cause: error });
}

/** As after a double click. A second record of the same undo would make the next redo do nothing. */
function wasOvertaken(store: Store, { direction, undos, parts, goingBack }: Move): boolean {
  if (direction === 'redo') {
    const stored = readUndos(store).undos;
    return undos.some(({ before }) => !stored.some((undo) => undo.before === before));
  }
  const isRewound = (id: string): boolean =>
    Boolean(goingBack?.isRewind && readTurn(store, { ...goingBack, id })?.isRewound);
  if (goingBack?.turnIds.some(isRewound)) return true;
  return (
    undos.length === 0 &&
    parts.some((part) => {
      const undone = new Set(readTurn(store, part)?.undone);
      return part.paths.some((path) => undone.has(path));
    })
  );
}

function isNotIn(refusals: Refusal[]): (path: string) => boolean {
  const paths = new Set(refusals.map(({ path }) => path));
  return (path) => !paths.has(path);
}

function summaryOf({ direction, undos }: Move, turns: Turn[], files: string[]): string {
  const [only] = turns;
  const whose = only && turns.length === 1 ? nameOf(only) : plural(turns.length, 'turn');
  if (files.length === 0) return `Nothing of ${whose} was ${direction === 'undo' ? 'undone' : 'redone'}.`;
  const what = `${plural(files.length, 'file')} of ${whose}`;
  if (direction === 'redo') return `Redid ${what}.`;
  return undos.length > 0 ? `Finished an undo that was cut off: ${what}.` : `Undid ${what}.`;
}

function summaryOfGoing({ direction }: Move, { turnIds, isRewind, dropped, revived }: WentBack): string {
  const [gone, back] = direction === 'undo' ? [dropped, revived] : [revived, dropped];
  const turns = plural(turnIds.length, 'turn');
  const rules = ({ length }: string[], one: string, many: string): string | false =>
    length > 0 && `${plural(length, 'constraint')} ${length === 1 ? one : many}.`;
  return [
    isRewind &&
      (direction === 'undo' ? `Took ${turns} out of the conversation.` : `Put ${turns} back into the conversation.`),
    rules(gone, 'no longer holds', 'no longer hold'),
    rules(back, 'holds again', 'hold again'),
  ]
    .filter(Boolean)
    .join(' ');
}

function notesOnThreads(store: Store, { direction, goingBack }: Move): string[] {
  if (direction === 'redo' || !goingBack?.isRewind) return [];
  const isTypedThere = (id: string): boolean =>
    ['hook', 'terminal'].includes(readTurn(store, { ...goingBack, id })?.source ?? '');
  return goingBack.turnIds.some(isTypedThere)
    ? ['An agent that is still open remembers them. Start a fresh thread there before you type in it.']
    : [];
}

function notesOn({ changes, undone = [] }: Turn): string[] {
  if (!changes) return [];
  const commits = changes.commits.map(({ id, subject }) => `${id.slice(0, 7)} ${oneLine(subject, 60)}`);
  const others = changes.files
    .filter(({ by, path }) => by !== 'turn' && by !== 'git' && !undone.includes(path))
    .map(({ path }) => path);
  const fromGit = changes.files
    .filter(({ by, path }) => by === 'git' && !undone.includes(path))
    .map(({ path }) => path);
  return [
    ...(fromGit.length > 0 ? [`Left alone, since git brought it in: ${someOf(fromGit, 3)}.`] : []),
    ...(commits.length > 0 ? [`The turn committed, and undo leaves history alone: ${someOf(commits, 3)}.`] : []),
    ...(others.length > 0 ? [`Left alone, since the turn may not have made the change: ${someOf(others, 3)}.`] : []),
    ...changes.leftOut,
  ];
}
