import { basename, sep } from 'node:path';
import { type Environment, userHome } from '../workspace/state-folder';

/** A message that was written for a terminal, as a narrow card shows it: short paths, and quotes for backticks. */
export function forCard(text: string, root: string, env: Environment): string {
  return text
    .replaceAll(root + sep, '')
    .replaceAll(root, () => basename(root))
    .replaceAll(userHome(env) + sep, `~${sep}`)
    .replace(/`([^`]*)`/g, '“$1”');
}
