import { rm } from 'node:fs/promises';
import type { AddOn } from '../../hooks/setup';
import { linesFolder } from '../../typed/offer';
import { installedFolder, removeInstalled, writeMod } from '../installed-mod';

const NAME = 'promptpilot-routing';

export const installedRouting: AddOn = {
  async install(env) {
    const source = `const LINES = ${JSON.stringify(linesFolder(env))};\n${(await import('#claude-mod')).typed}`;
    await writeMod(installedFolder(NAME, env), NAME, source);
  },
  async remove(env) {
    await removeInstalled(NAME, env);
    await rm(linesFolder(env), { recursive: true, force: true });
  },
};
