// With the hook both in the workspace and global, Codex starts it twice at once for each output. Either entry may
// be the only one that is approved, so neither can simply give way: the first to claim the output handles it.
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../../workspace/errors';
import { makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';
import { type JsonObject, textAt } from '../hook-output';

const CLAIM_LIFETIME_MS = 60_000;

export function claimOutput(stateFolder: string, payload: JsonObject, scope: string): boolean {
  const folder = makePrivateFolder(join(stateFolder, 'claims'));
  for (const name of readdirSync(folder)) {
    const claimedAt = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - claimedAt > CLAIM_LIFETIME_MS) rmSync(join(folder, name), { force: true });
  }
  const name = `${textAt(payload, 'session_id')}-${textAt(payload, 'tool_use_id')}`.replace(/[^\w-]/g, '_');
  const claim = join(folder, name.slice(-200));
  try {
    writeFileSync(claim, scope, { flag: 'wx', mode: OWNER_ONLY_FILE });
    return true;
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
    return readFileSync(claim, 'utf8') === scope;
  }
}
