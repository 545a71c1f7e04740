// The snapshots on each side of a turn. Neither ever holds a turn back by failing.

import type { AgentOutcome } from '../agents/turn';
import { canBeChecked, watchedPaths } from '../constraints/check';
import { matchesPath } from '../constraints/match';
import type { Constraint } from '../constraints/record';
import { someOf } from '../text/lists';
import { THIS_PROCESS } from '../workspace/owner';
import { compare } from '../workspace/snapshots/compare';
import { readManifest } from '../workspace/snapshots/manifest';
import { storeOf } from '../workspace/snapshots/reference';
import { rewound } from '../workspace/snapshots/rewind';
import {
  isFirstSnapshot,
  isInRepository,
  isSmall,
  NOT_READY,
  snapshotProblem,
  takeSnapshot,
  within,
} from '../workspace/snapshots/take';
import type { Changes } from './changes';
import type { Checkout } from './checkout';
import type { BegunTurn } from './turn';
import { readTurn, updateTurn } from './turn-store';
import { wasUnhooked } from './unenforced';
import { awaitDue, clearDue, isDue, markDue } from './watch/due-snapshot';
import { forgetPlaces, notePlaces } from './watch/forbidden-places';
import { filesOf } from './watch/looks';
import { copyOnWrites } from './watch/on-writes';
import { manifestIfKept } from './watch/timeline';
import { turnChanges } from './watch/turn-changes';
import type { Period } from './watch/writers';

export interface Before {
  run: { snapshot: string | null; whyNoSnapshot?: string };
  warnings: string[];
}

export interface After {
  changes: Changes | null;
  warnings: string[];
}

interface Timing {
  /** How long a project's first snapshot may hold the prompt up. Without it, any snapshot is waited for. */
  patienceMs?: number | undefined;
  /** This process is about to end, so a snapshot that is late does not go on in the background. */
  isShortLived?: boolean;
  /** When the agent began, if it did so before we saw the prompt. */
  begunAt?: number | undefined;
  /** We did not launch the agent, so its folder may be no project at all. */
  isByHand?: boolean;
  /** Our hooks are known to run in the agent, so they can make a step wait for `snapshotAlongside`. */
  hasHooks?: boolean;
}

/** A later snapshot reads only what changed, so it is waited for even on a busy machine. */
const LATER_PATIENCE_MS = 10_000;
const NO_REPOSITORY = 'outside a git repository only the files that a step names are copied';
const firstSnapshots = new Map<string, Promise<unknown>>();

/** Copies the project in the background, once, so that the snapshot before a turn is quick. */
export function prepareSnapshots(checkout: Checkout): Promise<unknown> {
  if (!checkout.settings.undo) return Promise.resolve();
  // A failure is reported by the snapshot of the next turn, which meets it too.
  const preparing =
    firstSnapshots.get(checkout.folder) ??
    (isFirstSnapshot(checkout) ? takeSnapshot(checkout).catch(() => {}) : Promise.resolve());
  firstSnapshots.set(checkout.folder, preparing);
  return preparing;
}

export async function snapshotBefore(checkout: Checkout, holding: Constraint[], timing: Timing = {}): Promise<Before> {
  if (!checkout.settings.undo) return none('undo is switched off');
  if (timing.isByHand && !isInRepository(checkout)) return none(NO_REPOSITORY);
  // A first snapshot takes long enough for a tool that no hook sees to write meanwhile.
  if (timing.hasHooks && !isFirstSnapshot(checkout) && !checkout.store.whyUnsaved()) return none(NOT_READY);
  try {
    const snapshot = await inTime(checkout, namedIn(holding), timing);
    return timing.begunAt === undefined
      ? { run: { snapshot }, warnings: [] }
      : asAt(timing.begunAt, checkout, snapshot);
  } catch (error) {
    return none(snapshotProblem(error));
  }
}

/** For a snapshot that no step waited for. */
function asAt(time: number, checkout: Checkout, snapshot: string): Before {
  const { earlier, paths } = rewound(checkout, snapshot, time);
  const warning = `The agent changed ${someOf(paths, 3)} before the snapshot was taken, so the diff and Undo may also hold earlier edits, or miss some. Install the hooks to prevent that.`;
  return { run: { snapshot: earlier }, warnings: paths.length > 0 ? [warning] : [] };
}

/** From now on a step that writes waits until this process has called `snapshotAlongside`. */
export function putOffSnapshot(checkout: Checkout, turn: BegunTurn): void {
  try {
    markDue(filesOf(checkout, turn), THIS_PROCESS);
  } catch {
    // The disk is full or read-only, so there could be no snapshot.
  }
}

