import * as z from 'zod';

/** Files are patterns as `match.ts` reads them. A command is a program and words that its arguments must hold. */
export const Targets = z.object({
  /** Files to change. */
  paths: z.array(z.string()),
  commands: z.array(z.string()),
  /** Files to read or search. */
  reads: z.array(z.string()).optional(),
  /** Files to stage or commit. */
  commits: z.array(z.string()).optional(),
});
export type Targets = z.infer<typeof Targets>;

export const Constraint = z.object({
  id: z.string(),
  /** The user's exact words. */
  text: z.string(),
  origin: z.enum(['prompt', 'added', 'handoff', 'project', 'released']),
  turnId: z.string().nullable(),
  lasts: z.enum(['task', 'session', 'project']),
  forbids: Targets,
  /** Exceptions to `forbids`. Where no path is forbidden, these are the only paths that may change. */
  allows: Targets,
  /** "By hand": an edit or a patch is refused, but a generator may write the paths. */
  byHandOnly: z.boolean().optional(),
  /** Nothing in the project may change, but for `allows.paths`. */
  isReadOnly: z.boolean().optional(),
  /** In one task's list: the things that the user has permitted, which `forbids` and `allows` already leave out. */
  lifted: Targets.optional(),
  /** In one task's list: the task names the forbidden thing without asking for it, so a call is put to the user. */
  isMentioned: z.boolean().optional(),
  /** In one task's list: the task states it, so it is enforced there although it is not confirmed. */
  isStated: z.boolean().optional(),
  /** Whether it is enforced beyond the task in which it was typed. */
  confirmed: z.boolean(),
  /** `left` stood in the session before this one, and can be brought along. */
  state: z.enum(['standing', 'dropped', 'retired', 'left']),
});
export type Constraint = z.infer<typeof Constraint>;

export type Bans = Pick<Constraint, 'forbids' | 'allows' | 'byHandOnly' | 'isReadOnly'>;
