// What the editor and `prpt` say about a merge and a discard.

import { basename } from 'node:path';
import { KEPT_DAYS } from '../../session/worktrees';
import { someOf } from '../../text/lists';
import { plural } from '../../text/numbers';
import type { Losses, Merge } from './end';

const SHOWN = 10;

export const CAN_BE_RESTORED = `The worktree can be restored for ${KEPT_DAYS} days.`;

export function mergedLines({ files, commits, keptBranch, leftBehind, into }: Merge & { status: 'merged' }): string[] {
  const history = keptBranch
    ? `Its commits could not be added to your branch, so their changes are uncommitted. The commits stay on ${keptBranch}.`
    : `Your branch has its ${plural(commits, 'commit')}.`;
  return [
    files.length > 0
      ? `Changed ${plural(files.length, 'file')} in ${basename(into)}: ${someOf(files, SHOWN)}.`
      : `No file in ${basename(into)} had to change.`,
    ...(commits > 0 ? [history] : []),
    ...(leftBehind.length > 0
      ? [`Not merged, as git does not track them: ${someOf(leftBehind, SHOWN)}. ${CAN_BE_RESTORED}`]
      : []),
  ];
}

export function lossLines({ files, commits, outsideGit }: Losses): string[] {
  const lists: [string, string[]][] = [
    [`Changes to ${plural(files.length, 'file')}`, files],
    [plural(commits.length, 'commit'), commits.map((subject) => `“${subject}”`)],
    ['Ignored by git', outsideGit],
  ];
  const lines = lists.flatMap(([heading, items]) => (items.length > 0 ? `${heading}: ${someOf(items, SHOWN)}` : []));
  return lines.length > 0 ? lines : ['It holds no work of its own.'];
}

/** The agent is not asked to commit: the worktree may now hold the user's uncommitted work too. */
export function resolvingPrompt(conflicts: string[]): string {
  return `Resolve the merge conflicts in these files, keeping what both sides meant: ${conflicts.join(', ')}. The first side of each is this session's. Leave the result uncommitted.`;
}
