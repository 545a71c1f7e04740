import * as z from 'zod';

export const ChangedFile = z.object({
  path: z.string(),
  change: z.enum(['added', 'modified', 'deleted']),
  /** Lines. Null for a binary file, or one that is too large to count. */
  added: z.number().nullable().default(null),
  removed: z.number().nullable().default(null),
  /** When it was last written or deleted, in milliseconds. Null if the time of a deletion cannot be told. */
  changedAt: z.number().nullable().default(null),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

const Commit = z.object({ id: z.string(), subject: z.string() });
export type Commit = z.infer<typeof Commit>;

export const Changes = z.object({
  files: z.array(ChangedFile),
  commits: z.array(Commit),
  /** Sentences on what the snapshots do not cover. With one of these, an empty list does not mean "none". */
  leftOut: z.array(z.string()),
  /** They only name the ignored folders, as they would after any command in this project. */
  isLeftOutUsual: z.boolean().optional(),
});
export type Changes = z.infer<typeof Changes>;
