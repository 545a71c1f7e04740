// `prpt undo` and `prpt redo`.

import { resolve } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { isAgentsCommand } from '../agents/profiles';
import { oneLine } from '../text/clip';
import { unique } from '../text/lists';
import type { Checkout } from '../turn/checkout';
import { chooseUndo, turnBefore } from '../undo/choice';
import { type Move, NothingToMove, type Unsure, withChosen } from '../undo/move';
import { chooseRedo } from '../undo/redo-choice';
import { carryOut, isTurnRunning, type Moved, placeOf, untilNoTurnRuns } from '../undo/undo';
import { pathInside } from '../workspace/paths';
import type { Refusal } from '../workspace/snapshots/plan-restore';
import { fileInSnapshot } from '../workspace/snapshots/read';
import { endOrphans } from './orphans';
import { askLine, canAsk, EXIT, printJson, printText, progress, UsageError, warn } from './output';
import { checkoutFor, type FolderOptions, workingFolder } from './workspace';

interface RedoOptions extends FolderOptions {
  file: string[];
  force?: boolean;
  json?: boolean;
}

interface UndoOptions extends RedoOptions {
  turn?: string;
  andLater?: boolean;
  rewind?: boolean;
  all?: boolean;
}

const DIFF_PATIENCE_MS = 2000;

export function undoCommand(options: UndoOptions): Promise<void> {
  const { turn: turnId, andLater: withLater, rewind } = options;
  if (turnId === '') throw new UsageError('--turn cannot be empty.');
  if ((withLater || rewind) && !turnId)
    throw new UsageError(`${rewind ? '--rewind' : '--and-later'} needs --turn. prpt show prints a turn's id.`);
  if (rewind && options.file.length > 0)
    throw new UsageError('--rewind takes back whole turns, so it cannot have --file.');
  return run(options, (checkout, paths) => chooseUndo(checkout, { turnId, paths, withLater, rewind }));
}

export function redoCommand(options: RedoOptions): Promise<void> {
  return run(options, (checkout, paths) => chooseRedo(checkout, { paths }));
}

function forFiles(checkout: Checkout, options: RedoOptions, choose: (paths: string[] | undefined) => Move): Move {
  const { file: files } = options;
  if (files.length === 0) return choose(undefined);
  try {
    return choose(files.map((file) => inProject(checkout, workingFolder(options), file)));
  } catch (error) {
    // Receipts name files from the project's root, and those names get pasted in any folder.
    if (!(error instanceof NothingToMove) || files.some((file) => /^\.\.?(?:$|[/\\])/.test(file))) throw error;
    return choose(files.map((file) => inProject(checkout, checkout.folder, file)));
  }
}

function inProject(checkout: Checkout, folder: string, file: string): string {
  const path = pathInside(checkout.folder, resolve(folder, file));
  if (path === null) throw new UsageError(`--file: ${file} is outside the project.`);
  return path;
}

async function run(
  options: UndoOptions,
  choose: (checkout: Checkout, paths: string[] | undefined) => Move,
): Promise<void> {
  const { force, json, all } = options;
  if (options.file.includes('')) throw new UsageError('--file cannot be empty.');
  const checkout = checkoutFor(options);
  await waitForAgents(checkout);
  const move = forFiles(checkout, options, (paths) => choose(checkout, paths));
  await placeOf(checkout, move);
  const unsure = move.unsure ?? [];
  const chosen = all ? unsure.map(({ path }) => path) : unsure.length > 0 && canAsk() && !json ? await ask(unsure) : [];
  // A turn may have begun while the question was open.
  await waitForAgents(checkout);
  const moved = await carryOut(checkout, withChosen(move, chosen), force);
  const { summary, files, notes } = moved;
  const refused = await Promise.all(moved.refused.map((refusal) => described(checkout, moved, refusal)));
  const turns = unique([...(move.goingBack?.turnIds ?? []), ...move.parts.map(({ id }) => id)]);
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
    const back = move.direction === 'undo' || move.isAside ? 'redo' : 'undo';
    progress(`To make the change shown, run the command again with --force. "prpt ${back}" brings your edits back.`);
  }
  if (moved.refused.some(({ isUnsure }) => isUnsure)) {
    progress(
      'To undo what changed during those commands too, run "prpt undo" with --all, or choose files with --file.',
    );
  }
  if (earlier) progress(`To go on to the turn before: prpt undo --turn ${earlier}`, 'dim');
}

/** One question, with every file chosen unless the user says otherwise. */
async function ask(unsure: Unsure[]): Promise<string[]> {
  progress("These changed during a command that did not name them, so they are probably the turn's work:");
  const groups = unique(unsure.map(({ during }) => during)).map((command) =>
    unsure.filter(({ during }) => during === command),
  );
  const files = groups.flat();
  for (const group of groups) {
    progress(`  ${oneLine(group[0]?.during ?? '', 100)}`, 'dim');
    for (const file of group) progress(`    ${files.indexOf(file) + 1}. ${file.path}`);
  }
  for (;;) {
    const answer = (await askLine('Undo them too? [Y/n, or the numbers of those to keep] '))?.trim();
    if (answer === undefined) throw new NothingToMove('No file was changed.');
    if (/^no?$/i.test(answer)) return [];
    const kept = /^(?:y|yes|)$/i.test(answer) ? [] : answer.split(/[\s,]+/).map((word) => files[Number(word) - 1]);
    if (kept.every(Boolean)) return files.filter((file) => !kept.includes(file)).map(({ path }) => path);
  }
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
