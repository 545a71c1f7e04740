import assert from 'node:assert/strict';
import fc from 'fast-check';
import { jsonSchemaOf } from '../../src/models/transport';
import { Decision } from '../../src/routing/decision';
import { ENVELOPE_FORMAT, SPEC_FORMAT } from '../../src/routing/model/formats';
import { maskSecrets } from '../../src/routing/model/mask';
import { MAX_PROMPT_BYTES, MAX_ROUTED_BYTES } from '../../src/routing/route';
import { ExecutionSpec } from '../../src/routing/spec';
import { tokensBeyondPrompt } from '../bench/request-size';
import { createSandbox } from '../support/sandbox';
import { startModel } from '../support/scripted-model';
import { nineFields, routeIn, specReply } from '../support/small-model';

describe('routePrompt', () => {
  let sandbox, model;
  before(() => {
    const files = {
      '.gitignore': '.env\nprivate/\n',
      'go.mod': '',
      'src/retry.go': '',
      'src/cart.go': '',
      'docs/use.md': '',
    };
    sandbox = createSandbox({ files });
    sandbox.write({ 'src/cart.go': 'CART_BODY', '.env': 'DB=DOTENV_BODY', 'private/retry-plan.md': 'PLAN_BODY' });
  });
  after(() => sandbox.remove());
  beforeEach(async () => {
    model = await startModel();
  });
  afterEach(() => model.close());

  async function route(prompt, fields, request = {}) {
    if (fields) model.scriptSmall(specReply(fields));
    const env = { ANTHROPIC_API_KEY: 'made-up', ANTHROPIC_BASE_URL: model.url };
    return Decision.parse(await routeIn(sandbox, prompt, { env, ...request }));
  }

  it('keeps an invented file out of memory, so that no later brief may name it', async () => {
    const invented = {
      downstream_prompt: 'It is in src/backoff.go.',
      memory_record: 'Fix the delay in src/backoff.go',
    };
    const { memory_record: record } = (await route('fix the retry delay', invented)).spec;
    assert.equal(record, 'fix the retry delay');
    const next = await route('now double the delay', invented, { history: [record] });
    assert.deepEqual([next.forward, next.corrections.length], ['now double the delay', 1]);
    const real = await route('fix the retry delay', { memory_record: 'Fix the delay in src/retry.go' });
    assert.equal(real.spec.memory_record, 'Fix the delay in src/retry.go');
  });

  it('takes no file from its own question, and offers only real ones', async () => {
    const question = 'Is it in src/backoff.go?';
    const options = ['In src/backoff.go', 'In src/retry.go', 'Everywhere'];
    assert.deepEqual((await route('fix it', { route: 'clarify', question, options })).options, options.slice(1));
    const clarification = { question, answer: 'wherever the delay is set' };
    assert.equal((await route('fix it', { downstream_prompt: 'See src/backoff.go.' }, { clarification })).brief, null);
  });

  it('reads choices in any case', async () => {
    const { failure, spec } = await route('fix the retry delay', { route: 'Act', risk: 'Low', scope: ' BROAD' });
    assert.deepEqual([failure, spec.route, spec.risk, spec.scope], [null, 'act', 'low', 'broad']);
  });

  describe('without a model call', () => {
    for (const prompt of [
      '/review the cart',
      '!git status',
      'yes',
      'Continue.',
      `Fix this:\n${'漢'.repeat(MAX_ROUTED_BYTES / 3)}`,
      'x '.repeat(2 ** 20),
    ]) {
      it(`passes ${JSON.stringify(prompt.slice(0, 16))} through`, async () => {
        const decision = await route(prompt, null, { history: ['Planned the retry fix.'] });
        assert.deepEqual(
          [decision.route, decision.forward === prompt, model.smallRequests.length],
          ['passthrough', true, 0],
        );
      });
    }

    it('refuses an empty prompt and one past the limit', async () => {
      await assert.rejects(route(' \n'), /prompt is empty/);
      await assert.rejects(route('x'.repeat(MAX_PROMPT_BYTES + 1)), /limit of 4 MB/);
    });
  });

  describe('clarify', () => {
    const asks = { route: 'clarify', downstream_prompt: 'What is wrong with auth?' };
    const clarification = { question: 'What is wrong with auth?', answer: 'login loops forever' };
    const both = 'Fix auth.\n\nClarification: login loops forever';

    it('finds the question of a nine-field reply, and forwards nothing', async () => {
      const { question, options, forward, reason } = await route('Fix auth.', asks);
      assert.deepEqual([question, options, forward], ['What is wrong with auth?', [], null]);
      assert.ok(reason);
    });

    it('offers the options', async () => {
      const { question, options } = await route('Fix auth.', {
        route: 'clarify',
        question: 'Which?',
        options: ['Login', ' ', 'Login', 'Logout'],
      });
      assert.deepEqual([question, options], ['Which?', ['Login', 'Logout']]);
    });

    it('acts on the original request when autonomous', async () => {
      const decision = await route('Fix auth.', asks, { autonomous: true });
      assert.deepEqual([decision.route, decision.forward, decision.question], ['act', 'Fix auth.', null]);
      assert.equal(decision.spec.downstream_prompt, 'Fix auth.');
    });

    it('routes prompt and answer together, and never asks twice', async () => {
      const decision = await route('Fix auth.', asks, { clarification });
      assert.deepEqual([decision.route, decision.forward, decision.question], ['act', both, null]);
      assert.ok(model.smallRequests[0].userText.includes(both));
    });

    it('keeps prompt and answer whatever the model does', async () => {
      const replies = [
        { downstream_prompt: 'Fix auth.' },
        { downstream_prompt: 'login loops forever' },
        { route: 'passthrough' },
        { route: 'answer' },
        { route: '?' },
      ];
      for (const fields of replies) {
        assert.match(
          (await route('Fix auth.', fields, { clarification })).forward,
          /^(?=.*Fix auth)(?=.*login loops forever)/s,
        );
      }
    });

    it('keeps both offline too', async () => {
      const { forward } = await route('Fix auth.', null, { clarification, settings: { name: 'heuristic' } });
      assert.ok(forward.startsWith(both), forward);
    });

    it('keeps an answer that repeats a word of the prompt', async () => {
      const request = { clarification: { question: 'Which?', answer: 'login' }, settings: { name: 'heuristic' } };
      assert.match((await route('Fix the login or the signup test.', null, request)).forward, /Clarification: login$/);
    });

    it('says what a bare answer was an answer to', async () => {
      const { forward } = await route(
        'Fix auth.',
        { route: 'passthrough' },
        { clarification: { question: 'Is it the login?', answer: 'yes' } },
      );
      assert.equal(forward, 'Fix auth.\n\nClarification (asked "Is it the login?"): yes');
    });
  });

  it('answers only when allowed to and given an answer', async () => {
    const prompt = 'What is a mutex?';
    const outcome = async (fields, letSlmAnswer) => {
      const { answer, forward } = await route(prompt, { route: 'answer', ...fields }, { letSlmAnswer });
      return [answer, forward];
    };
    assert.deepEqual(await outcome({ answer: 'A lock.' }, true), ['A lock.', null]);
    assert.deepEqual(await outcome({ answer: 'A lock.' }, false), [null, prompt]);
    assert.deepEqual(await outcome({ answer: ' ', downstream_prompt: 'Explain mutexes.' }, true), [null, prompt]);
  });

  it('forwards exactly the prompt on passthrough', async () => {
    const prompt = '  Rotate the "prod" keys\r\n\t$(date) 漢 ';
    const fields = {
      route: 'passthrough',
      downstream_prompt: 'Other',
      context_policy: 'full',
      target_files: ['src/retry.go'],
    };
    assert.equal((await route(prompt, fields)).forward, prompt);
  });

  it('passes the prompt through after a fault of our own', async () => {
    const { forward, failure } = await route('Fix the retry delay', null, { history: null });
    assert.equal(forward, 'Fix the retry delay');
    assert.match(failure, /could not route this prompt/);
  });

  describe('the files in a brief', () => {
    const task = 'Fix the retry delay.';
    const targets = 'Files that may be relevant: src/retry.go';
    const briefs = {
      none: null,
      targeted: targets,
      changed: `${targets}\nFiles with uncommitted changes: src/cart.go`,
      diff: `${targets}\nUncommitted changes (see \`git diff HEAD\`): src/cart.go`,
      tree: `${targets}\nTop-level folders: docs/, src/`,
      full: `${targets}\nFiles with uncommitted changes: src/cart.go\nTop-level folders: docs/, src/`,
    };
    for (const [context_policy, brief] of Object.entries(briefs)) {
      it(`follows the policy ${context_policy}, without targets that do not exist`, async () => {
        const target_files = ['./src/retry.go', 'retry.go', 'src/ghost.go', '../outside.go', '.env'];
        const decision = await route(task, { downstream_prompt: task, context_policy, target_files });
        assert.deepEqual([decision.brief, decision.spec.target_files], [brief, ['src/retry.go']]);
      });
    }

    it('keeps a missing target that the task creates', async () => {
      const prompt = 'Create src/limit.go with a rate limiter.';
      const { spec } = await route(prompt, {
        downstream_prompt: prompt,
        target_files: ['src/limit.go', 'src/ghost.go'],
      });
      assert.deepEqual(spec.target_files, ['src/limit.go']);
    });
  });

  describe('what the small model gets', () => {
    it('is the same instructions, then names from the repository and the memory', async () => {
      const memory = {
        history: ['Older turn.', 'Newer turn.'],
        lastMessage: `${'Blah. '.repeat(900)}Shall I go on?`,
        standingConstraints: ['Keep the API.'],
      };
      await route('Fix the retry delay', {}, { ...memory, activeFile: 'docs/use.md' });
      await route('Something else', {}, { letSlmAnswer: true });
      const [first, second] = model.smallRequests;
      assert.equal(first.body.system, second.body.system);
      const facts = [
        'Languages: .go',
        'Tests: go test',
        'Open file: docs/use.md',
        'Uncommitted: src/cart.go',
        'paths: src/retry.go',
      ];
      for (const fact of [...facts, 'Keep the API.', 'Newer turn. | Older turn.', 'Shall I go on?']) {
        assert.ok(first.userText.includes(fact), fact);
      }
    });

    it('holds no contents and no ignored file', async () => {
      const attachments = [{ path: '.env', text: 'DB=DOTENV_BODY' }];
      await route('Fix the retry plan in the cart', {}, { activeFile: 'private/retry-plan.md', attachments });
      assert.doesNotMatch(model.smallRequests[0].raw, /_BODY|private\/|\.env/);
    });

    it('holds no secret, while the agent gets the real one', async () => {
      const prompt = 'make deploy --token=abc$&123xyz work, abc$&123xyz is valid';
      const secrets = {
        history: ['Set DB_PASSWORD=history-secret', 'Tried abc$&123xyz'],
        lastMessage: 'I used postgres://app:message-secret@db/x',
        standingConstraints: ['Always pass --token=rule-secret'],
      };
      const fields = { downstream_prompt: 'The deploy should accept [SECRET_1].', memory_record: '' };
      const { forward, brief, spec } = await route(prompt, fields, secrets);
      assert.doesNotMatch(model.smallRequests[0].raw + JSON.stringify(spec), /123xyz|-secret/);
      assert.ok(forward.startsWith(prompt));
      assert.equal(brief, 'The deploy should accept (as typed above).');
    });

    it('does not leave a placeholder in an option, which would become the answer', async () => {
      const fields = { route: 'clarify', question: 'Use it for what?', options: ['Store [SECRET_1]'] };
      assert.deepEqual((await route('password=swordfish', fields)).options, ['Store swordfish']);
    });

    it('drops a brief that makes up a secret', async () => {
      const prompt = 'Log in with password=swordfish';
      const decision = await route(prompt, { downstream_prompt: 'Sign in with [SECRET_2].' });
      assert.deepEqual([decision.route, decision.forward], ['passthrough', prompt]);
    });
  });
});

