import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stateFolder } from '../../../src/workspace/state-folder';
import { OFFLINE, PRPT, prpt, prptJson } from '../../support/prpt';
import { createSandbox, repositoryRoot } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { specReply } from '../../support/small-model';
import { startTerminal } from '../../support/terminal';

describe('prpt without an agent', () => {
  let box;
  beforeEach(() => {
    box = createSandbox({ files: { 'src/auth.ts': '' } });
  });
  afterEach(() => box.remove());

  const storesNothing = () => assert.equal(existsSync(join(box.home, '.promptpilot')), false);
  const dryRun = (args, options) => prptJson(box, ['--dry-run', ...args], options);

  describe('reading the command line', () => {
    it('has help with examples, and a version', async () => {
      const { version } = JSON.parse(readFileSync(join(repositoryRoot, 'package.json'), 'utf8'));
      assert.equal((await prpt(box, ['--version'])).stdout, version);
      assert.match((await prpt(box, ['--help'])).stdout, /Commands:.*checkpoint.*Examples:/s);
      assert.match((await prpt(box, ['stats', '--help'])).stdout, /^Usage: prpt stats/);
      assert.match((await prpt(box, ['help', 'stats'])).stdout, /^Usage: prpt stats/);
    });

    for (const [args, message] of [
      [['chekpoint'], /Did you mean "checkpoint"/],
      [['--cwd', '.', 'docter'], /Did you mean "doctor"/],
      [['add', 'a', '--json', 'flag'], /--json stands inside the prompt/],
      [['--bogus', '1', 'fix it'], /unknown option/],
      [['--tool', 'emacs', 'fix it'], /Allowed choices/],
      [['stats', '--last', 'ten'], /whole number/],
      [['install-hook', 'claude'], /too many arguments/],
      [['--cwd', 'nowhere', 'fix it'], /nowhere is not a folder/],
      [['stats', '10'], /too many arguments/],
      [['bootstrap', 'notes.md'], /too many arguments/],
      [['--cwd', 'src/auth.ts/x', 'fix it'], /is not a folder/],
      [['constraints', '--drop', '1'], /no constraint 1/],
      [[' '], /prompt is empty/],
      [[], /prompt is empty/],
    ]) {
      it(`refuses ${JSON.stringify(args)} with exit code 2`, async () => {
        const { exitCode, stdout, stderr } = await prpt(box, args);
        assert.deepEqual([exitCode, stdout], [2, '']);
        assert.match(stderr, message);
      });
    }

    for (const [args, prompt] of [
      [['restart', 'the', 'worker', 'on', 'SIGHUP'], 'restart the worker on SIGHUP'],
      [['--', 'chekpoint'], 'chekpoint'],
      [['--', 'stats'], 'stats'],
      [['--', '--force', 'should', 'skip'], '--force should skip'],
      [['- fix a\n- fix b'], '- fix a\n- fix b'],
      [['--force is ignored by the installer'], '--force is ignored by the installer'],
      [['continue'], 'continue'],
    ]) {
      it(`takes ${JSON.stringify(args)} as a task`, async () => {
        assert.equal((await dryRun(['--pass-through', ...args])).forward, prompt);
      });
    }

    it('reads the prompt from standard input, whole, and after a final dash', async () => {
      const input = 'Keep "this" $(date) 漢字\r\n'.repeat(40_000);
      assert.equal((await dryRun(['--pass-through'], { input: `\uFEFF${input}` })).forward, input);
      assert.equal((await dryRun(['--pass-through', 'Fix:', '-'], { input: 'trace' })).forward, 'Fix:\n\ntrace');
    });

    it('refuses input that is too long or not UTF-8, naming the cause', async () => {
      assert.match((await prpt(box, [], { input: '漢'.repeat(2_000_000) })).stderr, /over the limit of 4 MB/);
      assert.match((await prpt(box, [], { input: Buffer.from('caf\xe9', 'latin1') })).stderr, /not UTF-8/);
    });
  });

  describe('deciding', () => {
    it('previews a decision and stores nothing', async () => {
      const prompt = 'Fix the failing auth test. Keep the public API stable and do not touch migrations.';
      const { route, spec, question, context, forward, exitCode } = await dryRun([prompt]);
      assert.deepEqual([route, question, context, exitCode], ['act', null, null, 0]);
      assert.deepEqual(spec.constraints, ['Keep the public API stable', 'do not touch migrations']);
      const preview = await prpt(box, ['preview', '--show-spec', prompt]);
      assert.equal(preview.stdout, forward);
      assert.match(preview.stderr, /0 turns carried.*Route: act.*typed.*forwarded.*"downstream_prompt"/s);
      storesNothing();
    });

    it('prints a question and exits 3, unless it is autonomous', async () => {
      const asked = await prptJson(box, ['Fix auth.']);
      assert.deepEqual([asked.exitCode, asked.status, asked.forward], [3, 'asked', null]);
      assert.ok((await prpt(box, ['Fix auth.'])).stdout.startsWith(asked.question));
      for (const [args, env] of [[['--auto']], [[], { PROMPTPILOT_AUTONOMOUS: '1' }]]) {
        const { route, forward, exitCode } = await dryRun([...args, 'Fix auth.'], { env });
        assert.deepEqual([route, forward, exitCode], ['act', 'Fix auth.', 0]);
      }
    });

    it('asks at a terminal and goes on with the answer', async () => {
      const command = { shellPath: process.execPath, shellArgs: [PRPT, '--dry-run', 'Fix auth.'], cwd: box.project };
      const terminal = startTerminal(command, box.env);
      await terminal.sees(/Type a number or an answer/);
      terminal.press('login returns 500\r');
      await terminal.closed;
      await terminal.sees(/Route: act[\s\S]*Fix auth\.[\s\S]*Clarification: login returns 500/);
    });

    it('prints the task when no agent is installed, so that it is not lost', async () => {
      const { exitCode, stdout, stderr } = await prpt(box, ['--pass-through', 'rename a to b']);
      assert.deepEqual([exitCode, stdout], [1, 'rename a to b']);
      assert.match(stderr, /npm install -g @anthropic-ai\/claude-code/);
    });

    it('routes JSON lines in order, and keeps in step after a bad one', async () => {
      const history = ['Set the toast delay to 5 seconds. Files: ui/toast.ts'];
      const lines = [{ prompt: 'Fix auth.' }, { text: 'wrong' }, { prompt: 'yes', history }].map((line) =>
        JSON.stringify(line),
      );
      const { stdout, exitCode } = await prpt(box, ['route', ...OFFLINE], {
        input: `\uFEFF${lines.join('\r\n')}\r\n\r\n`,
      });
      const [first, second, third] = stdout.split('\n').map((line) => JSON.parse(line));
      assert.deepEqual([first.route, first.forward, first.context], ['clarify', null, null]);
      assert.match(second.error, /^Line 2: Expected/);
      assert.deepEqual([third.route, third.forward], ['passthrough', 'yes']);
      assert.ok(third.context.includes(history[0]));
      assert.equal(exitCode, 1);
      storesNothing();
    });
  });

  describe('with a small model', () => {
    let model;
    beforeEach(async () => {
      model = await startModel();
      box.env.ANTHROPIC_BASE_URL = model.url;
      box.write({ '.env': 'ANTHROPIC_API_KEY=from-dotenv\nANTHROPIC_BASE_URL=http://127.0.0.1:1\n' });
    });
    afterEach(() => model.close());

    it('takes only the key from .env, and lets the environment win', async () => {
      await dryRun(['rename parse to parseAll']);
      await dryRun(['rename parse to parseAll'], { env: { ANTHROPIC_API_KEY: 'from-env' } });
      const keys = model.smallRequests.map(({ headers }) => headers.authorization);
      assert.deepEqual(keys, ['Bearer from-dotenv', 'Bearer from-env']);
    });

    it('prints its answer when that is allowed, and remembers it', async () => {
      model.scriptSmall(specReply({ route: 'answer', answer: 'Two threads, one variable.' }));
      const { stdout, exitCode } = await prpt(box, ['--let-slm-answer', 'what is a race condition?']);
      assert.deepEqual([stdout, exitCode], ['Two threads, one variable.', 0]);
      assert.match((await dryRun(['--pass-through', 'show me one'])).context, /Two threads, one variable\./);
    });

    it('ends a stalled call on Ctrl+C', async () => {
      const running = prpt(box, ['--json', 'rename parse to parseAll']);
      model.scriptSmall(() => {
        running.kill('SIGINT');
        return { stall: true };
      });
      const { stdout, exitCode } = await running;
      assert.deepEqual([JSON.parse(stdout).status, exitCode], ['interrupted', 1]);
    });
  });

  it('compresses a noisy log, and leaves other bytes as they are', async () => {
    const log = `${'INFO heartbeat ok\n'.repeat(2000)}ERROR disk full\n`;
    const short = await prpt(box, ['compress', '--command', './serve', '--exit-code', '1'], { input: log });
    assert.ok(short.stdout.length < 500 && short.stdout.includes('ERROR disk full'));
    const bytes = Buffer.concat([Buffer.from(log), Buffer.from([0xff, 0xfe])]);
    const read = await prpt(box, ['compress', '--command', 'cat a.log'], { input: bytes, encoding: 'buffer' });
    assert.ok(bytes.equals(read.stdout));
    storesNothing();
  });

  it('bootstraps, checkpoints, restarts and clears a session', async () => {
    box.write({ 'src/notes.md': '## Goal\nShip export\n## Constraints\n- Do not touch migrations\n' });
    const from = ['--cwd', 'src', '--from', 'notes.md'];
    const { goal, constraints, files, missing } = await prptJson(box, ['bootstrap', ...from]);
    assert.deepEqual([goal, constraints, files], ['Ship export', ['Do not touch migrations'], []]);
    assert.equal(missing.length, 3);
    assert.equal((await prpt(box, ['checkpoint', '--to', 'copy.md'])).exitCode, 0);
    assert.match(readFileSync(join(box.project, 'copy.md'), 'utf8'), /Ship export.*Do not touch migrations/s);
    assert.match((await prpt(box, ['restart'])).stdout, /Restarted.*Kept:/s);
    assert.match((await dryRun(['--pass-through', 'go on'])).context, /Ship export.*Do not touch migrations/s);
    assert.match((await prpt(box, ['new-session'])).stdout, /Left behind:.*Do not touch migrations/s);
    assert.equal((await dryRun(['--pass-through', 'go on'])).context, null);
  });

  it('lists, adds and drops constraints, and keeps a secret in one out of the store and the handoff file', async () => {
    const withSecret = 'always pass --token=[redacted]';
    for (const text of ['never push', 'always pass --token=abc123def']) await prpt(box, ['constraints', '--add', text]);
    assert.equal((await prpt(box, ['constraints'])).stdout, `1. never push\n2. ${withSecret}`);
    assert.deepEqual((await prptJson(box, ['constraints', '--drop', '1'])).constraints, [withSecret]);
    await prpt(box, ['restart']);
    assert.match(readFileSync(join(box.project, 'handoff.md'), 'utf8'), /always pass --token=\[redacted\]/);
    assert.deepEqual((await prptJson(box, ['constraints'])).constraints, [withSecret]);
  });

  it('refuses a line to route that is not UTF-8, and no other', async () => {
    const line = (text) => `{"prompt": "/${text}"}\r\n`;
    const input = Buffer.concat([Buffer.from(`\uFEFF${line('a 漢\u2028é')}`), Buffer.from(line('caf\xe9'), 'latin1')]);
    const [good, bad] = (await prpt(box, ['route'], { input })).stdout.split('\n').map((text) => JSON.parse(text));
    assert.equal(good.forward, '/a 漢\u2028é');
    assert.match(bad.error, /Line 2: .*not UTF-8/);
  });

  it('shows, replays and clears the log, and writes none when switched off', async () => {
    await prpt(box, ['Fix auth.'], { env: { PROMPTPILOT_TELEMETRY_DISABLE: '1' } });
    assert.deepEqual(readdirSync(stateFolder(box.project, box.env)), ['project.json', 'store']);
    await prpt(box, ['Fix auth.']);
    assert.match((await prpt(box, ['stats', '--last', '10'])).stdout, /clarify.*Fix auth\./);
    const replay = await prpt(box, ['replay', ...OFFLINE]);
    assert.deepEqual([replay.exitCode, /Prompts +1 same/.test(replay.stdout)], [0, true]);
    await prpt(box, ['stats', '--clear']);
    assert.deepEqual((await prptJson(box, ['stats'])).turns, []);
  });

  it('fails the doctor with a fix when no agent is installed', async () => {
    const { checks, exitCode } = await prptJson(box, ['doctor']);
    assert.equal(exitCode, 1);
    assert.match(checks.find(({ status }) => status === 'failed').fix, /npm install -g/);
  });
});
