// Codex can drop output in mid-turn only through features that it marks as under development, or by a revert that ends
// its background commands. So it is told to compact by itself, earlier than it would.
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Environment, userHome } from '../../workspace/state-folder';
import type { RolloverPlace } from '../driver';
import { COMPACTION_TOKENS } from '../rollover-in-place';

const LIMIT = 'model_auto_compact_token_limit';
const SETS_LIMIT = new RegExp(`^[^#\\n]*${LIMIT}["']?\\s*=`, 'm');

/** None if the user has set a limit anywhere, even in a profile that may not be in use. */
export async function codexRolloverArgs({ args, cwd }: RolloverPlace, env: Environment): Promise<string[]> {
  const home = env.CODEX_HOME || join(userHome(env), '.codex');
  const inHome = (await readdir(home).catch(() => [])).filter((name) => name.endsWith('config.toml'));
  const files = [...inHome.map((name) => join(home, name)), ...projectFiles(cwd), '/etc/codex/config.toml'];
  const texts = await Promise.all(files.map((path) => readFile(path, 'utf8').catch(() => '')));
  return [...args, ...texts].some((text) => SETS_LIMIT.test(text)) ? [] : ['-c', `${LIMIT}=${COMPACTION_TOKENS}`];
}

function projectFiles(folder: string): string[] {
  const above = dirname(folder);
  return [join(folder, '.codex', 'config.toml'), ...(above === folder ? [] : projectFiles(above))];
}
