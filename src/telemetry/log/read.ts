// Reads run from the newest line back, a slice at a time: recent turns cost the same in a log of any size, and
// the event loop gets a turn between slices.
import { open } from 'node:fs/promises';
import { unlessMissing } from '../../workspace/errors';
import { TelemetryEvent } from './events';
import { type DayFile, dayFiles, FORMAT_VERSION, isExpired } from './files';

const SLICE_BYTES = 128 * 1024;
const NEWLINE = 0x0a;
const decoder = new TextDecoder();

/** A range of bytes in a day's file. */
export interface LogPosition {
  path: string;
  start: number;
  end: number;
}

/** `unfinished` is a last line that does not parse and has no line break, so its writer may still be at work. */
export interface LogLine extends LogPosition {
  content: TelemetryEvent | 'damaged' | 'newer' | 'unfinished';
}

/** The files that this version reads, newest first. */
export function readableDays(stateFolder: string, retentionDays: number): DayFile[] {
  return dayFiles(stateFolder)
    .filter((file) => !file.newer && !isExpired(file, retentionDays))
    .reverse();
}

/** Every line of the log, newest first, in slices. */
export async function* readLog(stateFolder: string, retentionDays: number): AsyncGenerator<LogLine[]> {
  for (const { path } of readableDays(stateFolder, retentionDays)) {
    yield* readBackwards({ path, start: 0, end: Number.POSITIVE_INFINITY });
  }
}

/** The lines in a range, last first, in slices. A file that has just been cleared or expired has none. */
export async function* readBackwards({ path, start, end }: LogPosition): AsyncGenerator<LogLine[]> {
  const file = await unlessMissing(open(path));
  if (!file) return;
  try {
    const limit = Math.min(end, (await file.stat()).size);
    let position = limit;
    let lineEnd = limit;
    let pieces: Buffer[] = [];
    const finishLine = (lineStart: number, head: Buffer): LogLine[] => {
      const text = decoder.decode(pieces.length === 0 ? head : Buffer.concat([head, ...pieces])).trim();
      const end = lineEnd;
      pieces = [];
      lineEnd = lineStart - 1;
      if (text === '') return [];
      const content = parseLine(text);
      return [
        { path, start: lineStart, end, content: content === 'damaged' && end === limit ? 'unfinished' : content },
      ];
    };
    while (position > start) {
      let slice = Buffer.alloc(Math.min(SLICE_BYTES, position - start));
      position -= slice.length;
      await file.read(slice, 0, slice.length, position);
      const lines: LogLine[] = [];
      for (let index = slice.lastIndexOf(NEWLINE); index >= 0; index = slice.lastIndexOf(NEWLINE)) {
        lines.push(...finishLine(position + index + 1, slice.subarray(index + 1)));
        slice = slice.subarray(0, index);
      }
      if (position === start) lines.push(...finishLine(start, slice));
      else pieces.unshift(slice);
      yield lines;
    }
  } finally {
    await file.close();
  }
}

/** The event that an earlier read found here, or null if it has since been deleted. */
export async function eventAt(place: LogPosition): Promise<TelemetryEvent | null> {
  for await (const [line] of readBackwards(place)) {
    if (line && typeof line.content === 'object') return line.content;
  }
  return null;
}

function parseLine(text: string): LogLine['content'] {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return 'damaged';
  }
  const version = value instanceof Object && 'v' in value ? value.v : null;
  if (typeof version === 'number' && version > FORMAT_VERSION) return 'newer';
  return TelemetryEvent.safeParse(value).data ?? 'damaged';
}
