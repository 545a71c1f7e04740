// The rollover is a plugin of its own, since it needs neither our hooks nor a channel.
import type { RolloverPlace } from '../../driver';
import { rolloverMarks } from '../../hooks/rollover-marks';
import type { AddOn } from '../../hooks/setup';
import { installedFolder, removeInstalled, writeMod } from '../installed-mod';

const INSTALLED_NAME = 'promptpilot-rollover-by-hand';

export async function claudeRolloverArgs({ folder }: RolloverPlace): Promise<string[]> {
  await writeRollover(folder, 'promptpilot-rollover', null);
  return [`--plugin-dir=${folder}`];
}

export const installedRollover: AddOn = {
  install: (env) => writeRollover(installedFolder(INSTALLED_NAME, env), INSTALLED_NAME, rolloverMarks(env)),
  remove: (env) => removeInstalled(INSTALLED_NAME, env),
};

async function writeRollover(folder: string, name: string, marks: string | null): Promise<void> {
  await writeMod(folder, name, `const MARKS = ${JSON.stringify(marks)};\n${(await import('#claude-mod')).rollover}`);
}
