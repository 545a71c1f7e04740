// The snapshots on each side of a turn. Neither ever holds a turn back by failing.
import { once } from 'node:events';
import type { AgentOutcome } from '../agents/turn';
import { watchedPaths } from '../constraints/check';
import { matchesPath } from '../constraints/match';
import type { Constraint } from '../constraints/record';
import { someOf } from '../text/lists';
import { changesBetween } from '../workspace/snapshots/changes';
import { rewound } from '../workspace/snapshots/rewind';
import { isFirstSnapshot, snapshotProblem, takeSnapshot } from '../workspace/snapshots/take';
import { withOriginals } from '../workspace/snapshots/with-originals';
import { authorsIn, type Period } from './authors';
import type { Changes } from './changes';
import type { Checkout } from './checkout';
import type { BegunTurn } from './turn';

export interface Before {
  run: { snapshot: string | null };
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
}

/** A later snapshot reads only what changed, so it is waited for even on a busy machine. */
const LATER_PATIENCE_MS = 10_000;
const firstSnapshots = new Map<string, Promise<unknown>>();

/** Copies the project in the background, once, so that the snapshot before a turn is quick. */
export function prepareSnapshots(checkout: Checkout): Promise<unknown> {
  // A failure is reported by the snapshot of the next turn, which meets it too.
  const preparing =
    firstSnapshots.get(checkout.stateFolder) ??
    (isFirstSnapshot(checkout) ? takeSnapshot(checkout).catch(() => {}) : Promise.resolve());
  firstSnapshots.set(checkout.stateFolder, preparing);
  return preparing;
}

export async function snapshotBefore(checkout: Checkout, holding: Constraint[], timing: Timing = {}): Promise<Before> {
  try {
    const snapshot = await inTime(checkout, namedIn(holding), timing);
    if (timing.begunAt === undefined) return { run: { snapshot }, warnings: [] };
    const { earlier, paths } = rewound(checkout, snapshot, timing.begunAt);
    const warning = `The agent changed ${someOf(paths, 3)} before the snapshot was taken, so the diff and Undo may also hold earlier edits, or miss some. Install the hooks to prevent that.`;
    return { run: { snapshot: earlier }, warnings: paths.length > 0 ? [warning] : [] };
  } catch (error) {
    return { run: { snapshot: null }, warnings: [snapshotProblem(error)] };
  }
}

async function inTime(checkout: Checkout, include: Include, { patienceMs, isShortLived }: Timing): Promise<string> {
  if (patienceMs === undefined) return takeSnapshot(checkout, { include });
  const limit = isFirstSnapshot(checkout) ? patienceMs : LATER_PATIENCE_MS;
  if (isShortLived) return within(limit, (signal) => takeSnapshot(checkout, { include, signal }));
  await within(limit, () => prepareSnapshots(checkout));
  return within(isFirstSnapshot(checkout) ? limit : LATER_PATIENCE_MS, () => takeSnapshot(checkout, { include }));
}

/** The signal alone is not enough: a snapshot does not look at it while git lists the files. */
function within<Result>(milliseconds: number, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const signal = AbortSignal.timeout(milliseconds);
  return Promise.race([work(signal), once(signal, 'abort').then(() => Promise.reject(signal.reason))]);
}

/** `verifying` has our test runs so far, and the changes as they were before the latest. */
export async function changesIn(
  checkout: Checkout,
  turn: BegunTurn,
  outcome: AgentOutcome,
  verifying: { testRuns: Period[]; earlier: Changes | null } = { testRuns: [], earlier: null },
): Promise<After> {
  const { id, run } = turn;
  if (run.snapshot === null) return { changes: null, warnings: [] };
  try {
    const before = await withOriginals(checkout, run.snapshot, id);
    const after = await takeSnapshot(checkout, { since: before, include: namedIn(run.constraints) });
    const difference = await changesBetween(checkout, before, after);
    const authorOf = await authorsIn(checkout, turn, outcome, verifying.testRuns);
    const settled = new Map(
      verifying.earlier?.files.filter(({ change }) => change === 'deleted').map((file) => [file.path, file]),
    );
    const files = difference.files.map(
      (file) => (file.change === 'deleted' && settled.get(file.path)) || { ...file, by: authorOf(file) },
    );
    // An agent that called no tool cannot have changed what the snapshots leave out.
    const leftOut = outcome.usage !== null && outcome.toolCalls.length === 0 ? [] : difference.leftOut;
    return { changes: { ...difference, files, leftOut, before, after }, warnings: [] };
  } catch (error) {
    return { changes: null, warnings: [snapshotProblem(error)] };
  }
}

type Include = ((path: string) => boolean) | undefined;

function namedIn(constraints: Constraint[]): Include {
  const patterns = watchedPaths(constraints);
  return patterns.length > 0 ? (path) => patterns.some((pattern) => matchesPath(pattern, path)) : undefined;
}
