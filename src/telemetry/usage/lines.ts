// A transcript's lines with their places. It can be far larger than memory, and can grow while it is read.
import type { FileHandle } from 'node:fs/promises';
import { parseJson } from '../../agents/files';
import { MAX_AGENT_LINE_BYTES } from '../../workspace/lines';

const CHUNK_BYTES = 2 ** 19;
/** For a single line, as of a title. */
export const SMALL_CHUNK_BYTES = 2 ** 14;
const NEWLINE = 0x0a;

export interface LineReader {
  /** The line is valid only during the call. True stops the reading. */
  take(line: Buffer, offset: number): unknown;
  chunkBytes?: number;
  onTooLong?(): void;
  onChunk?(bytes: number): void;
}

/** The buffer of the latest read, for the next. One for each file would keep the garbage collector busy. */
let spare: Buffer | null = null;

/** Returns the byte to go on from. A last line with no newline is taken only if it is whole. */
export async function readLinesFrom(file: FileHandle, start: number, reader: LineReader): Promise<number> {
  const buffer = spare ?? Buffer.allocUnsafe(CHUNK_BYTES);
  spare = null;
  try {
    return await readInto(buffer.subarray(0, reader.chunkBytes), file, start, reader);
  } finally {
    spare = buffer;
  }
}

async function readInto(first: Buffer, file: FileHandle, start: number, reader: LineReader): Promise<number> {
  let buffer = first;
  let [position, held, isTooLong] = [start, 0, false];
  for (;;) {
    if (2 * held > buffer.length) buffer = Buffer.concat([buffer], 2 * buffer.length);
    const { bytesRead } = await file.read(buffer, held, Math.min(CHUNK_BYTES, buffer.length - held), position + held);
    if (bytesRead === 0) break;
    const bytes = buffer.subarray(0, held + bytesRead);
    let from = 0;
    for (let end = bytes.indexOf(NEWLINE, held); end !== -1; end = bytes.indexOf(NEWLINE, from)) {
      const isContent = !isTooLong && end - from > 1;
      if (isContent && reader.take(bytes.subarray(from, end), position + from) === true) return position + end + 1;
      [from, isTooLong] = [end + 1, false];
    }
    if (bytes.length - from > MAX_AGENT_LINE_BYTES && !isTooLong) {
      reader.onTooLong?.();
      isTooLong = true;
    }
    if (isTooLong) from = bytes.length;
    buffer.copyWithin(0, from, bytes.length);
    [position, held] = [position + from, bytes.length - from];
    reader.onChunk?.(bytesRead);
  }
  if (held === 0 || parseJson(buffer.toString('utf8', 0, held)) === null) return position;
  reader.take(buffer.subarray(0, held), position);
  return position + held;
}
