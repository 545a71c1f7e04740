import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { lineSplitter, onAgentLines, readLines } from '../../src/workspace/lines';

describe('reading lines', () => {
  it('gives each line or its refusal, wherever the chunks are cut', async () => {
    const texts = fc.string({ unit: fc.constantFrom('a', '漢', '😀', '\r', '\n'), maxLength: 60, size: 'max' });
    const property = fc.asyncProperty(texts, fc.integer({ min: 1, max: 30 }), async (text, step) => {
      const bytes = Buffer.from(text);
      const chunks = [];
      for (let at = 0; at < bytes.length; at += step) chunks.push(bytes.subarray(at, at + step));
      const read = [];
      for await (const line of readLines(Readable.from(chunks), 8)) read.push(line instanceof Error ? null : `${line}`);
      const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
      assert.deepEqual(
        read,
        lines.map((line) => (Buffer.byteLength(line) > 8 ? null : line)),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('refuses a line before it ends', () => {
    const [refusal] = lineSplitter(2 ** 20)(Buffer.alloc(2 ** 20 + 1, 'x'));
    assert.equal(refusal.message, 'The line is longer than 1 MB, the limit.');
  });

  it("goes on after a line of 600 MB in an agent's output", async () => {
    const output = Readable.from([
      Buffer.from('one\n'),
      ...Array(600).fill(Buffer.alloc(2 ** 20, 'x')),
      Buffer.from('\ntwo'),
    ]);
    const seen = [];
    const note = (text) => seen.push(text);
    onAgentLines(output, note, note);
    await once(output, 'end');
    assert.deepEqual(seen, [
      'one',
      "A line of the agent's output was skipped. The line is longer than 64 MB, the limit.",
      'two',
    ]);
  });
});
