import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { removeHooks } from '../../../src/setup/hooks/install';
import { eventsOf, faultsOf, install, originalOf, requestFor, stateOf } from '../../hook/support';
import { AGENT_RELEASES, createSandbox, repositoryRoot } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';

const NOTICE = '[PromptPilot shortened this output.';
const suite = (tests, failing) => `
import assert from 'node:assert/strict';
import { test } from 'node:test';
for (let index = 0; index < ${tests}; index++) {
  test('rounds the price of a basket with discounts, case ' + index, () => {});
  if (${failing} && index === ${tests >> 1}) test('adds the tax', () => assert.equal(41, 42));
}`;
/** The oldest Codex keeps no copy of what a command prints before it listens, and gives no sign when it does. */
const LATE_START = 'await new Promise((start) => setTimeout(start, 2000));';
const files = {
  'passing.mjs': suite(200, false),
  'long-passing.mjs': suite(1050, false),
  'failing.mjs': suite(200, true),
  'failing-50k.mjs': LATE_START + suite(700, true),
  'long-failing.mjs': LATE_START + suite(1050, true),
  'sub/keep.txt': '',
};
const runTests = (name) => `node --test-reporter=spec ${name}.mjs`;
/** The hooks log the turn too. */
const outputsOf = (box) => eventsOf(box).filter(({ type }) => type === 'compression');

function assertShowsFailure(seen, tests) {
  for (const fact of ['adds the tax', '41 !== 42', `pass ${tests}`, 'fail 1', NOTICE]) {
    assert.ok(seen.includes(fact), `${fact} is missing from:\n${seen}`);
  }
  assert.ok(seen.length < 4000, seen);
}

