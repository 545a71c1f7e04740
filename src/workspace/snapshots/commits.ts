// Commits are read from the reflog, which also has those on a branch that the turn left again.
import { readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { holdsRepository } from './listing';
import type { Manifest } from './manifest';
import type { Commit } from './schema';

const MADE_A_COMMIT =
  /^\w+ (\w+) .*> (\d+) [+-]\d+\t(?:(?:commit|cherry-pick|revert|am)(?: \([\w-]+\))?: |(?:merge|pull)[^:]*: (?=Merge made))(.*)$/;

export function lastReflogLine(folder: string): string {
  const text = readReflog(folder);
  return text.slice(text.lastIndexOf('\n') + 1);
}

export function commitsBetween(root: string, before: Manifest, after: Manifest): Commit[] {
  return Object.entries(after.reflogs).flatMap(([folder, last]) => {
    const first = before.reflogs[folder] ?? '';
    if (first === last) return [];
    const lines = readReflog(join(root, folder)).split('\n');
    return lines.slice(lines.lastIndexOf(first) + 1, lines.lastIndexOf(last) + 1).flatMap((line) => {
      const [, id, seconds, subject = ''] = MADE_A_COMMIT.exec(line) ?? [];
      // Without the first line, as in a repository that was moved here, only the time tells what is new.
      const isNew = lines.includes(first) || Number(seconds) >= Math.floor(before.takenAt / 1000);
      return id && isNew ? { id, subject } : [];
    });
  });
}

function readReflog(folder: string): string {
  if (!holdsRepository(folder)) return dirname(folder) === folder ? '' : readReflog(dirname(folder));
  try {
    const dotGit = join(folder, '.git');
    // In a worktree or a submodule `.git` is a file that names the real folder.
    const named = statSync(dotGit).isFile() && readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim();
    const reflog = join(named ? resolve(folder, named) : dotGit, 'logs', 'HEAD');
    return statSync(reflog).isFile() ? readFileSync(reflog, 'utf8').trimEnd() : '';
  } catch {
    // There is none before the first commit.
    return '';
  }
}
