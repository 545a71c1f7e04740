// An agent can hold two of our entries for one event: the workspace's, the user's, or those of a launch of ours. It
// starts them at once, and any may be the only one that runs, so the first to claim the event handles it.
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../../workspace/errors';
import { fingerprint, makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';

const CLAIM_LIFETIME_MS = 60_000;
const CLAIMS_BEFORE_CLEANING = 100;

/** An event can come again, such as a second compaction. It then goes to the same entry. */
export function claim(stateFolder: string, event: string, entry: string): boolean {
  const path = join(stateFolder, 'claims', fingerprint(event));
  try {
    removeOldClaims(makePrivateFolder(join(stateFolder, 'claims')));
    writeFileSync(path, entry, { flag: 'wx', mode: OWNER_ONLY_FILE });
    return true;
  } catch (error) {
    // On a full or read-only disk nobody can claim it, and it is better handled twice than never.
    if (!hasCode(error, 'EEXIST')) return true;
    return readFileSync(path, 'utf8') === entry;
  }
}

function removeOldClaims(folder: string): void {
  const names = readdirSync(folder);
  if (names.length < CLAIMS_BEFORE_CLEANING) return;
  for (const path of names.map((name) => join(folder, name))) {
    const claimedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - claimedAt > CLAIM_LIFETIME_MS) rmSync(path, { force: true });
  }
}
