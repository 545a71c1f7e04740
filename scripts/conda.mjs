import { execFileSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';

/** What the scripts download or keep between runs. */
export const CACHE = join(homedir(), '.cache', 'promptpilot');

/** Installs a package from conda-forge into a folder. Does nothing without micromamba. */
export function installFromConda(folder, name, ...options) {
  const micromamba = which.sync('micromamba', { nothrow: true });
  if (!micromamba) return;
  console.error(`Installing ${name} from conda-forge into ${folder}…`);
  const args = ['create', '--yes', '--quiet', '--prefix', folder, '--override-channels', '-c', 'conda-forge'];
  execFileSync(micromamba, [...args, ...options, name], { stdio: ['ignore', 2, 2] });
}
