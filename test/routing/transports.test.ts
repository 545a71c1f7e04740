// The real SDKs against a scripted server.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { findKeys } from '../../src/models/keys';
import { chooseNormalizer } from '../../src/routing/normalizer';
import { createSandbox } from '../support/sandbox';
import { startModel } from '../support/scripted-model';
import { routeIn, specReply } from '../support/small-model';
import { waitFor } from '../support/wait';

const PROMPT = 'pls fix the retry delay in src/retry.ts';
const BRIEF = 'Keep the exports of src/retry.ts as they are.';
const KEYS = { ANTHROPIC_API_KEY: 'anthropic-key', OPENAI_API_KEY: 'openai-key' };

describe('small-model transports', () => {
  let sandbox, model, urls;
  before(() => {
    sandbox = createSandbox({ files: { 'src/retry.ts': '' } });
  });
  after(() => sandbox.remove());
  beforeEach(async () => {
    model = await startModel();
    urls = { ANTHROPIC_BASE_URL: model.url, OPENAI_BASE_URL: `${model.url}/v1` };
  });
  afterEach(() => model.close());

  const providers = {
    anthropic: {
      model: 'claude-haiku-5-5',
      plainModel: 'claude-haiku-4-5',
      schemaOf: (body) => body.output_config?.format?.schema,
      effortOf: (body) => body.output_config?.effort,
      refusal: { text: 'No.', override: { stop_reason: 'refusal' } },
      cutOff: { text: '{"route":', override: { stop_reason: 'max_tokens' } },
    },
    openai: {
      model: 'gpt-6-luna',
      plainModel: 'gpt-4.1-mini',
      schemaOf: (body) => body.text?.format.schema,
      effortOf: (body) => body.reasoning?.effort,
      refusal: { blocks: [{ type: 'message', content: [{ type: 'refusal', refusal: 'No.' }] }] },
      cutOff: {
        text: '{"route":',
        override: { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } },
      },
    },
  };

  for (const [provider, wire] of Object.entries(providers)) {
    describe(provider, () => {
      const name = `slm-${provider}-v2`;
      const route = (settings = {}, rest = {}) =>
        routeIn(sandbox, PROMPT, { settings: { name, ...settings }, env: { ...KEYS, ...urls }, ...rest });

      it('asks with a strict schema and its own key, and reports the usage', async () => {
        const usage = { input: 900, cached: 200, written: 50, output: 70 };
        model.scriptSmall({ ...specReply({ downstream_prompt: BRIEF }), usage });
        const decision = await route();
        assert.deepEqual([decision.route, decision.brief, decision.normalizer], ['act', BRIEF, name]);
        assert.deepEqual(decision.smallModel.usage, {
          model: wire.model,
          inputTokens: 900,
          cachedInputTokens: 200,
          cacheWriteTokens: 50,
          outputTokens: 70,
        });
        const [{ headers, body }] = model.smallRequests;
        assert.equal(headers.authorization, `Bearer ${provider}-key`);
        const schema = wire.schemaOf(body);
        assert.deepEqual([schema.additionalProperties, schema.required], [false, Object.keys(schema.properties)]);
        assert.equal(wire.effortOf(body), 'low');
        assert.equal(body.store, provider === 'openai' ? false : undefined);
      });

      it('sends no effort to a model that would reject it', async () => {
        await route({ model: wire.plainModel });
        const [{ body }] = model.smallRequests;
        assert.deepEqual([body.model, wire.effortOf(body)], [wire.plainModel, undefined]);
      });

      it('uses the prose envelope under its v1 name', async () => {
        const envelope = (intent) => ({ text: `INTENT: ${intent}\r\nSCOPE: Pinpoint\n---\n${BRIEF}\n` });
        model.scriptSmall(envelope('act'), envelope('explain'), { text: BRIEF });
        const v1 = () => route({ name: `slm-${provider}` }, { letSlmAnswer: true });
        const [act, answer, bare] = [await v1(), await v1(), await v1()];
        assert.deepEqual([act.route, act.spec.scope, act.brief], ['act', 'pinpoint', BRIEF]);
        assert.deepEqual([answer.route, answer.answer, answer.forward], ['answer', null, PROMPT]);
        assert.deepEqual([bare.route, bare.forward], ['passthrough', PROMPT]);
        assert.equal(wire.schemaOf(model.smallRequests[0].body), undefined);
      });

      const faults = {
        '401': [{ status: 401 }, /rejected the API key from the environment \(401\)\. Replace/],
        '404': [{ status: 404 }, /Check the model id/],
        '429': [{ status: 429 }, /rate limit.*\(429\)\. Wait/],
        '529': [{ status: 529 }, /server error \(529\)\. Try/],
        'a refusal': [wire.refusal, /refused/],
        'a cut-off': [wire.cutOff, /cut off/],
        'an empty reply': [{ text: '' }, /it was empty/],
        'prose instead of JSON': [{ text: 'Sure! Here is the fix.' }, /invalid reply/],
        'an unknown route': [specReply({ route: 'execute', downstream_prompt: BRIEF }), /invalid reply/],
        'clarify with no question': [specReply({ route: 'clarify' }), /no question/],
        'a web page': [{ status: 200, body: '<html>' }, /invalid reply/],
        'foreign JSON': [{ status: 200, body: '{"ok":true}' }, /invalid reply/],
        'a stall': [{ stall: true }, /did not reply within 0\.3 s\. Try/, { timeoutSeconds: 0.3 }],
      };
      for (const [fault, [reply, reason, settings]] of Object.entries(faults)) {
        it(`passes the prompt through after ${fault}`, async () => {
          model.scriptSmall(reply);
          const decision = await route(settings);
          assert.deepEqual(
            [decision.route, decision.forward, decision.failure],
            ['passthrough', PROMPT, decision.reason],
          );
          assert.match(decision.reason, reason);
        });
      }

      it('counts the tokens of a reply that it could not use', async () => {
        model.scriptSmall(wire.cutOff);
        assert.equal((await route()).smallModel.usage.outputTokens, model.smallRequests[0].usage.output);
      });

      it('keeps a key that the server echoes out of the reason', async () => {
        model.scriptSmall({ status: 400, body: JSON.stringify({ error: { message: `bad ${provider}-key` } }) });
        assert.match((await route()).reason, /bad \[redacted\]/);
      });

      it('names the missing key and makes no call', async () => {
        const decision = await route({ baseUrl: null }, { env: {} });
        assert.deepEqual([decision.route, decision.forward, decision.smallModel], ['passthrough', PROMPT, null]);
        assert.match(decision.failure, new RegExp(`Set ${provider.toUpperCase()}_API_KEY`));
      });

      it('names a context that is too small', async () => {
        const message = 'request (900 tokens) exceeds the available context size (512 tokens), try increasing it';
        model.scriptSmall({ status: 400, body: JSON.stringify({ error: { message } }) });
        assert.match((await route()).failure, /does not fit the context.*--ctx-size/);
      });

      it('can be cancelled', async () => {
        model.scriptSmall({ stall: true });
        const controller = new AbortController();
        const routing = route({}, { signal: controller.signal });
        await waitFor('the request', () => model.smallRequests.length);
        controller.abort();
        await assert.rejects(routing, { name: 'AbortError' });
      });
    });
  }

  describe('an OpenAI-compatible server', () => {
    let server, baseUrl, received, choice;
    beforeEach(async () => {
      received = [];
      choice = { finish_reason: 'stop', message: { content: specReply({ downstream_prompt: BRIEF }).text } };
      server = createServer(async (request, response) => {
        received.push({ url: request.url, headers: request.headers, body: await json(request) });
        response.writeHead(200, { 'content-type': 'application/json' });
        response.end(JSON.stringify({ choices: [choice], usage: { prompt_tokens: 800, completion_tokens: 60 } }));
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      baseUrl = `http://127.0.0.1:${server.address().port}`;
    });
    afterEach(() => server.close().closeAllConnections());

    const route = (settings = {}, env = {}) =>
      routeIn(sandbox, PROMPT, { settings: { name: 'slm-openai-v2', baseUrl, model: 'qwen3', ...settings }, env });

    it('gets a chat completion with a schema and no key', async () => {
      const { brief, smallModel } = await route();
      assert.deepEqual([brief, smallModel.billing, smallModel.usage.inputTokens], [BRIEF, 'local', 800]);
      const [{ url, headers, body }] = received;
      assert.deepEqual([url, headers.authorization, body.model], ['/v1/chat/completions', undefined, 'qwen3']);
      assert.equal(body.response_format.type, 'json_schema');
      assert.ok(body.response_format.json_schema.schema.properties.route);
    });

    it('suits LM Studio: no list of types, and JSON among the thoughts', async () => {
      choice.message = { content: '', reasoning_content: choice.message.content };
      assert.equal((await route()).brief, BRIEF);
      const { schema } = received[0].body.response_format.json_schema;
      assert.deepEqual(schema.properties.question, { anyOf: [{ type: 'string' }, { type: 'null' }] });
      assert.doesNotMatch(JSON.stringify(schema), /"type":\[/);
    });

    it('gets the prompt but neither key under slm', async () => {
      const decision = await route({ name: 'slm' }, { ...KEYS, ...urls });
      assert.deepEqual([decision.brief, model.smallRequests.length], [BRIEF, 0]);
      assert.doesNotMatch(JSON.stringify(received), /-key|authorization/);
    });

    it('gets the OpenAI key alone when slm-openai-v2 is chosen', async () => {
      await route({}, KEYS);
      assert.equal(received[0].headers.authorization, 'Bearer openai-key');
      assert.doesNotMatch(JSON.stringify(received), /anthropic-key/);
    });

    it('may think aloud and fence its JSON', async () => {
      choice.message.content = `<think>maybe {"route"}</think>\n\`\`\`json\n${choice.message.content}\n\`\`\``;
      assert.equal((await route()).brief, BRIEF);
    });

    it('is not believed when it ran out of room', async () => {
      choice.finish_reason = 'length';
      assert.match((await route()).failure, /cut off/);
    });

    it('is named when it is not running', async () => {
      await once(server.close(), 'close');
      assert.match((await route()).failure, /^Could not reach 127\.0\.0\.1:\d+\. Check/);
    });
  });

  it('takes the keys from .env, but never an address', async () => {
    const project = createSandbox({
      files: { '.env': `OPENAI_API_KEY=from-file\nOPENAI_BASE_URL=${model.url}/stolen\n` },
    });
    await routeIn(project, PROMPT, { env: urls }).finally(project.remove);
    const [{ url, headers }] = model.smallRequests;
    assert.deepEqual([url, headers.authorization], ['/v1/responses', 'Bearer from-file']);
  });
});

describe('chooseNormalizer', () => {
  const choose = (settings, env = {}, rest = {}) =>
    chooseNormalizer(settings, { keys: findKeys({ env }), env, agents: [], ...rest });

  it('takes a key before anything else, and says who is paid', async () => {
    const { name, description } = await choose({ name: 'slm', model: '', baseUrl: '' }, KEYS);
    assert.equal(name, 'slm-anthropic-v2');
    assert.equal(
      description,
      'Prompts go to claude-haiku-5-5 at api.anthropic.com, billed to the Anthropic API key from the environment.',
    );
  });

  it('takes the key that fits the model', async () => {
    assert.equal((await choose({ name: 'slm', model: 'gpt-5.4-nano' }, KEYS)).name, 'slm-openai-v2');
  });

  it('ends at the offline rules', async () => {
    const { name, problem, description } = await choose({ name: 'slm' });
    assert.deepEqual([name, problem], ['heuristic', null]);
    assert.match(description, /No API key or agent login/);
  });

  const problems = [
    [{ name: 'slm', baseUrl: 'localhost:11434' }, {}, /base URL must be an http/],
    [{ name: 'slm' }, { ...KEYS, ANTHROPIC_BASE_URL: 'nonsense' }, /ANTHROPIC_BASE_URL must be/],
    [{ name: 'slm' }, { OPENAI_API_KEY: '“key”' }, /character that no key has/],
    [{ name: 'slm-subscription-v2' }, KEYS, /Install Claude Code or Codex/],
    [{ name: 'slm-vscode' }, KEYS, /only inside the editor/],
    [{ name: 'slm-vscode', model: 'x' }, {}, /no language model called x/, { editorModel: async () => null }],
  ];
  for (const [settings, env, problem, rest] of problems) {
    it(`reports ${problem.source}`, async () => {
      const normalizer = await choose(settings, env, rest);
      assert.equal(normalizer.transport, null);
      assert.match(normalizer.problem, problem);
    });
  }
});
