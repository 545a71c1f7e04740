// The rollover is a plugin of its own, since it needs neither our hooks nor a channel.
import { rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Environment, makePrivateFolder, OWNER_ONLY_FILE } from '../../../workspace/state-folder';
import type { RolloverPlace } from '../../driver';
import { rolloverMarks } from '../../hooks/rollover-marks';
import type { HookSetup } from '../../hooks/setup';
import { userSettingsFile } from '../hooks/config';

const INSTALLED_NAME = 'promptpilot-rollover-by-hand';

export async function claudeRolloverArgs({ folder }: RolloverPlace): Promise<string[]> {
  await writeRollover(folder, 'promptpilot-rollover', null);
  return [`--plugin-dir=${folder}`];
}

/** Never in a project, where the agent could rewrite code that runs outside its sandbox. */
const installedFolder = (env: Environment): string => join(dirname(userSettingsFile(env)), 'skills', INSTALLED_NAME);

export const installedRollover: HookSetup['rollover'] = {
  install: (env) => writeRollover(installedFolder(env), INSTALLED_NAME, rolloverMarks(env)),
  async remove(env) {
    const folder = installedFolder(env);
    // The first fails if it was never installed, and the second if the user has skills.
    await rm(folder, { recursive: true })
      .then(() => rmdir(dirname(folder)))
      .catch(() => {});
  },
};

async function writeRollover(folder: string, name: string, marks: string | null): Promise<void> {
  const files = {
    '.claude-plugin/plugin.json': JSON.stringify({ name }),
    'hooks/hooks.json': JSON.stringify({ modules: ['./register.js'] }),
    'hooks/register.js': `const MARKS = ${JSON.stringify(marks)};\n${(await import('#claude-mod')).rollover}`,
  };
  for (const [path, text] of Object.entries(files)) {
    makePrivateFolder(dirname(join(folder, path)));
    await writeFile(join(folder, path), text, { mode: OWNER_ONLY_FILE });
  }
}
