// Agents create, append to and delete these files while we read them, so a missing one is no error.
import { createReadStream } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { unlessMissing } from '../workspace/errors';
import { lineSplitter, MAX_AGENT_LINE_BYTES } from '../workspace/lines';

export async function namesIn(folder: string, { recursive = false } = {}): Promise<string[]> {
  return (await unlessMissing(readdir(folder, { recursive }))) ?? [];
}

export function textOf(path: string): Promise<string | null> {
  return unlessMissing(readFile(path, 'utf8'));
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

/** Each call of the result hands over the lines completed since the last call, a small chunk at a time. */
export function followJsonLines(path: string, offset: number, take: (row: unknown) => void): () => Promise<void> {
  let position = offset;
  const split = lineSplitter(MAX_AGENT_LINE_BYTES);
  return async () => {
    if ((await sizeOf(path)) <= position) return;
    for await (const chunk of createReadStream(path, { start: position }) as AsyncIterable<Buffer>) {
      position += chunk.length;
      for (const line of split(chunk)) if (!(line instanceof Error)) take(parseJson(line.toString()));
    }
  };
}
