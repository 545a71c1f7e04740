// A rule as one task has it. The hook before every tool call loads this, so it imports no package.
import { unique } from '../text/lists';
import type { Constraint, Targets } from './record';

export const KINDS = ['paths', 'commands', 'reads', 'commits'] as const;

export function joinTargets(all: Targets[]): Targets {
  const [paths = [], commands = [], reads = [], commits = []] = KINDS.map((kind) =>
    unique(all.flatMap((targets) => targets[kind] ?? [])),
  );
  return { paths, commands, ...(reads.length > 0 && { reads }), ...(commits.length > 0 && { commits }) };
}

export function listTargets(targets: Targets): string[] {
  return unique(KINDS.flatMap((kind) => targets[kind] ?? []));
}

/** The rule without the things that are lifted. */
export function narrowed(
  rule: Constraint,
  { lifted, isMentioned }: Pick<Constraint, 'lifted' | 'isMentioned'>,
): Constraint {
  const marked = isMentioned ? { ...rule, isMentioned } : rule;
  if (!lifted) return marked;
  // An allowed `git push` would allow a forced one too, so a command that is lifted whole leaves the list instead.
  const commands = rule.forbids.commands.filter((command) => !lifted.commands.includes(command));
  const narrower = lifted.commands.filter(
    (command) => !rule.forbids.commands.includes(command) && !rule.lifted?.commands.includes(command),
  );
  return {
    ...marked,
    forbids: { ...rule.forbids, commands },
    allows: joinTargets([rule.allows, { ...lifted, commands: narrower }]),
    lifted: joinTargets([rule.lifted ?? lifted, lifted]),
  };
}

/** The rule as it was before anything was lifted. */
export function widened({ lifted, ...rule }: Constraint): Constraint {
  if (!lifted) return rule;
  const kept = KINDS.map((kind) => ({
    paths: [],
    commands: [],
    [kind]: rule.allows[kind]?.filter((each) => !lifted[kind]?.includes(each)) ?? [],
  }));
  const forbids = joinTargets([rule.forbids, { paths: [], commands: lifted.commands }]);
  return { ...rule, forbids, allows: joinTargets(kept) };
}
