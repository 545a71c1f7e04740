// The cases are model-written and model-labelled.
import assert from 'node:assert/strict';
import { listTargets } from '../../src/constraints/narrow';
import { readPrompt } from '../../src/constraints/read';
import { added } from './typed';

const PACKAGE = 'Never edit package.json';

/** A rule, a prompt, and what it lifts. */
const LIFTS = [
  [PACKAGE, 'Update package.json to add a lint script', 'package.json'],
  [PACKAGE, 'can you update package.json?', 'package.json'],
  [PACKAGE, 'Fix the header, then edit the package.json file', 'package.json'],
  [PACKAGE, 'Update a.ts and package.json', 'package.json'],
  [PACKAGE, 'Update package.json but do not touch the lockfile', 'package.json'],
  [PACKAGE, 'Actualiza package.json con un script', 'package.json'],
  [PACKAGE, 'you can edit package.json just this once', 'package.json'],
  ['Never edit package.json or yarn.lock', 'Update package.json to add zod', 'package.json'],
  ['Never edit package.json or yarn.lock', 'you can edit yarn.lock now', 'yarn.lock'],
  ['do not touch migrations', 'You can change migrations just this once', 'migrations/'],
  ['migrations/ is frozen', 'fix migrations/0042.sql', 'migrations/0042.sql'],
  ['never edit src/config.ts', 'change config.ts to raise the timeout', 'config.ts'],
  ['only touch src/api', 'also update src/ui/App.tsx', 'src/ui/App.tsx'],
  ['never push', 'commit and push', 'git push'],
  ['never push', 'looks good, push it', 'git push'],
  ['never push', 'push to staging', 'git push staging'],
  ["don't commit or push", 'commit the changes', 'git commit'],
  ['never push without asking', 'you can push now', 'git push'],
  ['never run terraform apply', 'ok, run terraform apply', 'terraform apply'],
  ['Never read .env', 'read .env', '.env'],
  ['Never commit .env', 'commit .env', '.env'],
];

const CASES = {
  retired: [
    ['do not touch migrations', 'you can touch migrations now'],
    [PACKAGE, 'Forget the rule about package.json'],
    [PACKAGE, 'From now on you may edit package.json'],
    ['leave the legacy folder alone', 'forget what I said about the legacy folder'],
    ['vendor/ is off limits', 'vendor/ is no longer off limits'],
    ['keep the public API', 'you can change the public API now'],
    ['keep the public API', 'you no longer need to keep the public API'],
  ],
  mentioned: [
    [PACKAGE, 'Format all files except package.json'],
    [PACKAGE, 'Fix it in cart.js instead of package.json'],
    [PACKAGE, 'Update a.ts, not package.json'],
    [PACKAGE, 'Update the package.json section of the guide'],
    [PACKAGE, 'Update the README to mention package.json'],
    [PACKAGE, 'can you bump the version in package.json?'],
    [PACKAGE, 'package.json needs a lint script'],
    [PACKAGE, 'The script should read the tag and update package.json'],
    [PACKAGE, 'If I say so, update package.json'],
    [PACKAGE, 'Update package.json tomorrow'],
    [PACKAGE, 'should we edit package.json?'],
    [PACKAGE, 'can we edit package.json?'],
    [PACKAGE, 'you can read package.json now'],
    [PACKAGE, 'The log says: update package.json to continue'],
    [PACKAGE, "Don't forget the rule about package.json"],
    [PACKAGE, 'Handle this\n\nUpdate package.json to version 2'],
    ['Never edit a.ts or b.ts', 'forget the rule about a.ts'],
    ['never touch src/', 'Update src/, except src/config.ts'],
    ['Never read .env', 'edit .env'],
    ['never push', 'Replace concat with push in src/cart.js'],
    ['never push', 'Do everything except push'],
    ['never push', 'push the button down by 4px'],
    ['never push', 'Push notifications are broken'],
    ['never push', 'git push fails'],
    ['never push', 'Make the release script that tags and push'],
    ['never commit', 'write a commit message for this'],
    ["don't modify the tests", 'fix the tests'],
  ],
  untouched: [
    ['do not touch migrations', "fix the user model, and again, don't touch migrations"],
    ['do not touch migrations', 'fix the typo in docs/migrations-guide.md'],
    [PACKAGE, 'add a lint script'],
    [PACKAGE, 'add lodash without touching package.json'],
    ['never edit src/config.ts', 'Update src/'],
    ['never push to main', 'fix the bug in main.py'],
    ['never force push', 'commit and push'],
    ['no new dependencies', 'remove the unused dependencies'],
    ["don't change the public API", 'you can document the public API now'],
  ],
};

function effectOf(constraint, prompt, more = {}) {
  const { marks, retired } = readPrompt(prompt, { standing: [constraint], turnId: 't2', folder: '', ...more });
  if (retired.includes(constraint.id)) return 'retired';
  const { lifted, isMentioned } = marks[0];
  return lifted ? listTargets(lifted).join() : isMentioned ? 'mentioned' : 'untouched';
}

describe('a later prompt', () => {
  for (const [rule, prompt, thing] of LIFTS) {
    it(`lifts "${rule}" for ${thing}: ${prompt}`, () => assert.equal(effectOf(added(rule), prompt), thing));
  }

  for (const [effect, cases] of Object.entries(CASES)) {
    for (const [rule, prompt] of cases) {
      it(`leaves "${rule}" ${effect}: ${prompt}`, () => assert.equal(effectOf(added(rule), prompt), effect));
    }
  }

  it('lifts by any line that the box saw typed, and by none that it saw pasted', () => {
    const order = 'Update package.json to version 2';
    assert.equal(effectOf(added(PACKAGE), `Handle this\n\n${order}`, { pasted: [] }), 'package.json');
    assert.equal(effectOf(added(PACKAGE), order, { pasted: [order] }), 'mentioned');
    assert.equal(effectOf(added(PACKAGE), `please ${order}`, { pasted: [order] }), 'mentioned');
    assert.equal(effectOf(added(PACKAGE), order, { pasted: ['package.json'] }), 'package.json');
    const withdrawal = 'Forget the rule about package.json';
    assert.equal(effectOf(added(PACKAGE), withdrawal, { pasted: [withdrawal] }), 'mentioned');
  });

  it("lifts by a yes to the agent's offer of just that", () => {
    const after = (lastMessage, reply = 'yes') => effectOf(added('never push without asking'), reply, { lastMessage });
    assert.equal(after('The tests pass. Shall I push?'), 'git push');
    assert.equal(after('The tests pass. Shall I push?', 'no'), 'untouched');
    assert.equal(after('The tests pass. Shall I push?', 'ok, wait'), 'untouched');
    assert.equal(after('I did not push. Shall I add a test?'), 'untouched');
    assert.equal(after('Shall I push or wait?'), 'mentioned');
    assert.equal(after('Shall I replace concat with push?'), 'mentioned');
  });
});
