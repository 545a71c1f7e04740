import assert from 'node:assert/strict';
import fc from 'fast-check';
import { OFFLINE } from '../../../src/routing/normalizer';
import { isBareReply } from '../../../src/routing/offline/instant';
import { routeOffline } from '../../../src/routing/offline/router';
import { routePrompt } from '../../../src/routing/route';
import { ExecutionSpec } from '../../../src/routing/spec';
import { isSlashCommand } from '../../../src/text/slash-command';
import { fileIndexOf } from '../../../src/workspace/file-index';
import { requestFor } from '../../support/small-model';
import { fixture, readCases, scoreRoutes } from '../corpus';

const files = fileIndexOf([
  'README.md',
  'migrations/0042.sql',
  'src/auth/session.ts',
  'src/cart/CartRow.tsx',
  'src/retry.ts',
]);
const route = (prompt, rest = {}) => routeOffline(requestFor(prompt, rest), files);

describe('the offline router', () => {
  const scoreOf = (name) =>
    scoreRoutes(readCases(fixture(name)), (request) => {
      const spec = routeOffline(request, null);
      return { route: spec.route, forward: spec.route === 'clarify' ? null : spec.downstream_prompt };
    });
  const listOf = (cases) => cases.map(({ prompt }) => prompt).join('\n');

  for (const [name, leastRight] of Object.entries({ 'routes.jsonl': 0.85, 'more-routes.jsonl': 0.69 })) {
    describe(`on ${name}`, () => {
      const cases = readCases(fixture(name));
      let score;
      before(async () => {
        score = await scoreOf(name);
      });

      it('picks enough right routes, and keeps every fact', () => {
        assert.ok(score.wrong.length <= cases.length * (1 - leastRight), listOf(score.wrong));
        assert.equal(score.factsKept, score.facts);
        assert.ok(score.medianSize <= 2);
      });

      it('asks no needless question', () => assert.equal(listOf(score.needless), ''));

      it('leaves at most one task in twelve without its brief', () => {
        const tasks = cases.filter(({ route }) => route === 'act');
        assert.ok(score.briefsLost.length <= tasks.length / 12, listOf(score.briefsLost));
      });

      it('gets at least a quarter of the vague prompts right', () => {
        const vague = cases.filter(({ route }) => route === 'clarify');
        assert.ok(score.unasked.length <= vague.length * 0.75, listOf(score.unasked));
      });

      it('sends a prompt whose route it misses as typed, with at most the paths of real files', async () => {
        const options = { normalizer: OFFLINE, folder: null, files, env: {}, signal: new AbortController().signal };
        for (const { prompt, history = [] } of score.wrong) {
          const { forward, brief } = await routePrompt(requestFor(prompt, { history, letSlmAnswer: true }), options);
          assert.ok(brief ? forward.startsWith(prompt) : forward === prompt, prompt);
          const paths = brief?.replace('Files that may be relevant: ', '').split(', ') ?? [];
          assert.ok(
            paths.every((path) => files.has(path)),
            brief,
          );
        }
      });
    });
  }

  it('asks about a bare area, offering the files that match', () => {
    const spec = route('Fix auth.');
    assert.equal(spec.route, 'clarify');
    assert.match(spec.question, /What goes wrong with the auth\?/);
    assert.equal(spec.options[0], 'Start in src/auth/session.ts');
  });

  it('does not ask about a first prompt that the agent can look into', () => {
    const prompts = ['ship it', 'review the changes', 'update the Go version', 'commit it', 'fix the tests', 'hello'];
    for (const prompt of prompts) assert.notEqual(route(prompt).route, 'clarify', prompt);
  });

  it('takes any real file for a target', () => {
    const spec = routeOffline(requestFor('tidy go.sum and prod.tfvars'), fileIndexOf(['go.sum', 'infra/prod.tfvars']));
    assert.deepEqual(spec.target_files, ['go.sum', 'infra/prod.tfvars']);
  });

  it('passes a risky task through untouched', () => {
    const prompt = 'Fix this production migration. Do not change the public schema contract.';
    const spec = route(prompt);
    assert.deepEqual([spec.route, spec.risk, spec.downstream_prompt], ['passthrough', 'high', prompt]);
  });

  it('names the full path of a file, but not a missing or forbidden one', () => {
    const spec = route("round prices in CartRow.tsx and gone.ts, don't touch 0042.sql");
    assert.deepEqual(spec.target_files, ['src/cart/CartRow.tsx']);
  });

  it('leaves a reference to the agent, and asks when there is no earlier turn', () => {
    const spec = route('add a test for that', { history: ['Fixed the retry delay. Files: src/retry.ts'] });
    assert.deepEqual([spec.route, spec.needs_history, spec.target_files], ['act', true, []]);
    assert.equal(route('add a test for that').route, 'clarify');
  });

  describe('in mid-session', () => {
    const history = ['Added a login form. Files: src/auth/session.ts'];
    const unasked = [
      'this feels pretty good now',
      'make it better',
      'fix the error',
      'fix login',
      'update docs',
      'check everything',
      'add tests',
      'why?',
    ];
    for (const prompt of unasked) {
      it(`does not ask about ${JSON.stringify(prompt)}`, () =>
        assert.notEqual(route(prompt, { history }).route, 'clarify'));
    }

    it('asks about a new subject with no target', () => {
      for (const prompt of ['Fix billing.', 'make everything nicer'])
        assert.equal(route(prompt, { history }).route, 'clarify', prompt);
    });
  });

  it('takes "this file" to be the open one', () => {
    assert.deepEqual(route('simplify this file', { activeFile: 'src/retry.ts' }).target_files, ['src/retry.ts']);
  });

  it('does not ask after an answer or beside an attachment', () => {
    const clarification = { question: 'What goes wrong?', answer: 'tokens expire early' };
    assert.equal(route('Fix auth.', { clarification }).route, 'act');
    assert.equal(route('fix this', { attachments: [{ path: 'src/retry.ts', text: 'x' }] }).route, 'act');
  });

  it('records a turn in one short line', () => {
    assert.equal(route('hey can you please add a footer, thanks!').memory_record, 'Add a footer');
    assert.equal(route('fix this\nKeyError: \'id\'\n  File "a.py", line 3').memory_record, "Fix this — KeyError: 'id'");
    assert.equal(route(`add ${'😀 '.repeat(500)}`).memory_record, `Add ${'😀 '.repeat(45)}…`);
  });

  it('knows bare replies and slash commands', () => {
    for (const reply of ['Yes.', 'ok, go ahead', 'do option 2', 'sí, adelante', '继续'])
      assert.ok(isBareReply(reply), reply);
    for (const task of ['yes and add tests', 'continue the migration', 'no tabs']) assert.ok(!isBareReply(task), task);
    assert.deepEqual(['/review', '/a:b c', '/etc/hosts is wrong', 'a /b'].map(isSlashCommand), [
      true,
      true,
      false,
      false,
    ]);
  });

  it('gives a valid spec that starts with the prompt, for any text', () => {
    const prompts = readCases(fixture('routes.jsonl')).map(({ prompt }) => prompt);
    const piece = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom(...prompts, '\r\n', '```', '"', '(', ', '));
    const property = fc.property(fc.array(piece, { maxLength: 4 }), (pieces) => {
      const prompt = pieces.join('');
      const spec = ExecutionSpec.parse(route(prompt));
      assert.ok(spec.downstream_prompt.startsWith(prompt));
      assert.ok(spec.constraints.every((constraint) => prompt.includes(constraint)));
      assert.doesNotMatch(spec.memory_record, /\n/);
      assert.equal(spec.question !== null && spec.options.length >= 2, spec.route === 'clarify');
    });
    fc.assert(property, { seed: 3, numRuns: 500 });
  });
});
