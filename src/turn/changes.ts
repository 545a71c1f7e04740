// The files that changed while a turn ran, and whose changes they are.
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { AgentOutcome } from '../agents/turn';
import { watchedPaths } from '../constraints/check';
import { matchesPath } from '../constraints/match';
import type { Constraint } from '../constraints/record';
import { changesBetween } from '../workspace/snapshots/changes';
import { ChangedFile, Changes as Difference } from '../workspace/snapshots/schema';
import { snapshotProblem, takeSnapshot } from '../workspace/snapshots/take';
import { withOriginals } from '../workspace/snapshots/with-originals';
import type { Pilot } from './pilot';

export const Snapshot = z.string();

export const Changes = Difference.extend({
  files: z.array(ChangedFile.extend({ by: z.enum(['turn', 'user', 'other']) })),
  before: Snapshot,
  after: Snapshot,
});
export type Changes = z.infer<typeof Changes>;

export interface Before {
  run: { snapshot: string | null };
  warnings: string[];
}

export interface After {
  changes: Changes | null;
  warnings: string[];
}

interface Watched {
  id: string;
  run: Before['run'] & { savedByUser: string[]; constraints: Constraint[] };
}

/** A transcript's row is written a moment before or after what it records. */
const CLOCK_SLACK_MS = 1000;

/** One that takes longer than `patienceMs` goes on in the background, so that the next is quick. */
export async function snapshotBefore(pilot: Pilot, holding: Constraint[], patienceMs?: number): Promise<Before> {
  const taking = takeSnapshot(pilot, { include: namedIn(holding) });
  const late = (milliseconds: number): Promise<never> =>
    sleep(milliseconds, null, { ref: false }).then(() => Promise.reject(new DOMException('', 'TimeoutError')));
  try {
    return { run: { snapshot: await (patienceMs ? Promise.race([taking, late(patienceMs)]) : taking) }, warnings: [] };
  } catch (error) {
    return { run: { snapshot: null }, warnings: [snapshotProblem(error)] };
  }
}

export async function changesIn(pilot: Pilot, { id, run }: Watched, outcome: AgentOutcome): Promise<After> {
  if (run.snapshot === null) return { changes: null, warnings: [] };
  try {
    const before = await withOriginals(pilot, run.snapshot, id);
    const after = await takeSnapshot(pilot, { since: before, include: namedIn(run.constraints) });
    const difference = await changesBetween(pilot, before, after);
    const files = difference.files.map((file) => ({ ...file, by: authorOf(file, run.savedByUser, outcome) }));
    return { changes: { ...difference, files, before, after }, warnings: [] };
  } catch (error) {
    return { changes: null, warnings: [snapshotProblem(error)] };
  }
}

export function ownFiles(changes: Changes | null): string[] {
  return changes?.files.filter(({ by }) => by === 'turn').map(({ path }) => path) ?? [];
}

/** A card of format 1 knew only which files the user had saved. */
export function releasedChanges(
  files: (Pick<ChangedFile, 'path' | 'change'> & { savedByUser: boolean })[],
  snapshots: Pick<Changes, 'before' | 'after'>,
): Changes {
  const marked = files.map(({ savedByUser, ...file }) => ({ ...file, by: savedByUser ? 'user' : 'turn' }));
  return Changes.parse({ ...snapshots, files: marked, commits: [], leftOut: [] });
}

function authorOf(
  { path, changedAt }: ChangedFile,
  savedByUser: string[],
  outcome: AgentOutcome,
): Changes['files'][number]['by'] {
  if (savedByUser.includes(path)) return 'user';
  // Without usage the transcript could not be read, so the tool calls are unknown too.
  if (outcome.usage === null) return 'turn';
  const isDuring = ({ from, to }: AgentOutcome['toolCalls'][number]): boolean =>
    changedAt === null || (changedAt >= from - CLOCK_SLACK_MS && changedAt <= to + CLOCK_SLACK_MS);
  return outcome.toolCalls.some(isDuring) ? 'turn' : 'other';
}

function namedIn(constraints: Constraint[]): ((path: string) => boolean) | undefined {
  const patterns = watchedPaths(constraints);
  return patterns.length > 0 ? (path) => patterns.some((pattern) => matchesPath(pattern, path)) : undefined;
}
