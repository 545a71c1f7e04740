// `prpt undo` and `prpt redo`.

import { resolve } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { isAgentsCommand } from '../agents/profiles';
import { unique } from '../text/lists';
import type { Checkout } from '../turn/checkout';
import { endOrphans } from '../turn/life/recovery';
import { chooseRedo, chooseUndo, type Move, NothingToMove, turnBefore } from '../undo/choice';
import { carryOut, isTurnRunning, type Moved, untilNoTurnRuns } from '../undo/undo';
import { pathInside } from '../workspace/paths';
import type { Refusal } from '../workspace/snapshots/plan-restore';
import { fileInSnapshot } from '../workspace/snapshots/read';
import { EXIT, printJson, printText, progress, UsageError, warn } from './output';
import { checkoutFor, type FolderOptions, workingFolder } from './workspace';

interface RedoOptions extends FolderOptions {
  force?: boolean;
  json?: boolean;
}

interface UndoOptions extends RedoOptions {
  turn?: string;
  file: string[];
  andLater?: boolean;
}

const DIFF_PATIENCE_MS = 2000;

export function undoCommand(options: UndoOptions): Promise<void> {
  if (options.turn === '' || options.file.includes('')) throw new UsageError('--turn and --file cannot be empty.');
  if (options.andLater && !options.turn) throw new UsageError('--and-later needs --turn.');
  const checkout = checkoutFor(options);
  const undoOf = (folder: string): Move => {
    const paths = options.file.length > 0 ? options.file.map((file) => inProject(checkout, folder, file)) : undefined;
    return chooseUndo(checkout, { turnId: options.turn, paths, withLater: options.andLater });
  };
  return run(checkout, options, () => {
    try {
      return undoOf(workingFolder(options));
    } catch (error) {
      // Receipts name files from the project's root, and those names get pasted in any folder.
      if (error instanceof NothingToMove && !options.file.some((file) => /^\.\.?(?:$|[/\\])/.test(file)))
        return undoOf(checkout.folder);
      throw error;
    }
  });
}

export function redoCommand(options: RedoOptions): Promise<void> {
  const checkout = checkoutFor(options);
  return run(checkout, options, () => chooseRedo(checkout));
}

function inProject(checkout: Checkout, folder: string, file: string): string {
  const path = pathInside(checkout.folder, resolve(folder, file));
  if (path === null) throw new UsageError(`--file: ${file} is outside the project.`);
  return path;
}

async function run(checkout: Checkout, { force, json }: RedoOptions, choose: () => Move): Promise<void> {
  await waitForAgents(checkout);
  const move = choose();
  const moved = await carryOut(checkout, move, force);
  const { summary, files, notes } = moved;
  const refused = await Promise.all(moved.refused.map((refusal) => described(checkout, moved, refusal)));
  const turns = unique(move.parts.map(({ id }) => id));
  if (refused.length > 0) process.exitCode = EXIT.failed;
  if (json) return printJson({ turns, files, refused, notes });

  printText([summary, ...files.map((path) => `  ${path}`)].join('\n'));
  for (const note of notes) warn(note);
  for (const { path, reason, diff } of refused) {
    warn(`${path} ${reason}.`);
    if (diff) progress(diff);
  }
  const earlier = move.direction === 'undo' && refused.length > 0 && turnBefore(checkout, turns.at(-1) ?? '');
  if (refused.some(({ canForce }) => canForce)) {
    const safety = move.direction === 'undo' ? ' "prpt redo" brings your edits back.' : '';
    progress(`To make the change shown, run the command again with --force.${safety}`);
  }
  if (earlier) progress(`To go on to the turn before: prpt undo --turn ${earlier}`, 'dim');
}

async function waitForAgents(checkout: Checkout): Promise<void> {
  const { store, env } = checkout;
  await endOrphans(checkout);
  if (!isTurnRunning(store)) return;
  // Each agent sets one of these for its commands. Its turn would wait for this command, and this command for it.
  if (isAgentsCommand(env)) throw new Error('A turn is running. Run this in your own terminal once it has ended.');
  progress('Waiting for the running turn to end…', 'dim');
  await untilNoTurnRuns(store, { endOrphans: () => endOrphans(checkout) });
}

/** `diff` is what --force would do to the file. */
async function described(
  checkout: Checkout,
  { before }: Moved,
  { path, reason, forcedTo }: Refusal,
): Promise<{ path: string; reason: string; canForce: boolean; diff: string | null }> {
  if (!forcedTo) return { path, reason, canForce: false, diff: null };
  const [now, forced] = await Promise.all([
    fileInSnapshot(checkout, before, path),
    fileInSnapshot(checkout, forcedTo, path),
  ]);
  const isText = !`${now}${forced}`.includes('\0');
  const diff =
    isText && createTwoFilesPatch(path, path, now, forced, 'now', 'with --force', { timeout: DIFF_PATIENCE_MS });
  return { path, reason, canForce: true, diff: diff ? diff.slice(diff.indexOf('--- ')).trimEnd() : null };
}
