// Holds a tool call, or the files that changed, against constraints. The hook before every tool call loads this, so it
// imports no package. What a script or a variable hides is let through, and found from the files afterwards.
import { resolve } from 'node:path';
import type { ToolCall } from '../agents/hooks/dialect';
import { type Effects, effectsOf } from '../shell/effects';
import { patchWrites } from '../shell/patch';
import { filesPicked } from '../shell/paths';
import { byGlobs } from '../shell/sweeps';
import type { Environment } from '../workspace/state-folder';
import { withoutBuildCopies } from './build-copies';
import { forbiddenCommands } from './commands';
import { forbiddenCommits } from './commits';
import { forbidsPath } from './match';
import type { Bans, Constraint } from './record';
import { askingGit } from './repository';
import { forbiddenSwept } from './swept';
import { forbiddenReads, forbiddenWrites } from './targets';

/** The part of a constraint that is checked. A hook may store no more than this. */
export type Checked = Bans & Partial<Pick<Constraint, 'state'>>;

export interface Breach<Rule extends Checked = Constraint> {
  constraint: Rule;
  /** A path in its checkout, `read PATH`, `commit PATH`, or the command as the constraint has it. */
  subject: string;
}

export function effectsOfCall(call: ToolCall, cwd: string): Effects {
  const none = { runs: [], reads: [], sweeps: [], writes: [] };
  switch (call.kind) {
    case 'shell':
      return effectsOf(call.command, cwd);
    case 'patch':
      return { ...none, reach: 'named', writes: patchWrites(call.patch, cwd) };
    case 'edit':
      return {
        ...none,
        reach: 'named',
        writes: call.paths.map((path) => ({ path: resolve(cwd, path), removes: false })),
      };
    case 'read': {
      const path = resolve(cwd, call.path);
      const reads = [path, ...call.globs.flatMap((glob) => filesPicked(glob, path))];
      const sweeps = call.showsOnlyNames ? [] : [{ folders: [path], ...byGlobs(call.globs), skipsIgnored: true }];
      return { ...none, reach: 'nothing', reads, sweeps };
    }
  }
}

/** All that the call would do against the constraints. The caller chooses those that are enforced in this turn. */
export function breachesOf<Rule extends Checked>(
  call: ToolCall,
  constraints: Rule[],
  { root, cwd, env }: { root: string; cwd: string; env: Environment },
): Breach<Rule>[] {
  const checked = constraints.filter(canBeChecked);
  if (checked.length === 0) return [];
  const site = { root, cwd, git: askingGit(env) };
  const effects = effectsOfCall(call, cwd);
  return checked.flatMap((constraint) => {
    // `git restore` is how an agent puts a file back.
    const writes = effects.writes.filter(({ restores }) => !restores || constraint.isReadOnly);
    const subjects = [
      ...forbiddenCommands(constraint, effects.runs, site),
      ...(constraint.byHandOnly && call.kind === 'shell' ? [] : forbiddenWrites(constraint, writes, site)),
      ...forbiddenReads(constraint, effects.reads, site).map((path) => `read ${path}`),
      ...forbiddenSwept(constraint, effects, site).map((path) => `read ${path}`),
      ...forbiddenCommits(constraint, effects, site).map((path) => `commit ${path}`),
    ];
    return [...new Set(subjects)].map((subject) => ({ constraint, subject }));
  });
}

/** `files` are relative to the checkout. An empty result does not show that every constraint was obeyed. */
export function brokenBy<Rule extends Checked>(
  files: string[],
  constraints: Rule[],
  checkout?: { folder: string; env: Environment },
): { constraint: Rule; file: string }[] {
  return constraints
    .filter((constraint) => canBeChecked(constraint) && !constraint.byHandOnly)
    .flatMap((constraint) => {
      const forbidden = files.filter((file) => forbidsPath(constraint, [file]));
      const meant = checkout
        ? withoutBuildCopies(forbidden, checkout.folder, constraint, askingGit(checkout.env))
        : forbidden;
      return meant.map((file) => ({ constraint, file }));
    });
}

/** The patterns that a snapshot must cover even where git ignores them. `matchesPath` reads them. */
export function watchedPaths(constraints: Checked[]): string[] {
  return [...new Set(constraints.filter(canBeChecked).flatMap(({ forbids }) => forbids.paths))];
}

/** False for one that can only be told to the agent, and for one that was dropped or retired. */
export function canBeChecked({ forbids, allows, isReadOnly = false, state = 'standing' }: Checked): boolean {
  return state === 'standing' && (isReadOnly || [...Object.values(forbids), allows.paths].some((list) => list?.length));
}
