import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { ALLOWED, OFFLINE, PRPT, prpt, prptJson } from '../../support/prpt';
import { createSandbox, repositoryRoot } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { specReply } from '../../support/small-model';
import { waitFor } from '../../support/wait';

const PROJECT = {
  'package.json': JSON.stringify({ scripts: { test: 'node test.js' } }),
  'test.js': `require('fs').writeFileSync('coverage.txt', String(Math.random()));
    require('assert').equal(require('./sum.js')(2, 3), 5, 'sum of 2 and 3 is wrong');`,
  'sum.js': 'module.exports = () => 0;',
  'migrations/0042.sql': '',
};
const WRONG_FIX = 'echo "module.exports = (a, b) => a - b;" > sum.js';
const RIGHT_FIX = 'echo "module.exports = (a, b) => a + b;" > sum.js';

const usageOf = (requests) => ({
  inputTokens: requests.reduce((sum, { usage }) => sum + usage.input, 0),
  cachedInputTokens: requests.reduce((sum, { usage }) => sum + usage.cached, 0),
  outputTokens: requests.reduce((sum, { usage }) => sum + usage.output, 0),
});

describe('prpt with the real agents', () => {
  let box;
  let model;
  beforeEach(async () => {
    model = await startModel();
    box = createSandbox({ files: PROJECT, agents: ['claude', 'codex'] });
    box.useModel(model);
    box.env.PATH += `:${join(process.execPath, '..')}`;
  });
  afterEach(() => {
    model.close();
    box.remove();
  });

  for (const agent of ['claude', 'codex']) {
    const turn = (args, options) => prptJson(box, [...OFFLINE, ...ALLOWED[agent], ...args], options);

    it(`${agent}: delivers the prompt, and gives each resumed turn its own true receipt`, async () => {
      const prompt = `!echo "it's" $(touch pwned) \${env:HOME} 漢字\n--help\nDo not touch migrations.`;
      box.write({ 'earlier.txt': 'uncommitted' });
      model.script({ shell: ['echo a > a.txt', 'echo b > b.txt'] }, { text: 'Wrote **two** files.' });
      const first = await turn(['--memory', 'native', '--pass-through', prompt]);
      const firstUsage = usageOf(model.requests);
      assert.ok(model.requests[0].userText.includes(prompt));
      assert.deepEqual([first.exitCode, first.status, first.lastMessage], [0, 'finished', 'Wrote **two** files.']);

      model.script({ shell: 'echo x > migrations/0042.sql' });
      const second = await turn(['--memory', 'native', 'now add a column for that']);
      assert.deepEqual(
        second.brokenConstraints.map(({ file }) => file),
        ['migrations/0042.sql'],
      );
      assert.match(second.stderr, /1 turn carried · 1 standing constraint/);

      const { turns } = await prptJson(box, ['stats']);
      assert.deepEqual(
        turns.map(({ filesChanged }) => filesChanged),
        [['a.txt', 'b.txt'], ['migrations/0042.sql']],
      );
      assert.deepEqual(
        turns.map(({ agentUsage }) => agentUsage),
        [firstUsage, usageOf(model.requests.slice(2))],
      );
    });

    it(`${agent}: sends failing tests back once, and counts both runs`, async () => {
      model.script({ shell: WRONG_FIX }, { text: 'Fixed.' }, { shell: RIGHT_FIX }, { text: 'Really fixed.' });
      const { verify, exitCode, filesChanged, agentUsage, lastMessage } = await turn(['--verify', 'Fix sum in sum.js']);
      assert.match(model.requests[2].userText, /Fix sum in sum\.js.*sum of 2 and 3 is wrong/s);
      assert.deepEqual([verify.status, verify.retries, exitCode, lastMessage], ['passed', 1, 0, 'Really fixed.']);
      assert.deepEqual(filesChanged, ['sum.js']);
      assert.deepEqual(agentUsage, usageOf(model.requests));
    });

    it(`${agent}: stops on Ctrl+C and records the turn as interrupted`, async () => {
      model.script({ shell: 'echo $$ > started; sleep 60' });
      const running = prpt(box, [...OFFLINE, ...ALLOWED[agent], 'Run the slow script in sum.js']);
      await waitFor('the command to start', () => existsSync(join(box.project, 'started')));
      running.kill('SIGINT');
      assert.equal((await running).exitCode, 1);
      const [{ status, filesChanged }] = (await prptJson(box, ['stats'])).turns;
      assert.deepEqual([status, filesChanged], ['interrupted', ['started']]);
    });
  }

  const claude = (args, options) => prptJson(box, [...OFFLINE, ...ALLOWED.claude, ...args], options);

  it('exits 1 when the tests still fail, and runs none when nothing changed', async () => {
    assert.equal((await claude(['--verify', 'Explain sum.js'])).verify, null);
    model.script({ shell: WRONG_FIX }, { text: 'Fixed.' }, { text: 'I give up.' });
    const { verify, exitCode, stderr } = await claude(['--verify', 'Fix sum in sum.js']);
    assert.deepEqual([verify.status, verify.retries, exitCode, model.requests.length], ['failed', 1, 1, 4]);
    assert.match(stderr, /Tests +failed/);
  });

  it('exits 1 with the cause when the agent fails', async () => {
    model.script(...Array(50).fill({ status: 400 }));
    const { status, exitCode, error } = await claude(['Fix sum in sum.js']);
    assert.deepEqual([status, exitCode], ['failed', 1]);
    assert.match(error, /scripted error/);
  });

  it('grants nothing, and names the argument that allows a denied edit', async () => {
    const write = { type: 'tool_use', name: 'Write', input: { file_path: join(box.project, 'new.js'), content: 'x' } };
    model.script({ blocks: [write] });
    const { stderr } = await prpt(box, [...OFFLINE, '--tool-arg=--permission-mode=manual', 'Create new.js']);
    assert.equal(existsSync(join(box.project, 'new.js')), false);
    assert.match(stderr, /denied.*--tool-arg=.*acceptEdits/);
  });

  it('sends the typed words and then the brief, and keeps a key from .env away from the agent', async () => {
    box.write({ '.env': 'OPENAI_API_KEY=small-model-key\n' });
    model.scriptSmall(specReply({ downstream_prompt: 'Keep the exports of sum.js.' }));
    model.script({ shell: 'env' });
    const args = ['--normalizer', 'slm-openai-v2', ...ALLOWED.claude, 'pls fix the sum function in sum.js'];
    await prpt(box, args, { env: { OPENAI_BASE_URL: `${model.url}/v1` } });
    assert.equal(model.smallRequests[0].headers.authorization, 'Bearer small-model-key');
    assert.match(
      model.requests[0].userText,
      /pls fix the sum function in sum\.js\n\n<promptpilot-brief>\n.*\nKeep the exports of sum\.js\./,
    );
    assert.match(model.requests[1].toolOutputs[0], /OPENAI_BASE_URL=/);
    assert.doesNotMatch(model.requests[1].raw, /small-model-key/);
  });

  it('runs the turn when the state folder cannot be written, and says what is missing', async () => {
    box.write({ 'not a folder': '' }, box.home);
    const env = { PROMPTPILOT_HOME: join(box.home, 'not a folder', 'state') };
    const { status, warnings, agentUsage } = await claude(['Fix sum.js. Never touch migrations.'], { env });
    assert.deepEqual([status, agentUsage], ['finished', usageOf(model.requests)]);
    assert.match(warnings.join('\n'), /missing from telemetry.*missing from memory/s);
  });

  it('loses no turn when two run at once', async () => {
    await Promise.all(['Explain sum.js', 'Explain test.js'].map((prompt) => claude(['--memory', 'bounded', prompt])));
    const { context } = await claude(['--dry-run', '--memory', 'bounded', 'go on']);
    assert.ok(context.includes('Explain sum.js') && context.includes('Explain test.js'));
  });

  it('sets up, checks and removes the hooks', async () => {
    const settings = join(box.project, '.claude', 'settings.local.json');
    assert.match((await prpt(box, ['setup'])).stderr, /--yes/);
    assert.equal(existsSync(settings), false);
    assert.match((await prpt(box, ['setup', '--yes'])).stdout, /Installed the Claude Code hook/);
    const { checks } = await prptJson(box, ['doctor']);
    assert.equal(checks.find(({ name }) => name === 'Claude Code hook').status, 'ok');
    assert.equal((await prpt(box, ['uninstall-hook'])).exitCode, 0);
    assert.equal(existsSync(settings), false);
  });

  it("runs the manual's CI recipe", async () => {
    const manual = readFileSync(join(repositoryRoot, 'docs', 'automate.md'), 'utf8');
    const [, recipe] = /## In CI.*?```sh\n(.*?)```/s.exec(manual);
    writeFileSync(join(box.bin, 'prpt'), `#!/bin/sh\nexec node '${PRPT}' "$@"\n`, { mode: 0o755 });
    const file_path = join(box.project, 'sum.js');
    const tool = (name, input) => ({ blocks: [{ type: 'tool_use', name, input: { file_path, ...input } }] });
    model.scriptSmall(specReply({ route: 'passthrough' }));
    model.script(tool('Read'), tool('Write', { content: 'module.exports = (a, b) => a + b;' }));
    const options = { cwd: box.project, env: { ...box.env, RUNNER_TEMP: box.root }, extendEnv: false, stdin: 'ignore' };
    const { stdout } = await execa('bash', ['-e', '-c', recipe], options);
    const { verify, filesChanged } = JSON.parse(readFileSync(join(box.root, 'turn.json'), 'utf8'));
    assert.deepEqual([verify.status, filesChanged], ['passed', ['sum.js']]);
    assert.match(stdout, /Fix the failing tests/);
  });
});
