// The cases are model-written and model-labelled.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import fc from 'fast-check';
import { readPrompt } from '../../src/constraints/read';
import { scoreCorpus } from './score';

const read = (prompt, standing = []) => readPrompt(prompt, { standing, turnId: 't1', folder: '' });
const texts = (constraints) => constraints.map(({ text }) => text);

const NOTHING = [
  'Fix the editor. When I type, no text appears',
  'deploy fails\n./release.sh: line 12: bundle: No such file or directory',
  'dont we already have a helper for that?',
  '把我圈出来的那块不要了',
  "i don't know why the build fails",
  "the button doesn't work and never shows the spinner",
  "don't forget to update the snapshot",
  'fix this\n```js\n// never edit package.json\n```',
  'change the label to "Never touch package.json"',
  'never mind, revert that',
  'why should we never use eval?',
  'keep going',
];
const NOT_THE_USERS = [
  'My colleague sent this:\n\nKeep the queue as your only transport. Your schema stays identical.',
  'My colleague sent this:\n\nNever edit package.json. Always use the queue.',
  'The README says: never edit dist/',
  '> never edit package.json\nwhat does that mean',
  'put this in the guide:\n- Never edit package.json\n- Always run the tests',
  'Reword """Always lock the door.\nNever lend the key."""',
];
const FOR_THE_TASK = {
  'Refactor createSession without changing behaviour': 'without changing behaviour',
  'Find why the build is slow. Do not make any changes.': 'Do not make any changes',
  'For now, do not touch docs/': 'For now, do not touch docs/',
  "fix the typo, don't commit yet": "don't commit yet",
  'for this task only touch src/a.ts': 'for this task only touch src/a.ts',
  "if the tests fail, don't push": "if the tests fail, don't push",
};
const LASTING = [
  'Never touch package.json',
  "D'ora in poi rispondi sempre in italiano",
  'Ändere niemals package.json',
  'Nunca cambies package.json',
  'Nunca altere o package.json',
  'Nigdy nie zmieniaj package.json',
  'from now on use pnpm, not npm',
  'always run the formatter before you finish',
  "don't push without asking",
  'Never edit a.ts, b.ts or c.ts',
  'Never touch:\n- vendor/\n- dist/',
];
const NAMED = ['migrations/ is frozen', "don't edit src/", "don't touch the readme", "don't run `make deploy`"];

describe('a prompt', () => {
  for (const prompt of NOTHING) {
    it(`gives nothing: ${JSON.stringify(prompt)}`, () => {
      const { standing, task, suggested } = read(prompt);
      assert.deepEqual([...standing, ...task, ...suggested], []);
    });
  }

  for (const prompt of NOT_THE_USERS) {
    it(`adopts nothing from another voice: ${JSON.stringify(prompt)}`, () => {
      const { standing, task } = read(prompt);
      assert.deepEqual([...standing, ...task], []);
    });
  }

  for (const [prompt, quote] of Object.entries(FOR_THE_TASK)) {
    it(`holds for its task: ${prompt}`, () => {
      const { standing, task } = read(prompt);
      assert.deepEqual([standing, texts(task)], [[], [quote]]);
    });
  }

  for (const prompt of [...LASTING, ...NAMED]) {
    const confirmed = LASTING.includes(prompt);
    it(`stands, ${confirmed ? 'confirmed' : 'to be confirmed'}: ${JSON.stringify(prompt)}`, () => {
      const found = read(`Fix the login test. ${prompt}`).standing;
      assert.deepEqual(
        found.map((each) => [each.text, each.lasts, each.confirmed, each.origin, each.turnId]),
        [[prompt, 'session', confirmed, 'prompt', 't1']],
      );
    });
  }

  it('keeps nothing from the details of a task', () => {
    assert.deepEqual(read('tidy the exports folder and keep only the newest report').standing, []);
  });

  it('offers the rule under a heading, and not the heading', () => {
    const { standing, suggested } = read('## RULES (DO NOT IGNORE)\n* ❌ Do NOT add dependencies');
    assert.deepEqual([standing, suggested], [[], ['Do NOT add dependencies']]);
  });

  it('does not adopt again what stands, and enforces it for the turn', () => {
    const again = read("Don't edit src/.", read("don't edit src/").standing);
    assert.deepEqual([again.standing, again.suggested, again.lifted], [[], [], []]);
    assert.deepEqual(again.task[0].forbids.paths, ['src/']);
  });

  for (const count of [5000, 40_000]) {
    it(`takes 20 of ${count} rules, and says that there were more`, () => {
      const { standing, tooMany } = read(Array.from({ length: count }, (_, at) => `don't touch f${at}.ts.`).join(' '));
      assert.deepEqual([standing.length, tooMany], [20, true]);
    });
  }

  it('finds a rule before and after a paste of 1 MB', () => {
    const paste = `\`\`\`\n${'never edit x.ts\n'.repeat(65_000)}\`\`\``;
    const { standing } = read(`never edit a.ts\n${paste}\n\nalso never edit b.ts`);
    assert.deepEqual(texts(standing), ['never edit a.ts', 'never edit b.ts']);
  });

  it('is only ever quoted', () => {
    const pieces =
      'never|don\'t|always|touch|run|a.ts|src/|`x y`|and|or|,|.|:|(|)|\n|\r\n|- |"|?|不要|if|it|❌|**'.split('|');
    const prompts = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((words) => words.join(' '));
    const property = fc.property(prompts, (prompt) => {
      const { standing, task, suggested } = read(prompt);
      for (const quote of [...texts([...standing, ...task]), ...suggested]) assert.ok(quote && prompt.includes(quote));
    });
    fc.assert(property, { seed: 15, numRuns: 1000 });
  });

  it('meets the targets on the labelled prompts', () => {
    const score = scoreCorpus(join(import.meta.dirname, 'fixtures', 'prompts.jsonl'));
    assert.ok(score.wrong.length <= 0.05 * score.adopted, JSON.stringify(score.wrong));
    assert.ok(score.missed.length <= 0.15 * score.explicit, JSON.stringify(score.missed));
    assert.ok(score.offers.length <= 0.2 * score.prompts);
  });
});
