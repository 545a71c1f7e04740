import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { earlierReplies } from '../../../src/turn/life/outcome';
import { ALLOWED, OFFLINE, prptJson } from '../../support/prpt';
import { withHooks } from './by-hand';
import { AGENTS, cleanUp } from './set-up';

const FILES = {
  'package.json': JSON.stringify({ scripts: { test: 'node test.js' } }),
  'test.js': `require('fs').appendFileSync('node_modules/runs', 'x');
    require('assert').equal(require('./sum.js')(2, 3), 5, 'sum of 2 and 3 is wrong');`,
  '.gitignore': 'node_modules\n',
  'node_modules/runs': '',
  'sum.js': 'module.exports = () => 0;',
};
const fix = (sign) => ({ shell: `echo "module.exports = (a, b) => a ${sign} b;" > sum.js` });
const RUN_TESTS = { shell: 'node test.js' };
const CLAIM = { text: 'All tests pass.' };

for (const agent of AGENTS) {
  describe(`checks in ${agent}`, () => {
    afterEach(cleanUp);

    async function project({ installed }) {
      const parts = await withHooks(agent, { rule: null, installed });
      const { box } = parts;
      box.write(FILES);
      const turn = (...args) => prptJson(box, [...OFFLINE, ...ALLOWED[agent], '--pass-through', ...args]);
      return { ...parts, turn, testRuns: () => readFileSync(join(box.project, 'node_modules/runs'), 'utf8').length };
    }
    const results = ({ checks }) => [checks.state, ...checks.runs.map(({ by, status }) => `${by} ${status}`)];

    it('gives a verdict from the steps, and runs only the checks that can add something', async () => {
      const { box, model, turn, testRuns } = await project({ installed: false });
      model.script(fix('-'), RUN_TESTS, CLAIM);
      const claimed = await turn('Fix the sum');
      assert.deepEqual([results(claimed), claimed.exitCode], [['failed', 'agent failed'], 0]);
      assert.match(claimed.stderr, /checks failed: node test\.js/);

      assert.deepEqual((await prptJson(box, ['checks', '--add', 'node test.js'])).checks, ['node test.js']);
      model.script(fix('*'), CLAIM);
      const requests = model.requests.length;
      const still = await turn('Try a product');
      assert.deepEqual(
        [still.checks.runs[0].failedBefore, still.exitCode, model.requests.length],
        [true, 1, requests + 2],
      );
      assert.match(still.stderr, /as before this turn/);

      model.script(fix('+'), RUN_TESTS, CLAIM);
      assert.deepEqual([results(await turn('Add them')), testRuns()], [['passed', 'agent passed'], 3]);
      model.script({ shell: 'echo Sums. > README.md' });
      assert.deepEqual([results(await turn('Document it')), testRuns()], [['none'], 3]);
    });

    it('sends an agent that was started by hand back once, keeps both replies, and tells the user of a failure', async () => {
      const { model, prpt, start, ended } = await project({ installed: true });
      await prpt('checks', '--add', 'node test.js');
      const thread = await start('protocol');
      model.script(fix('-'), RUN_TESTS, CLAIM, fix('+'), { text: 'Really fixed.' });
      await thread.say('Fix the sum');
      assert.match(model.requests[3].raw, /The tests fail after your change.*sum of 2 and 3 is wrong/s);
      const [first] = await ended(1);
      assert.deepEqual(
        [results(first), earlierReplies(first), first.lastMessage],
        [['passed', 'promptpilot passed'], ['All tests pass.'], 'Really fixed.'],
      );
      assert.doesNotMatch(thread.shown(), /checks failed/);

      model.script(fix('*'), CLAIM, CLAIM);
      await thread.say('Try a product');
      assert.deepEqual([results((await ended(2))[1]), model.requests.length], [['failed', 'promptpilot failed'], 8]);
      assert.match(thread.shown(), /PromptPilot: checks failed: node test\.js/);
      assert.doesNotMatch(model.requests.at(-1).raw, /checks failed/);
    });
  });
}
