// The real claude and codex standing in for the small model.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loginOf } from '../../../src/agents/ask-login';
import { findAgents } from '../../../src/agents/installed';
import { findKeys } from '../../../src/models/keys';
import { chooseNormalizer } from '../../../src/routing/normalizer';
import { AGENT_RELEASES, createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { nineFields, routeIn, specReply } from '../../support/small-model';
import { waitFor } from '../../support/wait';

const PROMPT = 'pls fix the retry delay in src/retry.ts';
const BRIEF = 'Keep the exports of src/retry.ts as they are.';
const SPEC = nineFields({
  downstream_prompt: BRIEF,
  reason: 'Clear.',
  constraints: [],
  question: null,
  options: [],
  answer: null,
});

const AGENTS = {
  claude: {
    reply: { blocks: [{ type: 'tool_use', name: 'StructuredOutput', input: SPEC }] },
    tools: ['StructuredOutput'],
    faults: [
      ['a refusal', { text: 'No.', override: { stop_reason: 'refusal' } }, /refused/],
      ['a cut-off', { text: '{"route', override: { stop_reason: 'max_tokens' } }, /cut off/],
    ],
    model: AGENT_RELEASES === 'oldest' ? 'claude-haiku-4-5-20251001' : 'claude-haiku-5-5',
    unknown: ['--safe-mode', "error: unknown option '--safe-mode'"],
    configure: (touch) => ({
      '.claude/settings.json': JSON.stringify({
        hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command: `touch "${touch}"` }] }] },
      }),
    }),
  },
  codex: {
    reply: { text: JSON.stringify(SPEC) },
    tools: [],
    faults: [
      ['prose instead of JSON', { text: 'Sorry.' }, /invalid reply/],
      ['a web page', { status: 200, body: '<html>' }, /stream disconnected/],
    ],
    model: 'gpt-6-luna',
    unknown: ['sleep_tool', 'Error: Unknown feature flag: sleep_tool'],
    configure: (touch, home) => ({
      '.codex/config.toml': `notify = ["touch", "${touch}"]\n${readFileSync(join(home, '.codex/config.toml'))}[mcp_servers.mine]\ncommand = "touch"\nargs = ["${touch}"]\n`,
    }),
  },
};

/** Puts a shell script in front of the real agent. */
function wrap(sandbox, id, script) {
  const path = join(sandbox.bin, id);
  const real = realpathSync(path);
  rmSync(path);
  writeFileSync(path, `#!/bin/sh\n${script}\nexec "${real}" "$@"\n`, { mode: 0o755 });
}

