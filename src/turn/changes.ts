// The stored format of the files that changed while a turn ran, and of whose changes they are.
import * as z from 'zod';
import { ChangedFile, Changes as Difference } from '../workspace/snapshots/schema';

export const Snapshot = z.string();

export const Changes = Difference.extend({
  files: z.array(ChangedFile.extend({ by: z.enum(['turn', 'user', 'other']) })),
  before: Snapshot,
  after: Snapshot,
});
export type Changes = z.infer<typeof Changes>;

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
