// The stored format of a session's review: the comments that have not been sent, and the files that were seen.
import * as z from 'zod';
import { reviewFile } from '../session/layout';
import { isDeleted, type Store } from '../session/store';
import { STORE_FORMAT } from '../workspace/format';
import { hashOf } from '../workspace/snapshots/objects';
import type { ReviewFile } from './changes';

export const Comment = z.object({
  id: z.string(),
  path: z.string(),
  text: z.string(),
  /** The name of the agent that found it. Null for the user's own. */
  author: z.string().nullable(),
  /** Where it was last seen, from 1. */
  line: z.number(),
  /** Its lines at that time, with secrets masked. */
  code: z.string(),
  /** Fingerprints of those lines and of their neighbours, by which it is found again. */
  marks: z.object({
    above: z.array(z.string()),
    own: z.array(z.string()),
    below: z.array(z.string()),
    /** How many of these neighbours the same lines had elsewhere in the file. A place needs more. */
    twinSupport: z.number(),
  }),
});
export type Comment = z.infer<typeof Comment>;

const Review = z.object({
  v: z.literal(STORE_FORMAT),
  comments: z.array(Comment),
  /** A path, and the hash of the content that was seen. */
  seen: z.array(z.tuple([z.string(), z.string()])),
});
export type Review = z.infer<typeof Review>;

export function readReview(store: Store, sessionId: string): Review {
  return store.read(reviewFile(sessionId), Review) ?? { v: STORE_FORMAT, comments: [], seen: [] };
}

export function updateReview(
  store: Store,
  sessionId: string,
  change: (review: Review) => Partial<Review>,
): Promise<void> {
  return store.locked(async () => {
    const review = readReview(store, sessionId);
    if (!isDeleted(store, sessionId)) await store.write(reviewFile(sessionId), { ...review, ...change(review) });
  });
}

const versionOf = ({ now }: ReviewFile): string => (now ? hashOf(now.content) : '');

/** A mark holds only for the content that it was set on. */
export function seenAmong({ seen }: Review, files: ReviewFile[]): Set<string> {
  const versions = new Map(seen);
  return new Set(files.filter((file) => versions.get(file.path) === versionOf(file)).map(({ path }) => path));
}

export function markSeen(store: Store, sessionId: string, file: ReviewFile, isSeen: boolean): Promise<void> {
  return updateReview(store, sessionId, ({ seen }) => {
    const others = seen.filter(([path]) => path !== file.path);
    return { seen: isSeen ? [...others, [file.path, versionOf(file)]] : others };
  });
}