describe('for any text', () => {
  const options = { seed: 20261225, numRuns: 200 };

  it('the instructions name every field of the schema', () => {
    const names = JSON.stringify(jsonSchemaOf(SPEC_FORMAT.schema)).match(/(?<="required":)\[.*?\]/g);
    const fields = names.flatMap((list) => JSON.parse(list));
    assert.ok(fields.includes('route') && fields.includes('quote'));
    for (const field of fields) assert.match(SPEC_FORMAT.system, new RegExp(`\\b${field}[:,]`));
  });

  it('masking can be undone', () => {
    const part = fc.constantFrom(
      'token=',
      'password: "',
      '"',
      ' ',
      '\n',
      'SECRET_1',
      '[SECRET_1]',
      'abc12345',
      '$&',
      '1]',
      `ghp_${'a'.repeat(20)}`,
    );
    const undone = (parts) => {
      const mask = maskSecrets(parts.join(''));
      assert.equal(mask.reveal(mask.prompt), parts.join(''));
    };
    fc.assert(fc.property(fc.array(part, { maxLength: 12 }), undone), { ...options, numRuns: 3000 });
  });

  it('a reply is read as a whole spec or not at all', () => {
    const damaged = fc.dictionary(fc.constantFrom(...Object.keys(ExecutionSpec.shape)), fc.jsonValue(), { maxKeys: 2 });
    const reply = fc.oneof(
      fc.string(),
      damaged.map((fields) => JSON.stringify(nineFields(fields))),
    );
    const isSound = (text) =>
      [SPEC_FORMAT, ENVELOPE_FORMAT].every(({ read }) => ExecutionSpec.nullable().safeParse(read(text)).success);
    fc.assert(fc.property(reply, isSound), options);
  });

  it('our part of a request is at most 1,500 tokens', () => {
    const text = fc
      .constantFrom('grapheme', 'binary', 'grapheme-ascii')
      .chain((unit) => fc.string({ unit, minLength: 1, maxLength: 80 }));
    const examples = [[' qz'], ['购物车的重试延迟。'], ['𒀱'], ['an ordinary sentence ']];
    fc.assert(
      fc.property(text, (sample) => tokensBeyondPrompt(sample) <= 1500),
      { ...options, numRuns: 40, examples },
    );
  });
});
