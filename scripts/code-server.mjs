// Finds code-server, or installs it from conda-forge.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import { CACHE, installFromConda } from './conda.mjs';

const installFolder = process.env.PROMPTPILOT_CODE_SERVER ?? join(CACHE, 'code-server');

export const MISSING_CODE_SERVER =
  'code-server is missing. Put it on PATH, or put micromamba there and it is installed from conda-forge.';

/** conda-forge's launcher script takes any `node` on PATH, so start its entry file with the Node that came with it. */
function condaCommand(prefix) {
  const command = [join(prefix, 'bin', 'node'), join(prefix, 'share', 'code-server', 'out', 'node', 'entry.js')];
  return command.every(existsSync) ? command : null;
}

/** The program and first arguments that start code-server, or null. */
function findCodeServer() {
  const onPath = which.sync('code-server', { nothrow: true });
  if (!onPath) return condaCommand(installFolder);
  const prefixes = [onPath, realpathSync(onPath)].map((launcher) => dirname(dirname(launcher)));
  return prefixes.map(condaCommand).find(Boolean) ?? [onPath];
}

/** Like `findCodeServer`, but installs it first if it is missing and micromamba is not. */
export function ensureCodeServer() {
  if (!findCodeServer()) installFromConda(installFolder, 'code-server');
  return findCodeServer();
}
