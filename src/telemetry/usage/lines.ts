// A transcript's lines with their places. It can be far larger than memory, and can grow while it is read.
import type { FileHandle } from 'node:fs/promises';
import { parseJson } from '../../agents/files';
import { MAX_AGENT_LINE_BYTES } from '../../workspace/lines';

const CHUNK_BYTES = 2 ** 18;
const NEWLINE = 0x0a;

export interface LineReader {
  /** The line is valid only during the call. True stops the reading. */
  take(line: Buffer, offset: number): unknown;
  onTooLong?(): void;
  onChunk?(bytes: number): void;
}

/** Returns the byte to go on from. A last line with no newline is taken only if it is whole. */
export async function readLinesFrom(file: FileHandle, start: number, reader: LineReader): Promise<number> {
  let buffer = Buffer.allocUnsafe(2 * CHUNK_BYTES);
  let [position, held, isTooLong] = [start, 0, false];
  for (;;) {
    if (held + CHUNK_BYTES > buffer.length) buffer = Buffer.concat([buffer], 2 * buffer.length);
    const { bytesRead } = await file.read(buffer, held, CHUNK_BYTES, position + held);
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
