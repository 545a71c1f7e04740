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

  it('lifts nothing that is enforced, and only has the call put to the user', () => {
    const rule = added('Never edit package.json');
    const effects = (prompt, quote, forGood) => {
      const { marks, retired } = read(prompt, { lifts: [{ constraint: rule.text, quote, forGood }] }, [rule]);
      return [marks[0].lifted, marks[0].isMentioned, retired];
    };
    assert.deepEqual(effects('add a lint script', 'add a lint script', false), [undefined, true, []]);
    assert.deepEqual(effects('o kuralı unut', 'o kuralı unut', true), [undefined, true, []]);
    assert.deepEqual(effects('fix the header', 'you may edit package.json', true), [undefined, false, []]);
  });

  it('retires one that is only told, by words that were typed', () => {
    const rule = added('kısa cevap ver');
    const lifts = [{ constraint: rule.text, quote: 'o kuralı unut', forGood: true }];
    assert.deepEqual(read('o kuralı unut', { lifts }, [rule]).retired, [rule.id]);
    assert.deepEqual(read('fix the header', { lifts }, [rule]).retired, []);
  });
});
