// Runs `npm ci` in each given folder whose packages are missing or older than its lockfile.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const folders = process.argv.length > 2 ? process.argv.slice(2) : ['.'];

for (const folder of folders) {
  const lockfile = readFileSync(join(folder, 'package-lock.json'), 'utf8');
  const stamp = join(folder, 'node_modules', '.installed-from.json');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lockfile) continue;
  execSync('npm ci --include=dev --no-audit', { cwd: folder, stdio: ['ignore', 2, 2] });
  writeFileSync(stamp, lockfile);
}
