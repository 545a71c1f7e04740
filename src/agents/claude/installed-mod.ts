// A plugin that holds one mod, and the place where Claude Code finds it when it is started by hand.
import { rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { replaceFile } from '../../workspace/replace-file';
import { type Environment, makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';
import { textOf } from '../files';
import { userSettingsFile } from './hooks/config';

/** Never in a project, where the agent could rewrite code that runs outside its sandbox. */
export const installedFolder = (name: string, env: Environment): string =>
  join(dirname(userSettingsFile(env)), 'skills', name);

export async function writeMod(folder: string, name: string, source: string): Promise<void> {
  const files = {
    '.claude-plugin/plugin.json': JSON.stringify({ name }),
    'hooks/hooks.json': JSON.stringify({ modules: ['./register.js'] }),
    'hooks/register.js': source,
  };
  for (const [file, text] of Object.entries(files)) {
    const path = join(folder, file);
    makePrivateFolder(dirname(path));
    // An open Claude Code may load a mod again when its file is written.
    if ((await textOf(path)) !== text) await replaceFile(path, text, OWNER_ONLY_FILE);
  }
}

export async function removeInstalled(name: string, env: Environment): Promise<void> {
  const folder = installedFolder(name, env);
  // The first fails if it was never installed, and the second if the user has skills.
  await rm(folder, { recursive: true })
    .then(() => rmdir(dirname(folder)))
    .catch(() => {});
}