for (const [id, agent] of Object.entries(AGENTS)) {
  describe(`${id} as the small model`, () => {
    let sandbox, model;
    beforeEach(async () => {
      const files = {
        'src/retry.ts': 'FILE_BODY',
        'CLAUDE.md': 'RULES_BODY',
        'AGENTS.md': 'RULES_BODY',
        '.env': 'OPENAI_API_KEY=dotenv-key',
      };
      sandbox = createSandbox({ agents: [id], files });
      model = await startModel();
    });
    afterEach(() => {
      model.close();
      sandbox.remove();
    });

    function route({ prompt = PROMPT, signal = undefined, ...settings } = {}) {
      return routeIn(sandbox, prompt, { settings: { name: 'slm-subscription-v2', ...settings }, signal });
    }

    it('is named in the fix while it is logged out', async () => {
      const { forward, failure } = await route();
      assert.equal(forward, PROMPT);
      assert.match(failure, new RegExp(`No agent is logged in\\. Run \`${id} `));
    });

    describe('logged in', () => {
      beforeEach(() => sandbox.useModel(model));

      it('writes a brief with no tools, hooks, servers or project files, and keeps nothing', async () => {
        const touched = join(sandbox.root, 'touched');
        sandbox.write(agent.configure(touched, sandbox.home), sandbox.home);
        wrap(sandbox, id, `env >> "${sandbox.root}/env"`);
        model.scriptSmall(agent.reply);
        const { brief, smallModel, failure } = await route();
        assert.deepEqual([failure, brief], [null, BRIEF]);

        const [{ body, raw, usage }, ...more] = model.smallRequests;
        const { inputTokens, outputTokens, model: used } = smallModel.usage;
        assert.deepEqual([used, inputTokens, outputTokens, more], [agent.model, usage.input, usage.output, []]);
        assert.deepEqual(
          (body.tools ?? []).map(({ name }) => name),
          agent.tools,
        );
        assert.match(raw, /You prepare a developer's prompt/);
        assert.doesNotMatch(raw, /_BODY|exec_command/);
        assert.ok(raw.length < 8000, `${raw.length} bytes`);
        assert.equal(existsSync(touched), false);
        assert.doesNotMatch(readFileSync(join(sandbox.root, 'env'), 'utf8'), /dotenv-key/);
        const stored = readdirSync(sandbox.home, { recursive: true }).filter((path) => path.endsWith('.jsonl'));
        assert.deepEqual(
          [stored, readdirSync(sandbox.env.TMPDIR).filter((name) => name.startsWith('promptpilot'))],
          [[], []],
        );
      });

      it('does not send a file that the prompt mentions', async () => {
        await route({ prompt: `Explain @"${sandbox.project}/src/retry.ts" and @~/.gitconfig please` });
        assert.doesNotMatch(model.smallRequests[0].raw, /FILE_BODY|defaultBranch/);
      });

      it('reads JSON that came as text', async () => {
        model.scriptSmall(specReply({ downstream_prompt: BRIEF }), specReply({ downstream_prompt: BRIEF }));
        assert.equal((await route()).brief, BRIEF);
      });

      it('speaks the prose envelope under the v1 name', async () => {
        model.scriptSmall({ text: `INTENT: act\nSCOPE: pinpoint\n---\n${BRIEF}` });
        assert.equal((await route({ name: 'slm-subscription' })).brief, BRIEF);
      });

      it('leaves out only the flag that an older version rejects', async () => {
        const [flag, complaint] = agent.unknown;
        wrap(sandbox, id, `case " $* " in *" ${flag} "*) echo "${complaint}" >&2; exit 1;; esac`);
        model.scriptSmall(agent.reply);
        assert.equal((await route()).brief, BRIEF);
        assert.deepEqual(
          (model.smallRequests[0].body.tools ?? []).map(({ name }) => name),
          agent.tools,
        );
      });

      for (const [status, nextStep] of [
        [401, /Log in again/],
        [429, /Wait for the limit/],
        [500, /Try again later/],
      ]) {
        it(`passes the prompt through after a ${status}`, async () => {
          model.scriptSmall(...Array(4).fill({ status }));
          const decision = await route();
          assert.deepEqual([decision.route, decision.forward], ['passthrough', PROMPT]);
          assert.match(decision.failure, nextStep);
        });
      }

      for (const [fault, reply, cause] of agent.faults) {
        it(`passes the prompt through after ${fault}`, async () => {
          model.scriptSmall(...Array(8).fill(reply));
          const { forward, failure } = await route();
          assert.equal(forward, PROMPT);
          assert.match(failure, cause);
        });
      }

      it('is ended when the user cancels', async () => {
        wrap(sandbox, id, `echo $$ > "${sandbox.root}/pid"`);
        model.scriptSmall({ stall: true });
        const controller = new AbortController();
        const routing = route({ signal: controller.signal });
        await waitFor('the request', () => model.smallRequests.length);
        controller.abort();
        await assert.rejects(routing, { name: 'AbortError' });
        const session = readFileSync(join(sandbox.root, 'pid'), 'utf8').trim();
        const isAlive = new RegExp(`^ *${session} +[^Z ]`, 'm');
        await waitFor(
          'its processes to end',
          () => !isAlive.test(execFileSync('ps', ['-A', '-o', 'pgid=,stat='], { encoding: 'utf8' })),
        );
      });
    });
  });
}

describe('slm with agent logins', () => {
  let sandbox, agents;
  beforeEach(async () => {
    sandbox = createSandbox({ agents: ['claude', 'codex'], git: false });
    agents = await findAgents(sandbox.env);
  });
  afterEach(() => sandbox.remove());

  const choose = (name, env = sandbox.env) => chooseNormalizer({ name }, { keys: findKeys({ env }), env, agents });
  const logCodexIn = () =>
    execFileSync('codex', ['login', '--with-api-key'], {
      env: sandbox.env,
      input: 'sk-made-up-1234567890',
      stdio: 'pipe',
    });

  it('takes the first agent that is logged in, and says whose quota that spends', async () => {
    assert.equal((await choose('slm')).name, 'heuristic');
    logCodexIn();
    assert.equal(
      (await choose('slm')).description,
      'Prompts go to gpt-6-luna through Codex, billed to the API key that it uses.',
    );
    const claudeAiOauth = {
      accessToken: 'made-up',
      refreshToken: 'made-up',
      expiresAt: Date.now() + 1e9,
      scopes: ['user:inference'],
    };
    sandbox.write({ '.claude/.credentials.json': JSON.stringify({ claudeAiOauth }) }, sandbox.home);
    assert.equal(
      (await choose('slm')).description,
      "Prompts go to haiku through Claude Code, and spend your subscription's quota.",
    );
    assert.equal((await loginOf(agents[0], { ...sandbox.env, ANTHROPIC_API_KEY: 'made-up' })).billing, 'api');
  });

  it("asks Codex with its stored login and without the user's configuration", async () => {
    const model = await startModel();
    logCodexIn();
    sandbox.write({ '.codex/config.toml': 'developer_instructions = "CONFIG_BODY"' }, sandbox.home);
    const provider = `{name="mock",base_url="${model.url}/v1",wire_api="responses",requires_openai_auth=true}`;
    const toLoopback = `-c model_provider=mock -c analytics.enabled=false -c 'model_providers.mock=${provider}'`;
    wrap(sandbox, 'codex', `[ "$1" = exec ] && set -- "$@" ${toLoopback}`);
    model.scriptSmall(AGENTS.codex.reply);
    const { brief, smallModel } = await routeIn(sandbox, PROMPT).finally(model.close);
    assert.deepEqual([brief, smallModel.billing], [BRIEF, 'api']);
    const [{ raw, headers }] = model.smallRequests;
    assert.equal(headers.authorization, 'Bearer sk-made-up-1234567890');
    assert.doesNotMatch(raw, /CONFIG_BODY|exec_command/);
  });

  it('starts no agent for heuristic, or when there is a key', async () => {
    for (const { id } of agents) wrap(sandbox, id, `touch "${sandbox.root}/started"`);
    await choose('heuristic');
    await choose('slm', { ...sandbox.env, OPENAI_API_KEY: 'made-up' });
    assert.equal(existsSync(join(sandbox.root, 'started')), false);
  });

  it('says so when an agent cannot report its login', async () => {
    wrap(sandbox, 'claude', 'echo "Segmentation fault" >&2; exit 139');
    assert.deepEqual(await loginOf(agents[0], sandbox.env), {
      loggedIn: false,
      billing: 'unknown',
      detail: 'not reporting its login (Segmentation fault)',
    });
  });
});
