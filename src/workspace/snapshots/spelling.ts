// A disk that ignores case finds `Cart.js` under the name `cart.js`, and git goes on listing the old name.
import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';

const ignoringCase = new Map<string, boolean>();

/** macOS finds `é` whether it is one character or two, and keeps what Finder wrote: two. Git there lists it as one. */
export const composed = (path: string): string => (process.platform === 'darwin' ? path.normalize() : path);

/** Gives a function that spells a path as the disk does, as far as the path exists. */
export function speller(root: string): (path: string) => string {
  if (!ignoresCase(root)) return composed;
  const folders = new Map<string, Map<string, string>>();

  function spell(path: string): string {
    const folder = path.includes('/') ? spell(posix.dirname(path)) : '';
    const names = folders.get(folder) ?? byAnyCase(namesIn(join(root, folder)).map(composed));
    folders.set(folder, names);
    const name = composed(posix.basename(path));
    const spelled = names.get(name) ?? names.get(name.toLowerCase()) ?? name;
    return folder ? `${folder}/${spelled}` : spelled;
  }

  return spell;
}

/** The exact names come last and win, since one folder on such a disk may still tell them apart. */
const byAnyCase = (names: string[]): Map<string, string> =>
  new Map([...names.map((name) => [name.toLowerCase(), name] as const), ...names.map((name) => [name, name] as const)]);

function ignoresCase(root: string): boolean {
  if (!ignoringCase.has(root)) {
    const names = new Set(namesIn(root));
    const unlisted = [...names]
      .flatMap((name) => [name.toUpperCase(), name.toLowerCase()])
      .find((name) => !names.has(name));
    if (unlisted) ignoringCase.set(root, existsSync(join(root, unlisted)));
  }
  return ignoringCase.get(root) ?? false;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
