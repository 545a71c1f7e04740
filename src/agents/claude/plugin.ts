import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';

/** The plugin that `--plugin-dir` loads for one launch, so that nothing needs installing. */
export async function writePlugin(folder: string, hooks: object | null): Promise<boolean> {
  if (!hooks) return false;
  const files = {
    '.claude-plugin/plugin.json': JSON.stringify({ name: 'promptpilot' }),
    'hooks/hooks.json': JSON.stringify({ hooks }),
  };
  for (const [name, text] of Object.entries(files)) {
    makePrivateFolder(dirname(join(folder, name)));
    await writeFile(join(folder, name), text, { mode: OWNER_ONLY_FILE });
  }
  return true;
}
