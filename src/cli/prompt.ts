import { fstatSync } from 'node:fs';
import { quotedText } from '../agents/quoted';
import { assertSendable, MAX_PROMPT_BYTES } from '../routing/route';
import { messageOf } from '../workspace/errors';
import { progress, UsageError } from './output';

/** `ownLength` is set when piped text follows the user's own words. */
export async function readPrompt(words: string[], folder: string): Promise<{ prompt: string; ownLength?: number }> {
  if (words.length === 0 && process.stdin.isTTY) {
    throw new UsageError('Give a prompt, such as: prpt "Fix the failing auth test". Add --help for more.');
  }
  const readsInput = words.length === 0 || words.at(-1) === '-';
  const typed = (readsInput ? words.slice(0, -1) : words).join(' ');
  // Reading it unasked would hang where a CI job leaves the pipe open.
  if (!readsInput && hasPipedInput()) progress('Standard input is not read. End the prompt with "-" to add it.', 'dim');
  const input = readsInput ? await readInput() : '';
  const prompt = [typed, typed ? quotedText(input, folder) : input].filter(Boolean).join('\n\n');
  try {
    assertSendable(prompt);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
  return typed && readsInput ? { prompt, ownLength: typed.length } : { prompt };
}

function hasPipedInput(): boolean {
  const input = fstatSync(0);
  return input.isFIFO() || (input.isFile() && input.size > 0);
}

/** Stops reading once the limit is passed. */
async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_PROMPT_BYTES) break;
  }
  try {
    return new TextDecoder('utf-8', { fatal: size <= MAX_PROMPT_BYTES }).decode(Buffer.concat(chunks));
  } catch {
    throw new UsageError('Standard input is not UTF-8 text. Save it as UTF-8 and try again.');
  }
}
