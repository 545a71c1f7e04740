import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Environment, userHome } from '../../../workspace/state-folder';
import { claim } from '../../hooks/claim';
import { type JsonObject, textAt } from '../../hooks/output';

export function globalHooksFile(env: Environment): string {
  return join(env.CODEX_HOME || join(userHome(env), '.codex'), 'hooks.json');
}

/** With the hook both in the workspace and global, Codex starts it twice for each output. */
export function claimOutput(stateFolder: string, payload: JsonObject, scope: string, env: Environment): boolean {
  if (!existsSync(globalHooksFile(env))) return true;
  return claim(stateFolder, `${textAt(payload, 'session_id')} ${textAt(payload, 'tool_use_id')}`, scope);
}
