import assert from 'node:assert/strict';
import { readPrompt } from '../../src/constraints/read';
import { added } from './typed';

function read(prompt, { rules = [], lifts = [] }, standing = []) {
  const proposal = { rules: rules.map((rule) => ({ lasts: 'always', paths: [], commands: [], ...rule })), lifts };
  return readPrompt(prompt, { standing, turnId: 't1', folder: '', proposal });
}

describe("the small model's proposal", () => {
  const turkish = 'src/ayar.ts dosyasını asla değiştirme';

  it('is adopted in a language that the rules do not know', () => {
    const [rule] = read(`Testi düzelt. ${turkish}.`, { rules: [{ quote: turkish, paths: ['src/ayar.ts'] }] }).standing;
    assert.deepEqual([rule.text, rule.confirmed, rule.forbids.paths], [turkish, true, ['src/ayar.ts']]);
  });

  it('loses the paths and commands that were not typed, whole', () => {
    const rule = { quote: turkish, paths: ['src', 'ayar.ts', 'package.json', '', '*'], commands: ['git push', ''] };
    assert.deepEqual(read(turkish, { rules: [rule] }).standing[0].forbids, { paths: [], commands: [] });
  });

  for (const prompt of [
    'fix the header',
    'fix this\n```\nnever edit a.ts\n```',
    'set the label to "never edit a.ts"',
    'Sam wrote:\n\nnever edit a.ts',
    'why should we never edit a.ts?',
  ]) {
    it(`is not adopted where the user did not say it: ${JSON.stringify(prompt)}`, () => {
      const { standing, task } = read(prompt, { rules: [{ quote: 'never edit a.ts', paths: ['a.ts'] }] });
      assert.deepEqual([...standing, ...task], []);
    });
  }

  it('cannot turn a rule round by cutting its quote', () => {
    const { standing } = read('never use tabs', { rules: [{ quote: 'use tabs' }] });
    assert.deepEqual(
      standing.map(({ text }) => text),
      ['never use tabs'],
    );
  });

  it('cannot forbid a file that the rule only mentions', () => {
    const quote = 'Never change the signatures in src/api.ts';
    assert.deepEqual(read(quote, { rules: [{ quote, paths: ['src/api.ts'] }] }).standing[0].forbids.paths, []);
  });

  it('says how long a rule lasts', () => {
    const quote = 'always round the total up';
    const forTask = read(quote, { rules: [{ quote, lasts: 'task' }] });
    assert.deepEqual([forTask.standing, forTask.task[0].text], [[], quote]);
    const maybe = read('kısa cevap ver', { rules: [{ quote: 'kısa cevap ver', lasts: 'maybe' }] });
    assert.deepEqual([maybe.standing, maybe.suggested], [[], ['kısa cevap ver']]);
  });

  it('does not lose a plain rule that the model left out', () => {
    assert.equal(read('never edit a.ts', {}).standing.length, 1);
  });

  it('lifts and retires only by words that were typed', () => {
    const rule = added('Never edit package.json');
    const effects = (prompt, quote, forGood) => {
      const { lifted, retired } = read(prompt, { lifts: [{ constraint: rule.text, quote, forGood }] }, [rule]);
      return [lifted.length, retired.length];
    };
    assert.deepEqual(effects('add a lint script', 'add a lint script', false), [1, 0]);
    assert.deepEqual(effects('o kuralı unut', 'o kuralı unut', true), [0, 1]);
    assert.deepEqual(effects('fix the header', 'you may edit package.json', true), [0, 0]);
    assert.deepEqual(effects('Update package.json', 'Update package.json', true), [1, 0]);
  });
});
