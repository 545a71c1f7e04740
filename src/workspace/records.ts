// Versioned JSON records in owner-only files that several processes share.
import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type * as z from 'zod';
import { hasCode, messageOf } from './errors';
import { formatOf, inCurrentFormat, STORE_FORMAT, spareOf } from './format';
import { lock } from './lock';
import { replaceFile } from './replace-file';
import { makePrivateFolder, OWNER_ONLY_FILE } from './state-folder';

type Versioned = { v: typeof STORE_FORMAT };

/** Names are paths under `folder`, with forward slashes. */
export interface Records {
  folder: string;
  /** Null if it is missing. One that cannot be used is reported, and reads as missing too. */
  read<T>(name: string, schema: z.ZodType<T>): T | null;
  list(folder: string): string[];
  /** Only inside `locked`. A record that is written `withSpare` is read from that copy when its own file is damaged. */
  write(name: string, value: Versioned, options?: { withSpare: boolean }): Promise<void>;
  /** Whether the latest `read` found a file that could not be used, and no spare. */
  isUnreadable(name: string): boolean;
  remove(name: string): Promise<void>;
  /** Null unless something is kept in memory alone. */
  whyUnsaved(): string | null;
  /** Runs `work` while no other writer does. It must not call `locked` again. */
  locked<T>(work: () => Promise<T>): Promise<T>;
}

export interface RecordOptions {
  warn(message: string): void;
  /** What cannot be saved is kept in memory with a warning, so that a full disk holds no prompt back. */
  keepsUnsaved?: boolean;
  onWrite?(name: string): void;
}

export function openRecords(folder: string, { warn, keepsUnsaved, onWrite }: RecordOptions): Records {
  const unsaved = new Map<string, unknown>();
  /** What stands in the way of writing a name: the file is damaged, or must be left alone for this reason. */
  const obstacles = new Map<string, 'damaged' | Error>();
  /** Damaged files whose spare is good. The next writer puts them right. */
  const toMend = new Map<string, z.ZodType<Versioned>>();
  const warned = new Set<string>();
  let lastFailure = '';
  let writers: Promise<unknown> = Promise.resolve();

  function warnOnce(key: string, message: string): void {
    if (!warned.has(key) && warned.add(key)) warn(message);
  }

  function cannotSave(error: unknown): void {
    const message = `Cannot save to ${folder}: ${messageOf(error)}.`;
    if (!keepsUnsaved) throw new Error(message, { cause: error });
    lastFailure = message;
    warnOnce('', `${message} Meanwhile, new constraints are not enforced.`);
  }

  function load<T>(name: string, schema: z.ZodType<T>): T | null {
    const stored = JSON.parse(new TextDecoder().decode(readFileSync(join(folder, name))));
    if (formatOf(stored) > STORE_FORMAT) {
      throw new Error(`it was written by a newer PromptPilot (format ${stored.v}). Update PromptPilot`);
    }
    const parsed = schema.safeParse(inCurrentFormat(stored));
    if (parsed.success) return parsed.data;
    throw new SyntaxError(`unexpected value at "${parsed.error.issues[0]?.path.join('.')}"`);
  }

  function loadSpare<T>(name: string, schema: z.ZodType<T>): T | null {
    try {
      return load(spareOf(name), schema);
    } catch {
      return null;
    }
  }

  const records: Records = {
    folder,
    isUnreadable: (name) => obstacles.has(name) && !toMend.has(name),
    whyUnsaved: () => (unsaved.size > 0 ? lastFailure : null),

    read<T>(name: string, schema: z.ZodType<T>): T | null {
      if (unsaved.has(name)) return unsaved.get(name) as T;
      obstacles.delete(name);
      toMend.delete(name);
      try {
        return load(name, schema);
      } catch (error) {
        if (hasCode(error, 'ENOENT') || hasCode(error, 'ENOTDIR')) return null;
        const isDamaged = error instanceof SyntaxError;
        obstacles.set(name, isDamaged ? 'damaged' : new Error(`${name} is left alone, because ${messageOf(error)}`));
        const spare = isDamaged ? loadSpare(name, schema) : null;
        if (spare) {
          toMend.set(name, schema as z.ZodType<Versioned>);
          warnOnce(name, `${join(folder, name)} is damaged. Its spare copy is used, and nothing is lost.`);
          return spare;
        }
        const what = isDamaged ? 'is damaged, and is left out' : 'cannot be read';
        warnOnce(name, `${join(folder, name)} ${what}: ${messageOf(error)}.`);
        return null;
      }
    },

    list(parent) {
      const kept = [...unsaved.keys()].filter((name) => name.startsWith(`${parent}/`));
      const names = kept.map((name) => name.slice(parent.length + 1).split('/')[0] ?? '');
      try {
        return [...new Set([...readdirSync(join(folder, parent)), ...names])];
      } catch (error) {
        if (!hasCode(error, 'ENOENT')) warnOnce(parent, `Cannot read ${join(folder, parent)}: ${messageOf(error)}.`);
        return [...new Set(names)];
      }
    },

    async write(name, value, options) {
      const path = join(folder, name);
      try {
        const obstacle = obstacles.get(name);
        if (obstacle instanceof Error) throw obstacle;
        makePrivateFolder(dirname(path));
        if (obstacle) renameSync(path, `${path}.damaged-${Date.now()}`);
        obstacles.delete(name);
        toMend.delete(name);
        const text = `${JSON.stringify(value)}\n`;
        if (options?.withSpare) await writeFile(spareOf(path), text, { mode: OWNER_ONLY_FILE });
        await replaceFile(path, text, OWNER_ONLY_FILE);
        unsaved.delete(name);
      } catch (error) {
        cannotSave(error);
        unsaved.set(name, value);
      }
      onWrite?.(name);
    },

    async remove(name) {
      for (const kept of unsaved.keys()) if (`${kept}/`.startsWith(`${name}/`)) unsaved.delete(kept);
      await rm(join(folder, name), { recursive: true, force: true, maxRetries: 5 }).catch(cannotSave);
      onWrite?.(name);
    },

    locked(work) {
      const result = writers.then(async () => {
        const free = await lock(join(folder, 'lock')).catch(cannotSave);
        try {
          await mend();
          return await work();
        } finally {
          free?.();
        }
      });
      writers = result.catch(() => {});
      return result;
    },
  };

  async function mend(): Promise<void> {
    for (const [name, schema] of [...toMend]) {
      const value = records.read(name, schema);
      if (value && toMend.has(name)) await records.write(name, value);
    }
  }
  return records;
}
