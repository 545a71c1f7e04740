// Which changed files the small model's reading of a task does not account for. It is a hint: nothing is refused on it.

interface Reading {
  intent: 'explain' | 'act';
  scope: string;
  target_files: string[];
}

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** `cart` for `test/test_cart.py` and `src/Cart.test.tsx` alike. */
const stemOf = (path: string): string =>
  path
    .slice(folderOf(path).length)
    .toLowerCase()
    .replace(/^test_|(?<=.)(?:_?test|_spec)?\..*$/g, '');

/** A file is near a target if it is in its folder, under it, or has its name, as its test does. */
export function strayFiles({ intent, scope, target_files: targets }: Reading, changed: string[]): string[] {
  if (intent === 'explain') return changed;
  if (scope !== 'pinpoint' || targets.length === 0) return [];
  const isNear = (path: string, target: string): boolean =>
    folderOf(path) === folderOf(target) ||
    path.startsWith(target.replace(/\/?$/, '/')) ||
    stemOf(path) === stemOf(target);
  return changed.filter((path) => !targets.some((target) => isNear(path, target)));
}
