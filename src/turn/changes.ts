// The stored format of the files that changed while a turn ran, and of whose changes they are.
import * as z from 'zod';
import { ChangedFile, Changes as Difference } from '../workspace/snapshots/schema';

export const Snapshot = z.string();
const Pair = z.object({ before: Snapshot, after: Snapshot });

const FileChange = ChangedFile.extend({
  by: z.enum(['turn', 'user', 'git', 'other']),
  /** It changed during this command, which did not name it. So it is only probably the turn's. */
  during: z.string().optional(),
  /** How many of the turn's `edits` hold it. */
  edits: z.number().optional(),
});
export type FileChange = z.infer<typeof FileChange>;
export type Author = FileChange['by'];

export const Changes = Difference.extend({
  files: z.array(FileChange),
  /** The checkout before and after the turn. */
  ...Pair.shape,
  /** The turn's own edits alone: the first pair has each file's first edit, and so on. Format 2 has none. */
  edits: z.array(Pair).optional(),
  /** The id of the checkout that paths are relative to, and its branch at the turn's end. */
  checkout: z.string().optional(),
  branch: z.string().optional(),
  /** If the turn changed files in other checkouts too: the start of their paths, such as `../other/`. */
  elsewhere: z.array(z.string()).optional(),
  /** The turn may have changed more than `files` calls its own. */
  isUnclear: z.boolean().optional(),
  /** The files that the agent changed again after it was sent back over them. */
  sentBack: Pair.extend({ paths: z.array(z.string()) }).optional(),
});
export type Changes = z.infer<typeof Changes>;

export function ownFiles(changes: Changes | null): string[] {
  return changes?.files.filter(({ by }) => by === 'turn').map(({ path }) => path) ?? [];
}

/** The part of a changed file's path that leads to its checkout. */
export function checkoutStartOf({ elsewhere = [] }: Changes, path: string): string {
  return elsewhere.find((start) => path.startsWith(start)) ?? '';
}

/** The two snapshots that show a file's change. */
export function sidesOf(changes: Changes, { edits = 0 }: FileChange): z.infer<typeof Pair> {
  const own = changes.edits?.slice(0, edits) ?? [];
  return { before: own[0]?.before ?? changes.before, after: own.at(-1)?.after ?? changes.after };
}

export function snapshotsOf({ before, after, edits = [], sentBack }: Changes): string[] {
  return [{ before, after }, ...edits, ...(sentBack ? [sentBack] : [])].flatMap((pair) => [pair.before, pair.after]);
}

/** A card of format 1 knew only which files the user had saved. */
export function releasedChanges(
  files: (Pick<ChangedFile, 'path' | 'change'> & { savedByUser: boolean })[],
  snapshots: Pick<Changes, 'before' | 'after'>,
): Changes {
  const marked = files.map(({ savedByUser, ...file }) => ({ ...file, by: savedByUser ? 'user' : 'turn' }));
  return Changes.parse({ ...snapshots, files: marked, commits: [], leftOut: [] });
}
