// The file in which Claude Code collects a command's output: `<tmp>/claude-<uid>/<slug>/<session>/tasks/<id>.output`.
// In the exit trap it is our standard output, unless the command redirected that to a file of the user's.
import {
  closeSync,
  existsSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  type Stats,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../../workspace/state-folder';

const CAPTURE_PATH = /\/claude-\d+\/[^/]+\/[^/]+\/tasks\/[^/]+\.output$/;

/** `pid` is given only where there is a /proc. */
export function findCapture(slug: string, env: Environment, pid: number | null): string | null {
  const link = `/proc/${pid ?? 'self'}/fd/1`;
  const stdout = pid === null ? fstatSync(1) : statSync(link);
  if (!stdout.isFile()) return null;
  const path = existsSync(link) ? readlinkSync(link) : searchCaptures(stdout, slug, env);
  return path && CAPTURE_PATH.test(path) && isSameFile(path, stdout) ? path : null;
}

/** For systems without /proc. Every session is searched, because after /clear the file stays in the old one. */
export function searchCaptures(wanted: Stats, slug: string, env: Environment): string | null {
  const entries = (folder: string) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []);
  const captures = [env.CLAUDE_CODE_TMPDIR, env.TMPDIR, '/tmp']
    .flatMap((tmp) => (tmp ? entries(join(tmp, `claude-${wanted.uid}`, slug)) : []))
    .flatMap((session) => entries(join(session, 'tasks')));
  return captures.find((path) => isSameFile(path, wanted)) ?? null;
}

export function readCapture(path: string, bytes: number): Buffer {
  const file = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(bytes);
    return buffer.subarray(0, readSync(file, buffer, 0, bytes, 0));
  } finally {
    closeSync(file);
  }
}

/** Overwrites and then truncates. That needs no free space, and a failure halfway can be undone. */
export function rewriteCapture(path: string, expectedSize: number, text: Buffer): void {
  const overwritten = readCapture(path, text.length);
  const file = openSync(path, 'r+');
  try {
    if (writeSync(file, text, 0, text.length, 0) !== text.length) throw new Error(`Could not rewrite ${path}.`);
    if (fstatSync(file).size !== expectedSize) throw new Error('A background process is still adding to the output.');
    ftruncateSync(file, text.length);
  } catch (error) {
    writeSync(file, overwritten, 0, overwritten.length, 0);
    throw error;
  } finally {
    closeSync(file);
  }
}

/** For the sandbox, where only our standard output can write the file, and only at its end. */
export function refillStdout(raw: Buffer, text: Buffer): void {
  if (fstatSync(1).size !== raw.length) throw new Error('A background process is still adding to the output.');
  ftruncateSync(1, 0);
  try {
    writeFileSync(1, text);
  } catch (error) {
    ftruncateSync(1, 0);
    writeFileSync(1, raw);
    throw error;
  }
}

function isSameFile(path: string, { dev, ino }: Stats): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.dev === dev && stats.ino === ino;
}
