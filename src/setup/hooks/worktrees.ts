import { mkdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { AGENT_IDS } from '../../agents/profiles';
import { checkoutsOf } from '../../workspace/checkouts';
import { type Environment, projectRoot } from '../../workspace/state-folder';
import { entriesIn, hookFile, readHookFile } from './file';

/**
 * In a worktree Codex reads the main checkout's hooks only if the worktree has a folder of the same name. An empty one
 * does, and git does not see it. Never throws: the state of the hooks then says that they are missing.
 */
export async function coverWorktrees(folder: string, env: Environment): Promise<void> {
  const [main, ...linked] = checkoutsOf(projectRoot(folder, env));
  if (!main || linked.length === 0) return;
  async function cover(agent: (typeof AGENT_IDS)[number], root: string): Promise<void> {
    const file = await hookFile(agent, 'workspace', root, env);
    if (file.scope !== 'workspace' || entriesIn(file, await readHookFile(file)) === 'none') return;
    await Promise.allSettled(linked.map((each) => mkdir(join(each.folder, basename(dirname(file.path))))));
  }
  await Promise.allSettled(AGENT_IDS.map((agent) => cover(agent, main.folder)));
}
