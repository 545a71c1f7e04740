import assert from 'node:assert/strict';
import { compress } from '../../src/compress/compress';
import { lostFacts, readCorpus } from './corpus';

export const CASES = readCorpus();

export function fixture(name: string) {
  const found = CASES.find((candidate) => candidate.name === name);
  assert.ok(found, name);
  return found;
}

/** `count` pieces, each ended by a newline. */
export function times(count: number, piece: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => `${piece(index)}\n`).join('');
}

/** A different word for each index, with no digit in it. */
export function word(index: number): string {
  return `w${String(index).replace(/\d/g, (digit) => 'ghjkmnpqrs'.charAt(Number(digit)))}`;
}

/** The shortened text. It fails if the output came back untouched, which would keep any fact. */
export function shortened(command: string, output: string, maxBytes?: number): string {
  const { text, reason } = compress({ command, output, exitCode: 1, maxBytes });
  assert.equal(reason, 'shortened');
  return text;
}

export function assertKeeps(text: string, facts: string[]): void {
  assert.deepEqual(lostFacts(text, facts), []);
}
