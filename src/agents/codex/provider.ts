import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode } from '../../workspace/errors';
import { type Environment, userHome } from '../../workspace/state-folder';

const OWN_PROVIDER = /^[ \t]*model_provider[ \t]*=[ \t]*["'](?!openai["'])/m;
const CONNECTION_SETTING = /model_provider|base_url|credentials_store|forced_/;

/** What the user's config.toml says about how Codex reaches a model. */
export async function codexConnection(env: Environment): Promise<{ isConfigured: boolean; ownProvider: boolean }> {
  const path = join(env.CODEX_HOME || join(userHome(env), '.codex'), 'config.toml');
  const config = await readFile(path).then(
    (bytes) => new TextDecoder().decode(bytes),
    (error: unknown) => (hasCode(error, 'ENOENT') ? '' : Promise.reject(error)),
  );
  return { isConfigured: CONNECTION_SETTING.test(config), ownProvider: OWN_PROVIDER.test(config) };
}
