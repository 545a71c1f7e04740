// With the hook both in the workspace and global, Codex starts it twice at once for each output. Either entry may
// be the only one that is approved, so neither can simply give way: the first to claim the output handles it.
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../../../workspace/errors';
import { type Environment, makePrivateFolder, OWNER_ONLY_FILE, userHome } from '../../../workspace/state-folder';
import { type JsonObject, textAt } from '../../hooks/output';

const CLAIM_LIFETIME_MS = 60_000;
const CLAIMS_BEFORE_CLEANING = 100;

export function globalHooksFile(env: Environment): string {
  return join(env.CODEX_HOME || join(userHome(env), '.codex'), 'hooks.json');
}

export function claimOutput(stateFolder: string, payload: JsonObject, scope: string, env: Environment): boolean {
  if (!existsSync(globalHooksFile(env))) return true;
  const folder = makePrivateFolder(join(stateFolder, 'claims'));
  removeOldClaims(folder);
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

function removeOldClaims(folder: string): void {
  const names = readdirSync(folder);
  if (names.length < CLAIMS_BEFORE_CLEANING) return;
  for (const path of names.map((name) => join(folder, name))) {
    const claimedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - claimedAt > CLAIM_LIFETIME_MS) rmSync(path, { force: true });
  }
}
