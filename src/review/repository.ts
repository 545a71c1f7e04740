// What a review reads from git.
import { git, splitAtNul } from '../workspace/git';
import type { CheckoutFolders } from '../workspace/snapshots/reference';
import { ownGit } from '../workspace/snapshots/reflog';

export function gitIn(
  { folder, env }: CheckoutFolders,
  args: string[],
  options?: Parameters<typeof git>[3],
): Promise<string> {
  return git(folder, args, ownGit(env), options);
}

/** The contents of objects such as `HEAD:a.txt`, with null for each that is missing or no file. */
export async function readBlobs(checkout: CheckoutFolders, names: string[]): Promise<(Buffer | null)[]> {
  if (names.length === 0) return [];
  // A name with a line break cannot be asked for, and the empty name is missing.
  const input = names.map((name) => `${/[\r\n]/.test(name) ? '' : name}\n`).join('');
  const output = await gitIn(checkout, ['cat-file', '--batch'], { input, encoding: 'latin1' });
  let at = 0;
  return names.map(() => {
    const start = output.indexOf('\n', at) + 1;
    const [, type, size] = /^[\da-f]+ (\w+) (\d+)\n$/.exec(output.slice(at, start)) ?? [];
    at = size === undefined ? start : start + Number(size) + 1;
    return type === 'blob' ? Buffer.from(output.slice(start, at - 1), 'latin1') : null;
  });
}

/** When each file was last committed, if that was after `since`. Empty without a repository or a commit. */
export async function commitTimes(checkout: CheckoutFolders, since: number): Promise<Map<string, number>> {
  const args = ['log', `--since=@${Math.floor(since / 1000)} +0000`, '--format=/%ct', '--name-only', '--no-renames'];
  const log = await gitIn(checkout, [...args, '--no-show-signature', '-z']).catch(() => '');
  const times = new Map<string, number>();
  let time = 0;
  for (const field of splitAtNul(log)) {
    const path = field.replace(/^\n/, '');
    // Git keeps whole seconds, so this is the latest that it can have been.
    if (field.startsWith('/')) time = Number(field.slice(1)) * 1000 + 999;
    else times.set(path, Math.max(time, times.get(path) ?? 0));
  }
  return times;
}

/** Those of the untracked paths that git ignores. */
export async function ignoredAmong(checkout: CheckoutFolders, paths: string[]): Promise<Set<string>> {
  const input = paths.map((path) => `./${path}\0`).join('');
  // It exits with 1 if there is none, and stops at a path in a submodule.
  const output = await gitIn(checkout, ['check-ignore', '-z', '--stdin'], { input }).catch(
    (error: { stdout?: string }) => error.stdout ?? '',
  );
  return new Set(splitAtNul(output).map((path) => path.slice('./'.length)));
}

export async function recentSubjects(checkout: CheckoutFolders, count: number): Promise<string[]> {
  const args = ['log', `-${count}`, '--no-merges', '--no-show-signature', '--format=%s', '-z'];
  return splitAtNul(await gitIn(checkout, args).catch(() => ''));
}
