import { accessSync, constants, realpathSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';

/** The path relative to `folder`, with forward slashes as git writes them, or null if it lies outside. */
export function pathInside(folder: string, path: string): string | null {
  const inside = relative(folder, resolve(folder, path));
  const parts = inside.split(sep);
  return parts[0] === '..' || isAbsolute(inside) ? null : parts.join('/');
}

/** Resolves links, and gives one spelling of a path where the disk ignores case, as on Windows and macOS. */
export function realPath(path: string): string {
  const resolved = realpathSync(path).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
  try {
    const onDisk = realpathSync.native(resolved);
    // The system also turns a mapped drive into a network path, in which cmd.exe cannot start.
    return folded(onDisk) === folded(resolved) ? onDisk : resolved;
  } catch {
    // Some RAM disks and shared folders on Windows cannot answer.
    return resolved;
  }
}

const folded = (path: string): string => path.normalize().toLowerCase();

/** False also for what does not exist. */
export function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
