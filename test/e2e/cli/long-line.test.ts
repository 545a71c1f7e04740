import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { OFFLINE, prpt } from '../../support/prpt';
import { createSandbox } from '../../support/sandbox';

describe('a 300 MB line to prpt route', () => {
  it('is refused, and the next line is routed', async () => {
    const box = createSandbox({ git: false });
    try {
      const input = Readable.from([...Array(300).fill(Buffer.alloc(2 ** 20, 'x')), '\n{"prompt": "Fix auth."}']);
      const { stdout, exitCode } = await prpt(box, ['route', ...OFFLINE], { input });
      const [refusal, decision] = stdout.split('\n').map((line) => JSON.parse(line));
      assert.deepEqual(refusal, { error: 'Line 1: The line is longer than 16 MB, the limit.' });
      assert.deepEqual([decision.route, exitCode], ['clarify', 1]);
    } finally {
      box.remove();
    }
  });
});