describe('compression with the real agents', () => {
  let box;
  let model;

  beforeEach(async () => {
    box = createSandbox({ agents: ['claude', 'codex'], files, name: `Ana's "project" é` });
    model = await startModel();
    box.useModel(model);
  });

  afterEach(() => {
    model.close();
    box.remove();
  });

  /** What the model is given for each step. */
  async function run(agent, args, steps, cwd = box.project) {
    model.script(...steps.map((step) => (typeof step === 'string' ? { shell: step } : step)));
    await execa(join(box.bin, agent), [...args, '--', 'Run it'], { cwd, env: box.env, extendEnv: false, input: '' });
    return model.requests.at(-1).toolOutputs;
  }

  describe('Claude Code', () => {
    const claude = (steps, args = [], cwd = undefined) =>
      run('claude', ['-p', '--permission-mode', 'manual', '--allowedTools', 'Bash', ...args], steps, cwd);
    const installForClaude = (options = {}) => install(box, { agents: ['claude'], ...options });

    it('shortens passing, persisted and failing runs once, with both scopes installed and after a cd', async () => {
      await installForClaude();
      await installForClaude({ global: true });
      const [passing, persisted, failing] = await claude([
        runTests('passing'),
        runTests('long-passing'),
        `cd sub && ${runTests('../long-failing')}`,
      ]);
      assert.match(passing, /pass 200/);
      assert.match(persisted, /pass 1050/);
      assert.doesNotMatch(persisted, /persisted-output/);
      assert.match(failing, /^Exit code 1\n/);
      assertShowsFailure(failing, 1050);
      assert.match(model.requests.at(-1).raw, /"is_error":true/);
      assert.ok(originalOf(box, failing).length > 73_000);
      assert.equal(originalOf(box, persisted).match(/case \d+/g).length, 1050);

      const events = outputsOf(box);
      assert.deepEqual(
        events.map(({ replaced, exitCode, sentBytes }) => [replaced, exitCode, sentBytes]),
        [
          [true, 0, Buffer.byteLength(passing)],
          [true, 0, Buffer.byteLength(persisted)],
          [true, 1, Buffer.byteLength(failing.replace('Exit code 1\n', ''))],
        ],
      );
      assert.equal(new Set(events.map(({ threadId }) => threadId)).size, 1);
      assert.deepEqual(faultsOf(box), []);
    });

    it("shortens a failing run in Claude Code's sandbox, where home is read-only", async function () {
      if (process.platform !== 'linux') this.skip();
      await installForClaude();
      // It needs socat, and bubblewrap, which comes with Codex.
      const packages = join(repositoryRoot, 'test/e2e/agents/binaries/node_modules/@openai');
      const bwrap = readdirSync(packages, { recursive: true }).find((path) => path.endsWith('/bwrap'));
      symlinkSync(join(packages, bwrap), join(box.bin, 'bwrap'));
      // The sandbox's sockets need a short path.
      box.env.TMPDIR = mkdtempSync('/tmp/box-');
      const sandbox = { enabled: true, failIfUnavailable: true, enableWeakerNestedSandbox: true };
      const readOriginal = ({ toolOutputs }) => ({
        shell: `grep -c case '${/Original: (.+)\]/.exec(toolOutputs[1])?.[1]}'`,
      });
      const [home, failing, original] = await claude(
        ['touch ~/written', runTests('failing'), readOriginal],
        ['--settings', JSON.stringify({ sandbox })],
      ).finally(() => rmSync(box.env.TMPDIR, { recursive: true }));
      assert.match(home, /Read-only file system/);
      assertShowsFailure(failing, 200);
      assert.equal(original, '200');
    });

    it('records as the baseline what the model gets when the output is left alone', async () => {
      await installForClaude();
      const optOut = 'PROMPTPILOT_COMPRESS_DISABLE=1';
      const seen = await claude(
        ['passing', 'long-passing', 'long-failing'].map((name) => `${optOut} ${runTests(name)}`),
      );
      assert.doesNotMatch(seen[2], /41 !== 42|fail 1/);
      assert.equal(outputsOf(box).length, 3);
      for (const [index, { baselineBytes, replaced }] of outputsOf(box).entries()) {
        assert.equal(replaced, false);
        assert.ok(
          Math.abs(baselineBytes / Buffer.byteLength(seen[index]) - 1) < 0.05,
          `${baselineBytes}: ${seen[index]}`,
        );
      }
    });

    it('changes no permission, exit code, redirect or trace, and logs each output once', async () => {
      const steps = [
        'touch denied.txt',
        'echo out; exit 7',
        `${runTests('failing')} > piped.log`,
        `exec > own.log; ${runTests('failing')}`,
        'set -eux; false',
        'trap "echo caught" ERR; false',
        'trap "echo own trap" EXIT; false',
        'echo "a | b" && grep absent passing.mjs',
      ];
      const deny = ['--disallowedTools', 'Bash(touch:*)'];
      const without = await claude(steps, deny);
      await installForClaude();
      assert.deepEqual(await claude(steps, deny), without);
      assert.match(without[0], /denied/);
      assert.equal(existsSync(join(box.project, 'denied.txt')), false);
      for (const log of ['piped.log', 'own.log']) {
        assert.equal(readFileSync(join(box.project, log), 'utf8').match(/case \d+/g).length, 200);
      }
      assert.deepEqual(
        outputsOf(box).map(({ command }) => command),
        [steps[1], steps[2], steps[4], steps[5], steps[7]],
      );
      assert.deepEqual(faultsOf(box), []);
    });

    for (const shell of ['bash', 'zsh']) {
      describe(`in ${shell}`, () => {
        beforeEach(function () {
          box.env.SHELL = `/bin/${shell}`;
          if (!existsSync(box.env.SHELL)) this.skip();
        });

        it('shortens a failing command of one word or many, unless it is excluded', async () => {
          writeFileSync(join(box.project, 'check.sh'), `#!/bin/sh\n${runTests('failing')}\n`, { mode: 0o755 });
          await installForClaude();
          box.write({ '.promptpilot/settings.json': '{"compressExclude": ["check.sh --raw"]}' }, box.home);
          const steps = [
            './check.sh',
            "./check.sh 'a b'",
            'set -eu; ./check.sh',
            'true | ./check.sh',
            './check.sh <<E\nx\nE',
          ];
          const seen = await claude([...steps, './check.sh --raw']);
          for (const index of steps.keys()) assertShowsFailure(seen[index], 200);
          assert.ok(!seen.at(-1).includes(NOTICE));
          assert.deepEqual(
            outputsOf(box).map(({ command }) => command),
            [...steps, './check.sh --raw'],
          );
          assert.deepEqual(faultsOf(box), []);
        });

        it("changes no line number, and leaves the user's own trap", async () => {
          const steps = ['nosuch', 'echo a\nnosuch --all', 'echo $LINENO'];
          const without = await claude(steps);
          await installForClaude();
          assert.deepEqual(await claude(steps), without);
          assert.match(without[0], /1: .*not found/);

          box.write({ 'env.sh': 'trap "echo own trap" EXIT\n' }, box.home);
          box.env.CLAUDE_ENV_FILE = join(box.home, 'env.sh');
          assert.match((await claude(['echo out; false']))[0], /out\nown trap/);
        });
      });
    }

    it('gives back the whole original when the model follows a notice, with no permission to read elsewhere', async () => {
      await installForClaude();
      const copyIn = ({ toolOutputs }, index) => /without approval: (.+)\]/.exec(toolOutputs[index])[1];
      const steps = [
        runTests('passing'),
        runTests('failing'),
        (request) => ({ shell: `cat "${copyIn(request, 0)}"` }),
        (request) => ({ blocks: [{ type: 'tool_use', name: 'Read', input: { file_path: copyIn(request, 1) } }] }),
      ];
      const seen = await run('claude', ['-p', '--permission-mode', 'manual', '--allowedTools', 'Bash(node:*)'], steps);
      for (const original of seen.slice(2)) assert.equal(original.match(/case \d+/g)?.length, 200, original);
      assert.equal(seen.length, 4);
    });

    it('stops shortening failures in a resumed session once the hook is removed', async () => {
      await installForClaude();
      assertShowsFailure((await claude([runTests('failing')]))[0], 200);
      await removeHooks(requestFor(box));
      const seen = await claude([runTests('failing')], ['--continue']);
      assert.equal(seen.length, 2);
      assert.ok(!seen[1].includes(NOTICE));
    });
  });

  describe('Codex', () => {
    const codex = (steps, args = [], cwd = undefined) =>
      run('codex', ['exec', '--dangerously-bypass-hook-trust', '-s', 'workspace-write', ...args], steps, cwd);
    const script = (input) => ({ blocks: [{ type: 'custom_tool_call', name: 'exec', input }] });
    const call = (cmd) => `await tools.exec_command(${JSON.stringify({ cmd })})`;
    const installForCodex = (options = {}) => install(box, { agents: ['codex'], ...options });

    it('replaces direct calls once, with both scopes installed, and says when the original is incomplete', async () => {
      await installForCodex();
      await installForCodex({ global: true });
      const steps = ['passing', 'failing-50k', 'long-failing'].map((name) => runTests(`../${name}`));
      const [passing, cut, cutTwice] = await codex(steps, ['-m', 'gpt-5.5'], join(box.project, 'sub'));
      assert.match(passing, /^The command ran and exited with code 0\.[\s\S]*pass 200/);
      assert.match(cut, /^The command ran and exited with code 1\./);
      assertShowsFailure(cut, 700);
      assert.equal(originalOf(box, cut).match(/case \d+/g).length, 700);
      assert.doesNotMatch(cut, /incomplete/);
      assertShowsFailure(cutTwice, 1050);
      // The oldest release keeps the whole output in its rollout.
      const isWhole = AGENT_RELEASES === 'oldest';
      assert.equal(originalOf(box, cutTwice).match(/case \d+/g).length === 1050, isWhole);
      assert.equal(cutTwice.includes('That file is incomplete'), !isWhole);
      assert.deepEqual(
        outputsOf(box).map(({ sentBytes }) => sentBytes),
        [passing, cut, cutTwice].map((seen) => Buffer.byteLength(seen)),
      );
      assert.deepEqual(faultsOf(box), []);
    });

    it('in code mode replaces only a script that runs one failing command', async () => {
      await installForCodex();
      const [failing, passing, several] = await codex([
        runTests('failing'),
        runTests('passing'),
        script(`text(${call(runTests('failing'))}); text(${call('echo second; exit 7')});`),
      ]);
      assert.match(failing, /The command ran and exited with code 1\./);
      assertShowsFailure(failing, 200);
      for (const untouched of [passing, several]) {
        assert.match(untouched, /^Script completed/);
        assert.equal(untouched.match(/case \d+/g).length, 200);
      }
      assert.match(several, /"exit_code":7.*second/);
      assert.deepEqual(
        outputsOf(box).map(({ reason }) => reason),
        ['shortened', 'script-succeeded', 'script-does-more', 'script-does-more'],
      );
    });

    it('extends that to successes with the setting, from a linked worktree', async () => {
      const worktree = join(box.root, 'worktree');
      box.git('worktree', 'add', '--quiet', worktree);
      await installForCodex({ folder: worktree });
      box.write({ '.promptpilot/settings.json': '{"compressCodeModeSuccesses": true}' }, box.home);
      const [seen] = await codex([script(`const r = ${call(runTests('passing'))};\ntext(r.output);`)], [], worktree);
      assert.match(seen, /exited with code 0\.[\s\S]*pass 200[\s\S]*PromptPilot shortened/);
    });

    it('changes no rule, exit code or redirect', async () => {
      await installForCodex();
      box.write({ '.codex/rules/test.rules': 'prefix_rule(pattern = ["touch"], decision = "forbidden")\n' }, box.home);
      const steps = ['touch denied.txt', `${runTests('failing')} > piped.log`, 'echo out; exit 7'];
      const [denied, redirected, failed] = await codex(steps, ['-m', 'gpt-5.5']);
      assert.match(denied, /rejected|forbid/i);
      assert.equal(existsSync(join(box.project, 'denied.txt')), false);
      assert.match(redirected, /exited with code 1/);
      assert.equal(readFileSync(join(box.project, 'piped.log'), 'utf8').match(/case \d+/g).length, 200);
      assert.match(failed, /exited with code 7[\s\S]*out/);
    });

    it('is harmless to a teammate who has the configuration but not PromptPilot', async () => {
      await installForCodex();
      box.lose(join(box.home, '.promptpilot'));
      const [seen] = await codex([runTests('failing')]);
      assert.equal(seen.match(/case \d+/g).length, 200);
      assert.equal(existsSync(stateOf(box)), false);
    });
  });
});