/** Takes a stored turn's snapshot while the model thinks. Never rejects. */
export async function snapshotAlongside(checkout: Checkout, turn: BegunTurn): Promise<void> {
  const files = filesOf(checkout, turn);
  const before = await snapshotBefore(checkout, turn.run.constraints);
  try {
    if (!isDue(files)) return;
    await updateTurn(checkout.store, turn, ({ run }) => ({
      run: run && { ...run, whyNoSnapshot: undefined, ...before.run, isSnapshotAlongside: true },
    }));
    clearDue(files);
    const rules = turn.run.constraints.filter(canBeChecked);
    if (before.run.snapshot === null || rules.length === 0 || isSmall(checkout)) return;
    await notePlaces(files, readManifest(storeOf(checkout), before.run.snapshot), rules);
  } catch {
    // Whoever waits gives up, and the turn says that it has no snapshot.
  }
}

/** The steps may yet take copies of their own, so only the turn's end can say what is missing. */
const none = (whyNoSnapshot: string): Before => ({ run: { snapshot: null, whyNoSnapshot }, warnings: [] });

async function inTime(checkout: Checkout, include: Include, { patienceMs, isShortLived }: Timing): Promise<string> {
  if (patienceMs === undefined) return takeSnapshot(checkout, { include });
  const limit = isFirstSnapshot(checkout) ? patienceMs : LATER_PATIENCE_MS;
  if (isShortLived) return within(limit, (signal) => takeSnapshot(checkout, { include, signal }));
  await within(limit, () => prepareSnapshots(checkout));
  return within(isFirstSnapshot(checkout) ? limit : LATER_PATIENCE_MS, () => takeSnapshot(checkout, { include }));
}

/** For an agent that our hooks may not reach. */
export function whileCopyingWrites<Result>(
  checkout: Checkout,
  { sessionId, id, run }: BegunTurn,
  work: () => Promise<Result>,
): Promise<Result> {
  const start = run.snapshot === null ? null : manifestIfKept(storeOf(checkout), run.snapshot);
  const stop = start && copyOnWrites({ ...checkout, sessionId, id }, start);
  return work().finally(stop);
}

/** `testRuns` are our own runs of the tests so far. What they leave behind is not the agent's work. */
export async function changesIn(
  checkout: Checkout,
  turn: BegunTurn,
  { usage }: Pick<AgentOutcome, 'usage'>,
  testRuns: Period[] = [],
): Promise<After> {
  if (!checkout.settings.undo) return { changes: null, warnings: [] };
  try {
    const known = { testRuns, hadNoReply: usage?.length === 0, include: namedIn(turn.run.constraints) };
    await awaitDue(filesOf(checkout, turn));
    forgetPlaces(filesOf(checkout, turn));
    const stored = readTurn(checkout.store, turn)?.run ?? turn.run;
    const { snapshot, whyNoSnapshot, isSnapshotAlongside, startedAt } = stored;
    const wasNotWaitedFor = snapshot && isSnapshotAlongside && wasUnhooked({ ...turn, run: stored });
    const { run: start, warnings } = wasNotWaitedFor
      ? asAt(startedAt, checkout, snapshot)
      : { run: { snapshot }, warnings: [] };
    const run = { ...turn.run, whyNoSnapshot, ...start };
    return { changes: await turnChanges(checkout, { ...turn, run }, known), warnings };
  } catch (error) {
    const warning = `Changed files are unknown, and this turn cannot be undone: ${snapshotProblem(error)}.`;
    return { changes: null, warnings: [warning] };
  }
}

/** Every path that differs from the turn's start, whoever changed it. Null if that cannot be told quickly. */
export async function pathsChangedIn(checkout: Checkout, turn: BegunTurn): Promise<string[] | null> {
  if (!isSmall(checkout)) return null;
  await awaitDue(filesOf(checkout, turn));
  const store = storeOf(checkout);
  const since = readTurn(checkout.store, turn)?.run?.snapshot;
  const first = since && manifestIfKept(store, since);
  if (!first) return null;
  const last = await takeSnapshot(checkout, { since, include: namedIn(turn.run.constraints) });
  const { differences, unknown } = compare(first, readManifest(store, last));
  return [...differences, ...unknown].map(({ path }) => path);
}

type Include = ((path: string) => boolean) | undefined;

function namedIn(constraints: Constraint[]): Include {
  const patterns = watchedPaths(constraints);
  return patterns.length > 0 ? (path) => patterns.some((pattern) => matchesPath(pattern, path)) : undefined;
}
