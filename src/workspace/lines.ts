// Lines from a pipe or a file. node:readline has no limit, and crashes on a line that no string can hold.
const NEWLINE = 0x0a;
const MEGABYTE = 2 ** 20;

/** An agent's event or a transcript's row can hold several images. */
export const MAX_AGENT_LINE_BYTES = 64 * MEGABYTE;
/** A request to `prpt route`: a prompt and its history. */
export const MAX_REQUEST_LINE_BYTES = 16 * MEGABYTE;

/** A line's bytes without its newline, or in place of a line past the limit, the refusal. */
export type LimitedLine = Buffer | Error;

/**
 * Each call of the result takes the next chunk and returns the lines that it completes. A line is refused as soon as
 * it passes the limit, and the rest of it is dropped as it arrives.
 */
export function lineSplitter(maxBytes: number): (chunk: Buffer) => LimitedLine[] {
  let parts: Buffer[] = [];
  let size = 0;
  return (chunk) => {
    const lines: LimitedLine[] = [];
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline === -1 ? chunk.length : newline;
      const wasRefused = size > maxBytes;
      size += end - start;
      if (size <= maxBytes) parts.push(chunk.subarray(start, end));
      else if (!wasRefused) lines.push(new Error(`The line is longer than ${maxBytes / MEGABYTE} MB, the limit.`));
      if (newline === -1) break;
      if (size <= maxBytes) lines.push(Buffer.concat(parts));
      [parts, size, start] = [[], 0, end + 1];
    }
    return lines;
  };
}

/** The lines of a stream of bytes, with a last one that has no newline. */
export async function* readLines(input: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<LimitedLine> {
  const split = lineSplitter(maxBytes);
  let last: number | undefined = NEWLINE;
  for await (const chunk of input) {
    yield* split(chunk);
    last = chunk.at(-1) ?? last;
  }
  if (last !== NEWLINE) yield* split(Buffer.of(NEWLINE));
}

/** Calls `take` with each line that an agent prints, and `refuse` for one past the limit. The pipe may be destroyed. */
export function onAgentLines(
  output: NodeJS.ReadableStream,
  take: (line: string) => void,
  refuse: (message: string) => void,
): void {
  const split = lineSplitter(MAX_AGENT_LINE_BYTES);
  const feed = (chunk: Buffer): void => {
    for (const line of split(chunk)) {
      if (line instanceof Error) refuse(`A line of the agent's output was skipped. ${line.message}`);
      else if (line.length > 0) take(line.toString());
    }
  };
  output.on('data', feed).on('end', () => feed(Buffer.of(NEWLINE)));
}
