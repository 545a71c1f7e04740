import { appendFileSync, existsSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Moves what `from` holds into `to`, and joins logs of the same name. Of any other file that both have, the one in `to`
 * stays in use and the other is kept in `<from>.merged-<time>`. It never throws, because a hook calls it.
 */
export function mergeFolder(from: string, to: string): void {
  if (!existsSync(from)) return;
  try {
    if (!existsSync(to)) {
      renameSync(from, to);
      return;
    }
    // Only one of several processes can succeed at this rename, so no log is joined twice.
    const claimed = `${from}.merged-${Date.now()}`;
    renameSync(from, claimed);
    moveEntries(claimed, to);
  } catch {
    // Another process was first, or has a file open. Nothing has been deleted.
  }
}

function moveEntries(from: string, to: string): void {
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (!existsSync(target)) renameSync(source, target);
    else if (entry.isDirectory()) moveEntries(source, target);
    else if (entry.name.endsWith('.jsonl')) {
      appendFileSync(target, readFileSync(source));
      rmSync(source);
    }
  }
  if (readdirSync(from).length === 0) rmdirSync(from);
}
