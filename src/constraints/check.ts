// Holds a tool call, or the files that changed, against constraints. The hook before every tool call loads this, so it
// imports no package. Whatever it cannot read plainly is let through: a wrong block is worse than a miss.
import { resolve } from 'node:path';
import { type Effects, effectsOf } from '../shell/effects';
import { patchWrites } from '../shell/patch';
import { isCommand } from './command-match';
import { forbidsPath } from './match';
import { listTargets } from './narrow';
import type { Bans, Constraint } from './record';
import { forbiddenTarget } from './targets';

export type ToolCall =
  { kind: 'edit'; paths: string[] } | { kind: 'patch'; patch: string } | { kind: 'shell'; command: string };

/** The part of a constraint that is checked. A hook may store no more than this. */
export type Checked = Bans & Partial<Pick<Constraint, 'state'>>;

export interface Refusal<Rule extends Checked = Constraint> {
  constraint: Rule;
  /** The path, relative to the project, or the command as the constraint has it. */
  subject: string;
}

/** The caller chooses the constraints that are enforced in this turn. `root` and `cwd` are absolute. */
export function refusalOf<Rule extends Checked>(
  call: ToolCall,
  constraints: Rule[],
  { root, cwd }: { root: string; cwd: string },
): Refusal<Rule> | null {
  const checked = constraints.filter(canBeChecked);
  if (checked.length === 0) return null;
  const effects = effectsOfCall(call, cwd);
  const commands = effects.runs.map(({ words }) => words);
  // `git restore` is how an agent puts a file back.
  const writes = effects.writes.filter(({ restores }) => !restores);
  for (const constraint of checked) {
    const { forbids, allows } = constraint;
    const run = commands.filter((words) => !allows.commands.some((allowed) => isCommand(allowed, words)));
    const subject =
      forbids.commands.find((forbidden) => run.some((words) => isCommand(forbidden, words))) ??
      (constraint.byHandOnly && call.kind === 'shell' ? null : forbiddenTarget(constraint, writes, root));
    if (subject !== null) return { constraint, subject };
  }
  return null;
}

/** `files` are relative to the project. An empty result does not show that every constraint was obeyed. */
export function brokenBy<Rule extends Checked>(
  files: string[],
  constraints: Rule[],
): { constraint: Rule; file: string }[] {
  return constraints
    .filter((constraint) => canBeChecked(constraint) && !constraint.byHandOnly)
    .flatMap((constraint) =>
      files.filter((file) => forbidsPath(constraint, [file])).map((file) => ({ constraint, file })),
    );
}

/** The patterns that a snapshot must cover even where git ignores them. `matchesPath` reads them. */
export function watchedPaths(constraints: Checked[]): string[] {
  return [...new Set(constraints.filter(canBeChecked).flatMap(({ forbids }) => forbids.paths))];
}

/** False for one that can only be told to the agent, and for one that was dropped or retired. */
export function canBeChecked({ forbids, allows, isReadOnly, state = 'standing' }: Checked): boolean {
  return state === 'standing' && (isReadOnly === true || listTargets(forbids).length + allows.paths.length > 0);
}

export function effectsOfCall(call: ToolCall, cwd: string): Effects {
  if (call.kind === 'shell') return effectsOf(call.command, cwd);
  const writes =
    call.kind === 'patch'
      ? patchWrites(call.patch, cwd)
      : call.paths.map((path) => ({ path: resolve(cwd, path), removes: false }));
  return { reach: 'named', runs: [], reads: [], writes };
}
