import { createHash } from 'node:crypto';
import * as z from 'zod';
import { bansOfText } from './find';
import type { TypedAt } from './typed-path';

export const MAX_CONSTRAINT_LENGTH = 1000;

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
  /** In one turn's list: the task names the forbidden thing without asking for it, so a call is put to the user. */
  isMentioned: z.boolean().optional(),
  /** Whether it is enforced beyond the turn in which it was typed. */
  confirmed: z.boolean(),
  state: z.enum(['standing', 'dropped', 'retired']),
});
export type Constraint = z.infer<typeof Constraint>;

export type Bans = Pick<Constraint, 'forbids' | 'allows' | 'byHandOnly' | 'isReadOnly'>;

export type Source = Pick<Constraint, 'origin' | 'lasts' | 'confirmed' | 'turnId'> & TypedAt;

/** Derives the paths and commands from the words. */
export function constraintFrom(text: string, source: Source): Constraint {
  return recordOf(text, bansOfText(text.slice(0, MAX_CONSTRAINT_LENGTH), source), source);
}

/** The same words from the same source always get the same id, so a prompt or a file can be read twice. */
export function recordOf(text: string, bans: Bans, { origin, lasts, confirmed, turnId, folder }: Source): Constraint {
  const key = JSON.stringify([identityOf(text), origin, lasts, turnId, folder]);
  const id = createHash('sha256').update(key).digest('hex').slice(0, 12);
  return { id, text: text.trim(), origin, turnId, lasts, ...bans, confirmed, state: 'standing' };
}

/** Equal for two texts that differ only in case, spacing or closing punctuation. */
export function identityOf(text: string): string {
  return text
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[.!;,]$/, '');
}
