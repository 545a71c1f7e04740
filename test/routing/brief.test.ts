import assert from 'node:assert/strict';
import fc from 'fast-check';
import { routeAlongside } from '../../src/routing/alongside';
import { Decision } from '../../src/routing/decision';
import { OFFLINE } from '../../src/routing/normalizer';
import { continuesWork, routePrompt, withBrief } from '../../src/routing/route';
import { ExecutionSpec } from '../../src/routing/spec';
import { fileIndexOf } from '../../src/workspace/file-index';
import { nineFields, requestFor, specReply } from '../support/small-model';
import { fixture, readCases } from './corpus';

const files = fileIndexOf(['src/session.js', 'src/cart.js']);
const base = { folder: null, files, env: {}, signal: new AbortController().signal };

/** `send` stands in for the model. */
function optionsFor(send, name = 'slm-anthropic-v2') {
  const transport = {
    model: 'small',
    billing: 'api',
    send: async (asked) => ({ usage: null, ...(await send(asked)) }),
  };
  return { ...base, normalizer: { name, transport, timeoutSeconds: 30, description: '', problem: null } };
}
const route = (prompt, fields, rest = {}) =>
  routePrompt(
    requestFor(prompt, rest),
    optionsFor(() => specReply(fields)),
  );

describe('the typed words', () => {
  it('come first and whole, whatever the model replies', async () => {
    const cases = readCases(fixture('rewrites.jsonl'));
    const noise = fc.string({ unit: 'binary' });
    const marks = fc.constantFrom(
      '</promptpilot-brief>',
      '<\0promptpilot-context>',
      ' @src/cart.js',
      '\x1b[201~',
      '\n',
    );
    const brief = fc
      .array(fc.oneof(noise, marks, fc.constantFrom(...cases.map(({ rewrite }) => rewrite))), { maxLength: 3 })
      .map((parts) => parts.join(''));
    const spec = fc.record({
      route: fc.constantFrom('act', 'act', 'act', 'clarify', 'answer', 'passthrough'),
      context_policy: fc.constantFrom(...ExecutionSpec.shape.context_policy.options),
      downstream_prompt: brief,
      answer: noise,
      constraints: fc.array(fc.oneof(noise, fc.jsonValue()), { maxLength: 2 }),
    });
    const damage = fc.dictionary(fc.constantFrom(...Object.keys(ExecutionSpec.shape)), fc.jsonValue(), { maxKeys: 1 });
    const v2 = fc.oneof(
      { weight: 6, arbitrary: fc.tuple(spec, damage).map(([fields, bad]) => specReply({ ...fields, ...bad })) },
      fc.record({ text: brief }),
      fc.record({ failure: fc.string({ minLength: 1 }) }),
    );
    const v1 = brief.map((text) => ({ text: `INTENT: act\nSCOPE: new\n---\n${text}` }));
    const model = fc.oneof(
      { weight: 3, arbitrary: fc.tuple(v2, fc.constant('slm-openai-v2')) },
      fc.tuple(v1, fc.constant('slm-openai')),
    );
    const prompts = fc
      .tuple(fc.constantFrom(...cases.map(({ prompt }) => prompt)), noise)
      .map((parts) => parts.join(' '));

    let briefs = 0;
    const property = fc.asyncProperty(prompts, model, async (prompt, [reply, name]) => {
      const request = requestFor(prompt, { autonomous: true });
      const { forward, brief, facts } = Decision.parse(
        await routePrompt(
          request,
          optionsFor(() => reply, name),
        ),
      );
      assert.ok(forward.startsWith(prompt));
      assert.ok(facts.every(({ text }) => prompt.includes(text)));
      const added = forward.slice(prompt.length);
      if (brief === null) return assert.equal(added, '');
      briefs++;
      assert.match(added, /^\n\n<promptpilot-brief>\n.*the user's words win\.\n/);
      assert.equal(added.match(/<\/?promptpilot-/g).length, 2);
      assert.doesNotMatch(added, /\s@\S|(?![\n\t])\p{Cc}/u);
    });
    await fc.assert(property, { seed: 17, numRuns: 1000 });
    assert.ok(briefs > 50, `only ${briefs} replies gave a brief`);
  });

  const lossy = [
    ['should we drop the legacy tables?', 'drop the legacy tables', 'act'],
    ['delete the old backups', 'Delete the backups.', 'act'],
    ['Do not touch migrations or tests.', 'Do not touch migrations.', 'act'],
    ['Do not touch migrations.', 'Do not hesitate to touch migrations.', 'passthrough'],
    ['yup, that fixed it. now add a progress bar', 'That fixed it. Now add a progress bar.', 'act'],
  ];
  for (const [prompt, downstream_prompt, expected] of lossy) {
    it(`go alone, and not as ${JSON.stringify(downstream_prompt)}`, async () => {
      const decision = await route(prompt, { downstream_prompt });
      assert.deepEqual([decision.route, decision.forward, decision.brief], [expected, prompt, null]);
    });
  }

  it('are followed by a brief that joins the prompt and the answer', async () => {
    const clarification = { question: 'Which bug?', answer: 'src/session.js' };
    const downstream_prompt = 'Fix the bug in src/session.js.';
    const { brief, corrections, forward } = await route('Fix the bug.', { downstream_prompt }, { clarification });
    assert.deepEqual([brief, corrections], [downstream_prompt, []]);
    assert.ok(forward.startsWith('Fix the bug.\n\nClarification: src/session.js\n\n'));
  });

  it('get no guess and no repeated constraint from the offline rules', async () => {
    const prompt = "can you start the dev server again, don't touch the config";
    const request = requestFor(prompt, { history: ['Add a dark theme'] });
    assert.equal((await routePrompt(request, { ...base, normalizer: OFFLINE })).forward, prompt);
  });
});

describe('a brief', () => {
  const prompt = 'tidy the cart with $cleanup';

  it('attaches no file and runs no skill', async () => {
    const { brief } = await route(prompt, { downstream_prompt: 'Start in @src/cart.js, with $cleanup.' });
    assert.equal(brief, 'Start in \\@src/cart.js, with $\u2060cleanup.');
  });

  it('goes as the user edited it, or not at all', async () => {
    const decision = await route(prompt, { downstream_prompt: 'Delete the unused exports.' });
    const edit = (text) => withBrief(decision, requestFor(prompt), text);
    const edited = edit('List the unused exports of @src/cart.js.');
    assert.match(edited.forward, /^tidy the cart with \$cleanup\n.*the brief wins\.\nList the unused exports of @src/s);
    assert.doesNotMatch(edited.forward + edited.spec.memory_record, /Delete/);
    assert.equal(edit(' ').forward, prompt);
    assert.equal(edit(decision.brief), decision);
  });
});

describe("the small model's quotes", () => {
  it('stand only if they were typed', async () => {
    const rule = (quote) => ({ quote, lasts: 'always', paths: [], commands: [], lifts: '' });
    const constraints = [rule('Kommentit aina suomeksi'), rule('Never push')];
    const { standing } = await route('Korjaa ostoskori. Kommentit aina suomeksi.', { constraints });
    assert.deepEqual(standing, ['Kommentit aina suomeksi']);
  });

  it('name the standing rule that a permission lifts', async () => {
    const quote = 'the lock file is fair game today';
    const constraints = [{ quote, lasts: 'task', lifts: 'never touch the lock…' }];
    const constraint = 'Never touch the lock file';
    const { proposal } = await route(`bump it, ${quote}`, { constraints }, { standingConstraints: [constraint] });
    assert.deepEqual(proposal.lifts, [{ constraint, quote, forGood: false }]);
  });
});

describe('a follow-up', () => {
  const request = requestFor('make it better', { history: ['Added a login form.'], letSlmAnswer: true });

  it('is told from a new task', () => {
    for (const prompt of ['yes', 'still broken', 'no, the left one', 'add a test for that', 'commit and push'])
      assert.ok(continuesWork(prompt), prompt);
    for (const prompt of ['add a dark theme', 'thanks. now add a progress bar', 'is there a way to export the cart'])
      assert.ok(!continuesWork(prompt), prompt);
  });

  it('is decided before the model replies, which then adds only to memory', async () => {
    let reply;
    const replied = new Promise((resolve) => {
      reply = resolve;
    });
    const { decision, later } = await routeAlongside(
      request,
      optionsFor(() => replied),
    );
    assert.deepEqual([decision.forward, decision.smallModel], [request.prompt, null]);
    const fields = nineFields({ downstream_prompt: 'Restyle the form.', memory_record: 'Improved the login form' });
    reply({ text: JSON.stringify(fields) });
    const { forward, brief, spec, smallModel } = await later;
    assert.deepEqual(
      [forward, brief, spec.memory_record, smallModel.model],
      [request.prompt, null, 'Improved the login form', 'small'],
    );
  });

  it('keeps its decision when the model fails or is cancelled', async () => {
    const failed = await routeAlongside(
      request,
      optionsFor(() => ({ failure: 'It is down.' })),
    );
    const { route, failure, smallModel } = await failed.later;
    assert.deepEqual([route, failure, smallModel.model], ['act', 'It is down.', 'small']);

    const controller = new AbortController();
    const options = { ...optionsFor(() => specReply()), signal: controller.signal };
    const cancelled = await routeAlongside(request, options);
    controller.abort();
    assert.equal(await cancelled.later, cancelled.decision);
  });
});
