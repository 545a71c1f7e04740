import assert from 'node:assert/strict';
import { newErrors } from '../../src/checks/new-errors';

describe("the editor's new errors", () => {
  const at = (line, message) => ({ line, message });
  const changed = (change, ...paths) => paths.map((path) => ({ path, change }));

  it("are those of the turn's files that were not there before, wherever the old ones have moved", () => {
    const before = new Map([['a.ts', [at(1, 'No x')]]]);
    const now = new Map([
      ['a.ts', [at(5, 'No x'), at(6, 'No x'), at(7, 'No y')]],
      ['new.ts', [at(1, 'No z')]],
      ['other.ts', [at(1, 'Not this turn')]],
    ]);
    const files = [...changed('modified', 'a.ts'), ...changed('added', 'new.ts')];
    assert.deepEqual(newErrors(files, before, now), {
      errors: ['a.ts:6: No x', 'a.ts:7: No y', 'new.ts:1: No z'],
      notAnalysed: [],
    });
  });

  it('say which file was not analysed, now or before', () => {
    const files = [...changed('modified', 'a.ts', 'closed.ts', 'README.md'), ...changed('deleted', 'gone.ts')];
    assert.deepEqual(newErrors(files, new Map(), new Map([['a.ts', [at(2, 'No x')]]])), {
      errors: ['a.ts:2: No x (the file was not analysed before the turn)'],
      notAnalysed: ['closed.ts'],
    });
  });
});
