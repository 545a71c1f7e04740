import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { makePrivateFolder, OWNER_ONLY_FILE } from '../../../workspace/state-folder';
import type { RolloverPlace } from '../../driver';

/** A plugin of its own, since it needs neither our hooks nor a channel. */
export async function claudeRolloverArgs({ folder }: RolloverPlace): Promise<string[]> {
  const files = {
    '.claude-plugin/plugin.json': JSON.stringify({ name: 'promptpilot-rollover' }),
    'hooks/hooks.json': JSON.stringify({ modules: ['./register.js'] }),
    'hooks/register.js': (await import('#claude-mod')).rollover,
  };
  for (const [name, text] of Object.entries(files)) {
    makePrivateFolder(dirname(join(folder, name)));
    await writeFile(join(folder, name), text, { mode: OWNER_ONLY_FILE });
  }
  return [`--plugin-dir=${folder}`];
}
