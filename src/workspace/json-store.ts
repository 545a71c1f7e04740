import { readdir, readFile, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { hasCode, messageOf } from './errors';
import { replaceFile } from './replace-file';
import { makePrivateFolder, OWNER_ONLY_FILE } from './state-folder';

export interface Store<T> {
  /** Never rejects: what cannot be used is reported and reads as empty. */
  read(): Promise<T>;
  /** Applies `change` to the latest value and returns the result. If it rejects, the stored value is as it was. */
  update(change: (current: T) => T): Promise<T>;
}

interface StoreOptions<T> {
  path: string;
  schema: z.ZodType<T>;
  /** Its `v` is the newest format version that this build understands. */
  empty: () => T;
  warn: (message: string) => void;
}

const STALE_LOCK_MS = 10_000;
const LOCK_PATIENCE_MS = 30_000;
const Versioned = z.object({ v: z.number() });

/** Loaded by the first write, since a dry run only reads. */
let lockfileLibrary: Promise<typeof import('proper-lockfile')> | undefined;

/** One JSON value in an owner-only file that several processes share. */
export function jsonStore<T extends { v: number }>({ path, schema, empty, warn }: StoreOptions<T>): Store<T> {
  async function load(): Promise<{ value: T } | { damage: string }> {
    let stored: unknown;
    try {
      stored = JSON.parse(new TextDecoder().decode(await readFile(path)));
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return { value: empty() };
      if (error instanceof SyntaxError) return { damage: 'it is not valid JSON' };
      throw error;
    }
    const version = Versioned.safeParse(stored).data?.v ?? 0;
    if (version > empty().v) {
      throw new Error(
        `it was written by a newer PromptPilot (format ${version}) and is left alone. Update PromptPilot`,
      );
    }
    const parsed = schema.safeParse(stored);
    if (parsed.success) return { value: parsed.data };
    return { damage: `unexpected value at "${parsed.error.issues[0]?.path.join('.')}"` };
  }

  /** Only under the lock, or it could move a file that another process has just repaired. */
  async function loadOrSetAside(): Promise<T> {
    const loaded = await load();
    if ('value' in loaded) return loaded.value;
    const aside = `${path}.damaged-${Date.now()}`;
    await rename(path, aside);
    warn(`${path} is damaged (${loaded.damage}). It was kept as ${aside}, and an empty one takes its place.`);
    return empty();
  }

  return {
    async read() {
      try {
        const loaded = await load();
        return 'value' in loaded ? loaded.value : await withLock(path, loadOrSetAside);
      } catch (error) {
        warn(`Cannot read ${path}: ${messageOf(error)}.`);
        return empty();
      }
    },

    async update(change) {
      const failed = (error: unknown): never => {
        throw new Error(`Cannot save ${path}: ${messageOf(error)}.`, { cause: error });
      };
      const release = await lock(path).catch(failed);
      try {
        // Checked on the way in, so that a caller's slip cannot make the next read set the file aside.
        const next = schema.parse(change(await loadOrSetAside().catch(failed)));
        await removeUnfinishedWrites(path).catch(failed);
        await replaceFile(path, `${JSON.stringify(next)}\n`, OWNER_ONLY_FILE).catch(failed);
        return next;
      } finally {
        await release();
      }
    },
  };
}

/** Runs `work` while no other process that uses this function works on `path`. */
async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  const release = await lock(path);
  try {
    return await work();
  } finally {
    await release();
  }
}

async function lock(path: string): Promise<() => Promise<void>> {
  lockfileLibrary ??= import('proper-lockfile').then((library) => library.default);
  const lockfile = await lockfileLibrary;
  makePrivateFolder(dirname(path));
  let lost: Error | null = null;
  const onCompromised = (error: Error): void => {
    lost = error;
  };
  // The library's own retries would also wait out a read-only folder, which should fail at once.
  for (const deadline = Date.now() + LOCK_PATIENCE_MS; ; await sleep(5 + Math.random() * 25)) {
    try {
      const release = await lockfile.lock(path, { realpath: false, stale: STALE_LOCK_MS, onCompromised });
      return () => (lost ? Promise.reject(lost) : release());
    } catch (error) {
      if (!hasCode(error, 'ELOCKED') || Date.now() > deadline) throw error;
    }
  }
}

/** A process that is killed mid-write leaves `<name>.<digits>` behind. */
async function removeUnfinishedWrites(path: string): Promise<void> {
  const prefix = `${basename(path)}.`;
  for (const name of await readdir(dirname(path))) {
    if (name.startsWith(prefix) && /^\d+$/.test(name.slice(prefix.length))) {
      await rm(join(dirname(path), name), { force: true });
    }
  }
}
