// From the user's words to the record. It loads no package, as the hook before a tool call may need it.
import { createHash } from 'node:crypto';
import { bansOfText } from './find';
import type { Bans, Constraint } from './record';
import type { TypedAt } from './typed-path';

export const MAX_CONSTRAINT_LENGTH = 1000;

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
