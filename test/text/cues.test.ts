import assert from 'node:assert/strict';
import { phrases } from '../../src/text/cues';

describe('phrases', () => {
  it('finds the entries of a list as whole words, in any case', () => {
    const risky = phrases('force[-_]push\\w* rce');
    assert.deepEqual(['Force pushed', 'an RCE', 'the source'].map(risky.test), [true, true, false]);
  });
});
