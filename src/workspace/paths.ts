import { isAbsolute, relative, resolve, sep } from 'node:path';

/** The path relative to `folder`, with forward slashes as git writes them, or null if it lies outside. */
export function pathInside(folder: string, path: string): string | null {
  const inside = relative(folder, resolve(folder, path));
  const parts = inside.split(sep);
  return parts[0] === '..' || isAbsolute(inside) ? null : parts.join('/');
}
