import { execFile } from 'node:child_process';
import { readFile, stat } from 'node:fs/promises';
import { unlessMissing } from '../workspace/errors';

/** The process that holds a lock on this file. Null if there is none, and on Windows, which does not tell. */
export async function processHolding(path: string): Promise<number | null> {
  const file = await unlessMissing(stat(path, { bigint: true }));
  if (!file || process.platform === 'win32') return null;
  if (process.platform === 'linux') {
    const lock = new RegExp(`^\\d+: FLOCK +\\w+ +WRITE +(\\d+) \\w+:\\w+:${file.ino} `, 'm');
    return Number(lock.exec(await readFile('/proc/locks', 'utf8'))?.[1]) || null;
  }
  // lsof exits with an error when it finds nothing.
  return new Promise((resolve) =>
    execFile('/usr/sbin/lsof', ['-t', '--', path], (_, pids) => resolve(Number.parseInt(pids, 10) || null)),
  );
}
