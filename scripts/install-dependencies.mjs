// Runs `npm ci` in each given folder whose installed packages are not those of its lockfile.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : null);

function isInstalled(folder) {
  // npm writes this file last, so an install that was cut off has none.
  if (!existsSync(join(folder, 'node_modules', '.package-lock.json'))) return false;
  return Object.entries(readJson(join(folder, 'package-lock.json')).packages).every(([path, { version, optional }]) => {
    const installed = readJson(join(folder, path, 'package.json'));
    return path === '' || (installed ? installed.version === version : optional);
  });
}

for (const folder of process.argv.length > 2 ? process.argv.slice(2) : ['.']) {
  if (isInstalled(folder)) continue;
  console.error(`Installing the dependencies${folder === '.' ? '' : ` of ${folder}`}. This can take a minute or two…`);
  // `npm run -s` passes its silence on, which would hide an error too.
  execSync('npm ci --include=dev --no-audit --loglevel=notice', { cwd: folder, stdio: ['ignore', 2, 2] });
}
