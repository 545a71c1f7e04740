// Agents create, append to and delete these files while we read them, so a missing one is no error.
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { open, readdir, readFile, stat, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../workspace/errors';
import { lineSplitter, MAX_AGENT_LINE_BYTES } from '../workspace/lines';

export async function namesIn(folder: string, { recursive = false } = {}): Promise<string[]> {
  return (await unlessMissing(readdir(folder, { recursive }))) ?? [];
}

/** Every file below a folder. A link to a folder is not followed, since it could lead in a circle. */
export async function filesUnder(folder: string, onUnreadable: () => void): Promise<string[]> {
  const entries = (await unlessMissing(readdir(folder, { withFileTypes: true })).catch(onUnreadable)) ?? [];
  const lists = entries.map((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesUnder(path, onUnreadable) : [path];
  });
  return (await Promise.all(lists)).flat();
}

export function textOf(path: string): Promise<string | null> {
  return unlessMissing(readFile(path, 'utf8'));
}

/** Takes a letter back. False if its reader has it already. */
export async function withdraw(path: string): Promise<boolean> {
  return (await unlessMissing(unlink(path).then(() => true))) ?? false;
}

export async function sizeOf(path: string): Promise<number> {
  return (await unlessMissing(stat(path)))?.size ?? 0;
}

/** Null for text that is not JSON, such as a torn line or a warning. */
export function parseJson(text: string | null): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return null;
  }
}

const CHUNK_BYTES = 2 ** 20;

/**
 * Each call of the result hands over the lines completed since the last call, a small chunk at a time. It takes the
 * file's new path once that has moved, and returns false if the file is not there. `isWanted` saves parsing a line.
 */
export function followJsonLines(
  path: string,
  offset: number,
  take: (row: unknown) => void,
  isWanted: (line: Buffer) => boolean = () => true,
): (movedTo?: string) => Promise<boolean> {
  let position = offset;
  const split = lineSplitter(MAX_AGENT_LINE_BYTES);
  return async (current = path) => {
    const size = await sizeOf(current);
    if (size <= position) return size > 0 && size === position;
    const file = await unlessMissing(open(current));
    if (!file) return false;
    for await (const chunk of file.createReadStream({ start: position, highWaterMark: CHUNK_BYTES })) {
      position += chunk.length;
      for (const line of split(chunk)) if (!(line instanceof Error) && isWanted(line)) take(parseJson(line.toString()));
    }
    return true;
  };
}

/** Up to `length` bytes that come before `end`, as text. */
export function textBefore(path: string, length: number, end = Number.POSITIVE_INFINITY): string {
  try {
    // Opening a pipe would never end.
    const found = statSync(path);
    if (!found.isFile()) return '';
    const last = Math.min(end, found.size);
    const bytes = Buffer.allocUnsafe(Math.min(length, last));
    const file = openSync(path, 'r');
    try {
      return bytes.toString('utf8', 0, readSync(file, bytes, 0, bytes.length, last - bytes.length));
    } finally {
      closeSync(file);
    }
  } catch {
    return '';
  }
}
