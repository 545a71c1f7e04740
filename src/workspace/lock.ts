// A lock is a folder with one file, named after its holder. Renaming a folder into place takes it in one step, and
// deleting that very file frees it, so two processes that both find a dead holder cannot free each other's lock.
// No date is compared, as lock libraries do, because clocks jump.
import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from './errors';
import { isAlive, THIS_PROCESS } from './owner';
import { makePrivateFolder } from './state-folder';

/** A holder needs milliseconds, so one that takes this long is stopped or is another program with the same id. */
const PATIENCE_MS = 10_000;
const TAKEN = ['ENOTEMPTY', 'EEXIST', ...(process.platform === 'win32' ? ['EPERM', 'EACCES', 'EBUSY'] : [])];

/** Resolves with the function that frees the lock. */
export async function lock(path: string, { patienceMs = PATIENCE_MS } = {}): Promise<() => void> {
  const token = `${THIS_PROCESS}-${Math.floor(Math.random() * 2 ** 48).toString(36)}`;
  const draft = `${path}.${token}`;
  makePrivateFolder(dirname(path));
  mkdirSync(draft);
  try {
    writeFileSync(join(draft, token), '');
    let seen = { holder: '', since: performance.now() };
    for (let refusal = take(draft, path); refusal; refusal = take(draft, path)) {
      const holder = holderOf(path);
      if (holder !== seen.holder) seen = { holder, since: performance.now() };
      const isOverdue = performance.now() - seen.since > patienceMs;
      if (isOverdue && !holder) throw refusal;
      if (isOverdue || !isAlive(holder)) free(path, holder);
      await sleep(2 + Math.random() * 10);
    }
    return () => free(path, token);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    throw error;
  }
}

function take(draft: string, path: string): unknown {
  try {
    return renameSync(draft, path);
  } catch (error) {
    if (TAKEN.some((code) => hasCode(error, code))) return error;
    throw error;
  }
}

function holderOf(path: string): string {
  try {
    return readdirSync(path)[0] ?? '';
  } catch {
    return '';
  }
}

function free(path: string, holder: string): void {
  if (holder) rmSync(join(path, holder), { force: true, maxRetries: 5 });
  try {
    rmdirSync(path);
  } catch {
    // The next holder is already in.
  }
}
