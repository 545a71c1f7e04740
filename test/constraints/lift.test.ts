import assert from 'node:assert/strict';
import { readPrompt } from '../../src/constraints/read';
import { added } from './typed';

const CASES = {
  lifted: [
    ['Never edit package.json', 'Update package.json to add a lint script'],
    ['Never edit package.json', 'can you bump the version in package.json?'],
    ['Never edit package.json', 'package.json needs a lint script'],
    ['Never edit package.json', 'in package.json, set the version to 2.0'],
    ['Never edit package.json', 'Add a lint script to package.json but do not touch the lockfile'],
    ['Never edit package.json', 'Actualiza package.json con un script'],
    ['do not touch migrations', 'You can change migrations just this once'],
    ['migrations/ is frozen', 'fix the typo in migrations/0042.sql'],
    ['migrations/ is frozen', 'add a migration for the new column'],
    ['never edit src/config.ts', 'raise the timeout in config.ts'],
    ['only touch src/api', 'also fix the label in src/ui/App.tsx'],
    ['Never edit package.json', 'the name in package.json should be shop'],
    ['never push', 'commit and push'],
    ['never push without asking', 'you can push now'],
    ['never run terraform apply', 'ok, run terraform apply'],
    ["don't change the public API", 'go ahead and change the public API'],
    ['always run the formatter', "don't run the formatter this time"],
  ],
  retired: [
    ['do not touch migrations', 'you can touch migrations now'],
    ['Never edit package.json', 'Forget the rule about package.json'],
    ['Never edit package.json', 'From now on you may edit package.json'],
    ['leave the legacy folder alone', 'forget what I said about the legacy folder'],
    ['vendor/ is off limits', 'vendor/ is no longer off limits'],
    ['no new dependencies', 'new dependencies are fine now, add zod'],
    ['always use pnpm', 'use npm instead of pnpm from now on'],
    ['keep the public API', 'you can change the public API now'],
    ['keep the public API', 'you no longer need to keep the public API'],
    ['never use tabs', 'always use tabs'],
  ],
  untouched: [
    ['do not touch migrations', 'why do the migrations take so long?'],
    ['do not touch migrations', 'read the migrations and tell me the column type'],
    ['do not touch migrations', "fix the user model, and again, don't touch migrations"],
    ['do not touch migrations', 'fix the typo in docs/migrations-guide.md'],
    ['Never edit package.json', 'should we edit package.json?'],
    ['Never edit package.json', 'show me package.json'],
    ['Never edit package.json', 'tell me what is in package.json'],
    ['Never edit package.json', 'print the version from package.json'],
    ['Never edit package.json', 'add a lint script'],
    ['Never edit package.json', 'add lodash without touching package.json'],
    ['Never edit package.json', 'The log says: update package.json to continue'],
    ['Never edit package.json', "Don't forget the rule about package.json"],
    ['no new dependencies', 'remove the unused dependencies'],
    ["don't change the public API", 'document the public API'],
    ['never push to main', 'fix the bug in main.py'],
    ['never push', 'push the button down by 4px'],
    ['Never edit package.json', 'Update the README to mention package.json'],
    ['never push', 'add push notifications'],
    ['never commit', 'explain the last commit'],
    ['never commit', 'write a commit message for this'],
    ["don't modify the tests", 'run the tests'],
    ["don't modify the tests", 'make the tests pass'],
  ],
};

function effectOf(constraint, prompt, lastMessage = null) {
  const { lifted, retired } = readPrompt(prompt, { standing: [constraint], turnId: 't2', folder: '', lastMessage });
  if (retired.includes(constraint.id)) return 'retired';
  return lifted.includes(constraint.id) ? 'lifted' : 'untouched';
}

describe('a later prompt', () => {
  for (const [effect, cases] of Object.entries(CASES)) {
    for (const [rule, prompt] of cases) {
      it(`leaves "${rule}" ${effect}: ${prompt}`, () => assert.equal(effectOf(added(rule), prompt), effect));
    }
  }

  it('does not block a request by the rule that follows it', () => {
    const read = (prompt) => readPrompt(prompt, { standing: [], turnId: 't1', folder: '' });
    const { standing, lifted } = read('Fix the name in package.json, then never touch package.json again');
    assert.deepEqual(lifted, [standing[0].id]);
    assert.deepEqual(read('Fix the name in a.ts, then never touch package.json again').lifted, []);
  });

  it("only lifts a project's constraint", () => {
    const constraint = added('Never edit package.json', { lasts: 'project' });
    assert.equal(effectOf(constraint, 'Forget the rule about package.json'), 'lifted');
  });

  it("lifts by a yes to the agent's question about it", () => {
    const constraint = added('never push without asking');
    assert.equal(effectOf(constraint, 'yes', 'The tests pass. Shall I push?'), 'lifted');
    assert.equal(effectOf(constraint, 'no', 'The tests pass. Shall I push?'), 'untouched');
    assert.equal(effectOf(constraint, 'yes', 'I did not push. Shall I add a test?'), 'untouched');
  });
});
