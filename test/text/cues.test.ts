import assert from 'node:assert/strict';
import fc from 'fast-check';
import { cue, phrases } from '../../src/text/cues';

describe('a cue', () => {
  it('matches exactly what its pattern matches', () => {
    const { pattern } = fc.letrec((tie) => ({
      atom: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom('a', 'b', 'ab', 'ba b', ' ', '[a|)]', '\\w', '\\(', '\\x61', '.', 'é'),
        fc.tuple(fc.constantFrom('(?:', '(', '(?=', '(?!'), tie('pattern')).map(([open, inner]) => `${open}${inner})`),
      ),
      piece: fc.tuple(tie('atom'), fc.constantFrom('', '', '?', '*', '+', '{0,2}')).map((parts) => parts.join('')),
      sequence: fc.array(tie('piece'), { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join('')),
      pattern: fc.array(tie('sequence'), { minLength: 1, maxLength: 2 }).map((options) => options.join('|')),
    }));
    const text = fc.string({ unit: fc.constantFrom(...'aAb É(|'), maxLength: 6 });
    const property = fc.property(pattern, text, (source, typed) => {
      assert.deepEqual(cue(source).exec(typed), new RegExp(source, 'i').exec(typed));
    });
    fc.assert(property, { seed: 3, numRuns: 2000 });
  });

  it('finds the entries of a list as whole words', () => {
    const risky = phrases('force[-_]push\\w* rce');
    assert.deepEqual(['Force pushed', 'an RCE', 'the source'].map(risky.test), [true, true, false]);
  });
});
