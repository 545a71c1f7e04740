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
import { isDiskFull, messageOf } from '../workspace/errors';
import { lock } from '../workspace/lock';
import { applyRestore } from '../workspace/snapshots/apply-restore';
import { planRestore, type Refusal } from '../workspace/snapshots/plan-restore';
import type { Snapshot } from '../workspace/snapshots/reference';
import { type Move, NothingToMove, nameOf } from './choice';
import { markTurn, narrowed, pathsIn, saveUndos, type Undo } from './history';

export interface Moved {
  /** One sentence on what happened. */
  summary: string;
  /** The files that are now as wanted, whether or not they had to be written. */
  files: string[];
  refused: Refusal[];
  /** The project just before, to show a refused file as it is. */
  before: Snapshot;
  /** Names this undo to `chooseRedo`. */
  undoneAt: number;
  /** What undo does not take back: commits, others' changes, and whatever the snapshots left out. */
  notes: string[];
}

const LOOK_MS = 200;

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

/** `force` overwrites later edits that clash. Redo brings those back too. */
export async function carryOut(checkout: Checkout, move: Move, force = false): Promise<Moved> {
  const { store } = checkout;
  const { direction, parts } = move;
  const free = await lock(join(store.folder, 'undo-lock')).catch(failBeforeWriting);
  try {
    if (wasOvertaken(store, move)) throw new NothingToMove('Another undo has just taken these changes back.');
    const plan = await planRestore(checkout, move.steps, force).catch(failBeforeWriting);
    const { before, after } = plan;
    const fresh: Undo = {
      at: Date.now(),
      before,
      after,
      parts: narrowed(parts, isNotIn(plan.refused)),
      checkout: store.checkoutId,
      isPartway: true,
    };
    const undos = direction === 'undo' && move.undos.length === 0 ? [fresh] : move.undos;
    // Saved before the first file is written, so that a crash can be finished or reversed.
    await saveUndos(
      store,
      undos.map((undo) => ({ ...undo, isPartway: true })),
    ).catch(failBeforeWriting);
    const { refused } = await applyRestore(checkout, plan);

    const done = narrowed(parts, isNotIn(refused));
    for (const part of done) await markTurn(store, part, direction);
    const files = pathsIn(done).sort();
    const moved = new Set(files);
    const isStillUndone = (path: string): boolean => moved.has(path) === (direction === 'undo');
    await saveUndos(
      store,
      undos.map((undo) => ({ ...undo, parts: narrowed(undo.parts, isStillUndone), isPartway: false })),
    );

    const turns = [...new Map(parts.map((part) => [part.id, part])).values()].flatMap(
      (part) => readTurn(store, part) ?? [],
    );
    const notes = direction === 'undo' ? unique(turns.flatMap(notesOn)) : [];
    return { summary: summaryOf(move, turns, files), files, refused, before, undoneAt: (undos[0] ?? fresh).at, notes };
  } finally {
    free();
  }
}

function failBeforeWriting(error: unknown): never {
  const cause = isDiskFull(error) ? 'The disk is full, and Redo needs a snapshot first.' : messageOf(error);
  throw new Error(`No file was changed. ${cause}`, { cause: error });
}

/** As after a double click. A second record of the same undo would make the next redo do nothing. */
function wasOvertaken(store: Store, { direction, undos, parts }: Move): boolean {
  if (direction === 'redo' || undos.length > 0) return false;
  return parts.some((part) => {
    const undone = new Set(readTurn(store, part)?.undone);
    return part.paths.some((path) => undone.has(path));
  });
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

function notesOn({ changes, undone = [] }: Turn): string[] {
  if (!changes) return [];
  const commits = changes.commits.map(({ id, subject }) => `${id.slice(0, 7)} ${oneLine(subject, 60)}`);
  const others = changes.files
    .filter(({ by, path }) => by !== 'turn' && !undone.includes(path))
    .map(({ path }) => path);
  return [
    ...(commits.length > 0 ? [`The turn committed, and undo leaves history alone: ${someOf(commits, 3)}.`] : []),
    ...(others.length > 0 ? [`Left alone, since the turn may not have made the change: ${someOf(others, 3)}.`] : []),
    ...changes.leftOut,
  ];
}
