// An installed mod cannot read a project's settings, so the hook marks each thread that may be rolled over in place.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Environment, homeFolder, makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';

export const rolloverMarks = (env: Environment): string => join(homeFolder(env), 'rolls-over');

export function markRollover(env: Environment, threadId: string, rollsOver: boolean): void {
  if (!/^[\w-]+$/.test(threadId)) return;
  if (rollsOver) writeFileSync(join(makePrivateFolder(rolloverMarks(env)), threadId), '', { mode: OWNER_ONLY_FILE });
  else rmSync(join(rolloverMarks(env), threadId), { force: true });
}
