// Results go to stdout, and progress and questions to stderr.
import { createInterface } from 'node:readline/promises';
import { stripVTControlCharacters, styleText } from 'node:util';

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

export const EXIT = { done: 0, failed: 1, usage: 2, question: 3 } as const;

/** Ends the command with exit code 2. */
export class UsageError extends Error {}

export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stderr): string {
  const coloured = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return coloured ? styleText(style, text, { validateStream: false }) : text;
}

/** Text from a prompt, an agent or a file name must not be able to drive the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\n\t])\p{Cc}/gu, '');
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(escapeControls(JSON.stringify(value)));
}

/** JSON.stringify leaves DEL and the C1 controls as they are, and some terminals obey them. */
export function escapeControls(json: string): string {
  return json.replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}

/** A result keeps every byte for a pipe or a file. */
export function printText(text: string): void {
  print(process.stdout.isTTY ? printable(text) : text);
}

export function progress(text: string, style?: Style): void {
  process.stderr.write(`${style ? paint(style, printable(text)) : printable(text)}\n`);
}

const warned = new Set<string>();

/** Once each: a turn reads a store several times, and would repeat what is wrong with it. */
export function warn(text: string): void {
  if (!warned.has(text)) progress(text, 'yellow');
  warned.add(text);
}

/** Rows of a label and a value, with the values aligned. */
export function labelled(rows: { label: string; value: string }[]): string {
  const width = Math.max(0, ...rows.map(({ label }) => label.length)) + 2;
  return rows.map(({ label, value }) => label.padEnd(width) + value).join('\n');
}

export function canAsk(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** Null when the user presses Ctrl+C or Ctrl+D. */
export function askLine(question: string): Promise<string | null> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<string | null>((resolve) => {
    terminal.once('close', () => resolve(null));
    terminal.question(question).then(resolve, () => resolve(null));
  }).finally(() => terminal.close());
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test((await askLine(`${question} [y/N] `))?.trim() ?? '');
}

/** Aborts on Ctrl+C or a request to terminate. A second Ctrl+C ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  // The listeners stay: a library that finds itself the only listener ends the process before the turn is recorded.
  process.on('SIGINT', () => (controller.signal.aborted ? process.exit(EXIT.failed) : controller.abort()));
  for (const signal of ['SIGTERM', 'SIGHUP']) process.on(signal, () => controller.abort());
  return controller.signal;
}
