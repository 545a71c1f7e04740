import assert from 'node:assert/strict';
import fc from 'fast-check';
import { clip, clipMiddle, oneLine } from '../../src/text/clip';
import { sentencesOf } from '../../src/text/sentences';

describe('text', () => {
  it('never cuts inside a character or passes the limit', () => {
    const text = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '😀', '漢', '\x1b'), maxLength: 60 });
    const property = fc.property(text, fc.integer({ min: 1, max: 30 }), (whole, limit) => {
      for (const cut of [clip(whole, limit), oneLine(whole, limit)]) {
        assert.ok(cut.isWellFormed() && cut.length <= limit);
      }
      assert.ok(clipMiddle(whole, limit).isWellFormed());
      assert.doesNotMatch(oneLine(whole, limit), /\p{Cc}/u);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('marks a cut, and only a cut', () => {
    assert.equal(oneLine(' fix\n\tthe test ', 12), 'fix the test');
    assert.equal(oneLine('fix the tests', 12), 'fix the tes…');
  });

  it('splits sentences, but not names or abbreviations', () => {
    assert.deepEqual(sentencesOf('Fix a.ts, e.g. its loop. Why?\nOne; two。三'), [
      'Fix a.ts, e.g. its loop.',
      'Why?',
      'One;',
      'two。',
      '三',
    ]);
  });
});
