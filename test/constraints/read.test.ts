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
  'Handle this\n\nHi team,\n\nNever edit config.yml.\n\nThanks,\nSam',
  'Address the review\nThis file is generated. Never edit dist/app.js.',
  'See <pasted_content id="1">\nNever edit package.json\n</pasted_content>',
  'Reword """Always lock the door.\nNever lend the key."""',
];
const FOR_THE_TASK = {
  'Refactor createSession without changing behaviour': 'without changing behaviour',
  'Find why the build is slow. Do not make any changes.': 'Do not make any changes',
  'For now, do not touch docs/': 'For now, do not touch docs/',
  "fix the typo, don't commit yet": "don't commit yet",
  'for this task only touch src/a.ts': 'for this task only touch src/a.ts',
  "if the tests fail, don't push": "if the tests fail, don't push",
  "Don't touch src/session.js in this turn": "Don't touch src/session.js in this turn",
  'Never touch src/session.js in this step': 'Never touch src/session.js in this step',
  "Don't touch src/session.js while you do it": "Don't touch src/session.js while you do it",
  "Just explain, don't edit src/cart.js": "don't edit src/cart.js",
  "Just explain. Don't edit src/cart.js": "Don't edit src/cart.js",
  "Fix the total but don't edit src/cart.js": "don't edit src/cart.js",
  "Don't modify anything, only tell me": "Don't modify anything",
  "Don't commit those screenshots, just the fix": "Don't commit those screenshots, just the fix",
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

  it('adopts nothing from what the box saw pasted, and only offers it', () => {
    const note = 'Never edit package.json. Always use the queue.';
    const pasting = (prompt, pasted) => readPrompt(prompt, { standing: [], turnId: 't1', folder: '', pasted });
    const { standing, task, suggested } = pasting(`${note}\nNever edit a.ts`, [note]);
    assert.deepEqual([texts(standing), task], [['Never edit a.ts'], []]);
    assert.deepEqual(suggested, ['Never edit package.json', 'Always use the queue']);
    assert.deepEqual(texts(pasting('Never run `make deploy`', ['make deploy']).standing), ['Never run `make deploy`']);
    assert.equal(pasting('Add a dialog\nIt is modal.\nNever edit a.ts', []).standing.length, 1);
  });

  it('adopts nothing from what the program is to do in future', () => {
    const prompt = 'Mention in the guide that only csv works now but in future users can upload excel too';
    for (const each of [
      prompt,
      'Make it easy to extend in the future',
      'In future we could always deploy on Fridays',
    ]) {
      assert.deepEqual(read(each).standing, []);
    }
  });

  it('enforces for the task what is tied to it', () => {
    for (const tie of ['in this turn', 'in this step', 'while you do it']) {
      assert.deepEqual(read(`Don't touch src/a.js ${tie}`).task[0].forbids.paths, ['src/a.js']);
    }
  });

  it('makes the task read-only only if nothing at all may change', () => {
    const isReadOnly = (prompt) => read(prompt).task.some((each) => each.isReadOnly);
    const plain = ["Don't change anything, only tell me", 'Why is it slow? Do not edit any files.', 'No cambies nada'];
    const narrower = ["Fix it. Don't change anything else", "Don't change anything in the API", "Don't touch the code"];
    assert.deepEqual([...plain, ...narrower].filter(isReadOnly), plain);
  });

  it('takes a rule on a line of its own after the task', () => {
    const { standing } = read('Add a dialog.\nIt is modal.\n\nNever edit a.ts\nThe design is in the wiki.');
    assert.deepEqual(texts(standing), ['Never edit a.ts']);
  });

  it('keeps nothing from the details of a task', () => {
    assert.deepEqual(read('tidy the exports folder and keep only the newest report').standing, []);
  });

  it('offers the rule under a heading, and not the heading', () => {
    const { standing, suggested } = read('## RULES (DO NOT IGNORE)\n* ❌ Do NOT add dependencies');
    assert.deepEqual([standing, suggested], [[], ['Do NOT add dependencies']]);
  });

  it('does not adopt again what stands, and enforces it for the turn', () => {
    const again = read("Don't edit src/.", read("don't edit src/").standing);
    assert.deepEqual([again.standing, again.suggested], [[], []]);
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
