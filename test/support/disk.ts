// A disk as macOS has it, on Linux.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { mock } from 'node:test';

const folded = (name) => name.normalize().toLowerCase();

/** Makes Node's own reads in the project ignore case and composition, and git list what it lists on such a disk. */
export function ignoreCase(box) {
  const { readdirSync } = fs;
  function onDisk(path) {
    if (typeof path !== 'string' || !path.startsWith(`${box.project}/`)) return path;
    const folder = onDisk(dirname(path));
    try {
      const name = readdirSync(folder).find((each) => folded(each) === folded(basename(path)));
      return join(folder, name ?? basename(path));
    } catch {
      return path;
    }
  }
  for (const name of ['existsSync', 'lstatSync', 'readFileSync', 'readdirSync']) {
    const real = fs[name];
    mock.method(fs, name, (path, ...rest) => real(onDisk(path), ...rest));
  }
  syncBuiltinESMExports();
  box.git('config', 'core.ignoreCase', 'true');
}

export function heedCase() {
  mock.restoreAll();
  syncBuiltinESMExports();
}
