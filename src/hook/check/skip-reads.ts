// Few threads have a read ban. For the others the launcher ends before Node starts, for as long as a marker is newer
// than the two files that hold the thread's rules. No marker only costs time.
import { readdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runtimePaths } from '../../agents/hooks/runtime';
import type { Binding } from '../../session/constraints/enforcement';
import { sessionFile, storeFolder, threadFile } from '../../session/layout';
import { makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';
import type { HookEvent } from '../event';

/** Some shells compare whole seconds, and a file is written a moment before it is renamed into place. */
const MARGIN_MS = 2000;
const LIFETIME_MS = 24 * 3600_000;

/** The rules must have been read by this process. */
export function skipReads({ agent, threadId, stateFolder, env }: HookEvent, { sessionId, turnId }: Binding): void {
  if (turnId === null || !/^[\w-]+$/.test(threadId)) return;
  const folder = makePrivateFolder(runtimePaths(env).noReadBans);
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const markedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - markedAt > LIFETIME_MS) rmSync(path, { force: true });
  }
  const sources = [threadFile(agent, threadId), sessionFile(sessionId)];
  const draft = join(folder, `${threadId}.${process.pid}`);
  writeFileSync(draft, sources.map((name) => `${join(storeFolder(stateFolder), name)}\n`).join(''), {
    mode: OWNER_ONLY_FILE,
  });
  const readAfter = new Date(Date.now() - process.uptime() * 1000 - MARGIN_MS);
  utimesSync(draft, readAfter, readAfter);
  renameSync(draft, join(folder, threadId));
}
