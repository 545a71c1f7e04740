import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { runTests } from '../../src/checks/run-tests';
import { detectTestRunner } from '../../src/workspace/test-runner';
import { createSandbox } from '../support/sandbox';
import { waitFor } from '../support/wait';

const manifest = (test) => ({ 'package.json': JSON.stringify({ scripts: { test } }) });
const nodeTest = (name, expected) =>
  `require('node:test')('${name}', () => require('node:assert').equal(1, ${expected}));`;

describe('verify', () => {
  let sandbox;
  beforeEach(() => {
    sandbox = createSandbox({ git: false });
  });
  afterEach(() => sandbox.remove());

  const verify = (request = {}) =>
    runTests({
      folder: sandbox.project,
      command: null,
      filesChanged: ['a.js'],
      timeoutSeconds: 50,
      env: { ...sandbox.env, npm_config_update_notifier: 'false' },
      signal: new AbortController().signal,
      ...request,
    });

  it("keeps the desktop editor's ELECTRON_RUN_AS_NODE from the tests", async () => {
    const env = { ...sandbox.env, ELECTRON_RUN_AS_NODE: '1', KEPT: 'kept' };
    assert.equal(
      (await verify({ command: 'echo "$KEPT ${ELECTRON_RUN_AS_NODE-unset}"', env })).output.trim(),
      'kept unset',
    );
  });

  it('runs the npm script: all of it after a source change, one file after a change to that test', async () => {
    symlinkSync(which.sync('npm'), join(sandbox.bin, 'npm'));
    sandbox.write({
      ...manifest('node --test'),
      '-é good.test.js': nodeTest('adds', 1),
      'bad.test.js': nodeTest('rounds down', 2),
    });
    const all = await verify();
    assert.deepEqual([all.status, all.command, all.detail], ['failed', 'npm test', 'Exit code 1.']);
    assert.match(all.output, /rounds down/);
    const one = await verify({ filesChanged: ['-é good.test.js'] });
    assert.deepEqual([one.status, one.command], ['passed', "npm test -- './-é good.test.js'"]);
  });

  const commands = {
    'echo FAILED': 'passed',
    'echo 12 passed; exit 3': 'failed',
    'kill -9 $$': 'failed',
    'echo "1 failed"; echo "No tests found"; exit 1': 'failed',
    'echo "? a [no test files]"; echo "ok  b 0.1s"': 'passed',
    'echo "? a [no test files]"': 'not-run',
    'echo "running 0 tests"': 'not-run',
    'echo "No tests found, exiting with code 1"; exit 1': 'not-run',
    'echo "/usr/bin/python3: No module named pytest"; exit 1': 'not-run',
    'pytest() { return 5; }; pytest': 'not-run',
    'pytest() { echo "1 failed"; return 1; }; pytest | tee log': 'failed',
    'pytest() { echo "2 passed"; }; pytest || true': 'not-run',
    'no-such-runner --all': 'not-run',
    'echo "Tests  1 failed"; echo "Waiting for file changes..."; sleep 100': 'failed',
    'echo "Test Files  1 passed"; echo "Tests  2 passed"; echo "Waiting for file changes..."; sleep 100': 'passed',
  };
  for (const [command, status] of Object.entries(commands)) {
    it(`takes \`${command}\` as ${status}`, async () => assert.equal((await verify({ command })).status, status));
  }

  it('says that a worktree needs its dependencies', async () => {
    const folder = join(sandbox.root, 'worktree');
    sandbox.git('init', '--quiet');
    sandbox.git('commit', '--quiet', '--allow-empty', '--message', 'Start');
    sandbox.git('worktree', 'add', '--quiet', folder);
    assert.match((await verify({ command: 'no-such-runner', folder })).detail, /set-up command/);
    assert.match((await verify({ command: 'no-such-runner' })).detail, /correct the test command/);
  });

  it('is not run with no runner, or one that is not installed', async () => {
    sandbox.write(manifest('echo "Error: no test specified" && exit 1'));
    assert.deepEqual(await verify(), {
      status: 'not-run',
      command: null,
      detail: 'No test runner was found. Set a test command.',
      output: '',
    });
    sandbox.write({ 'go.mod': '' });
    const { status, detail } = await verify({ env: { ...sandbox.env, PATH: sandbox.bin } });
    assert.deepEqual([status, detail], ['not-run', 'go is not on PATH. Install it, or set a test command.']);
  });

  it('keeps both streams in order, and the end of a flood', async () => {
    assert.equal((await verify({ command: 'echo one; echo two >&2; echo three' })).output, 'one\ntwo\nthree\n');
    sandbox.write({
      'flood.js': "for (let i = 0; i < 30; i++) console.log('漢'.repeat(1e5) + i); console.log('the summary');",
    });
    const { output } = await verify({ command: 'node flood.js' });
    assert.ok(Buffer.byteLength(output) < 16_100 && !output.includes('\uFFFD'));
    assert.match(output, /the summary/);
  });

  describe('leaves no process behind', () => {
    const pidFile = () => join(sandbox.project, 'pid');
    const hasEnded = () =>
      !/^[^Z]/.test(
        spawnSync('ps', ['-o', 'stat=', '-p', readFileSync(pidFile(), 'utf8').trim()], { encoding: 'utf8' }).stdout,
      );

    it('after the timeout', async () => {
      const { status, detail, output } = await verify({
        command: 'sleep 300 & echo $! > pid; echo started; wait',
        timeoutSeconds: 1,
      });
      assert.deepEqual([status, output], ['failed', 'started\n']);
      assert.match(detail, /Stopped after 1 s/);
      await waitFor('the child to end', hasEnded);
    });

    it('after a cancellation, even one in a group of its own', async () => {
      const server = "require('node:child_process').spawn('sleep', ['300'], { detached: true })";
      sandbox.write({ 'hang.js': `require('node:fs').writeFileSync('pid', String(${server}.pid));` });
      const controller = new AbortController();
      const running = verify({ command: 'node hang.js; true', signal: controller.signal });
      await waitFor('the child to start', () => existsSync(pidFile()) && readFileSync(pidFile(), 'utf8'));
      controller.abort();
      await assert.rejects(running, { name: 'AbortError' });
      await waitFor('the child to end', hasEnded);
    });

    it('after tests that left a server running', async () => {
      assert.equal((await verify({ command: 'sleep 300 & echo $! > pid' })).status, 'passed');
      await waitFor('the child to end', hasEnded);
    });
  });

  const projects = [
    [{ 'tests/test_a.py': '' }, ['tests/test_a.py'], 'pytest ./tests/test_a.py'],
    [{ 'tests/test_a.py': '' }, ['tests/test_a.py', 'a.py'], 'pytest'],
    [{ 'pyproject.toml': '[tool.pytest.ini_options]' }, ['tests/test_deleted.py'], 'pytest'],
    [{ 'test_a[1].py': '' }, ['test_a[1].py'], 'pytest'],
    [{ 'go.mod': '', 'cart/a_test.go': '' }, ['cart/a_test.go'], 'go test ./cart'],
    [{ 'go.mod': '' }, ['cart/a.go'], 'go test ./...'],
    [{ 'Cargo.toml': '', 'tests/api.rs': '' }, ['tests/api.rs'], 'cargo test --test api'],
    [{ 'Cargo.toml': '', ...manifest('jest') }, ['src/lib.rs'], 'cargo test --workspace'],
    [{ ...manifest('jest && eslint .'), 'a.test.js': '' }, ['a.test.js'], 'npm test'],
    [{ 'package.json': `\uFEFF${manifest('mocha')['package.json']}` }, [], 'npm test'],
  ];
  for (const [files, changed, expected] of projects) {
    it(`chooses ${expected} after a change to [${changed}]`, async () => {
      sandbox.write(files);
      const { program, args } = await detectTestRunner(sandbox.project, changed);
      assert.equal([program, ...args].join(' '), expected);
    });
  }
});
