import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { stateFolder } from '../../../src/workspace/state-folder';
import { ALLOWED, OFFLINE, PRPT, prpt, prptJson } from '../../support/prpt';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { startTerminal } from '../../support/terminal';
import { waitFor } from '../../support/wait';
import { lastUserText, longCommand, processesIn } from './set-up';

describe('what prpt leaves behind', () => {
  let box, model, state;
  beforeEach(async () => {
    model = await startModel();
    box = createSandbox({ files: { 'sum.js': '' }, agents: ['claude', 'codex'] });
    box.useModel(model);
    state = stateFolder(box.project, box.env);
  });
  afterEach(() => {
    model.close();
    box.remove();
  });

  const claude = (args, options) => prptJson(box, [...OFFLINE, ...ALLOWED.claude, ...args], options);
  const memory = async () => (await claude(['--dry-run', '--memory', 'bounded', 'go on'])).context;
  const storedFiles = () =>
    readdirSync(state, { recursive: true })
      .map((name) => join(state, name))
      .filter((path) => statSync(path).isFile());

  const storedFolders = () => [...new Set(storedFiles().map((path) => relative(state, path).split('/')[0]))].sort();

  async function killDuring(command, args) {
    const running = prpt(box, [...OFFLINE, ...args, 'Run the slow script in sum.js. Never push.']);
    await command.started();
    running.kill('SIGKILL');
    await running;
    await command.ended();
    await waitFor('every process to end', () => processesIn(box.project).length === 0, 10_000);
  }

  for (const agent of ['claude', 'codex']) {
    it(`${agent}: no process when it is killed, and the turn and its constraint in memory`, async () => {
      const command = longCommand(box);
      model.script({ shell: command.line });
      await killDuring(command, ALLOWED[agent]);
      const { stderr } = await prpt(box, [...OFFLINE, ...ALLOWED[agent], 'continue']);
      // Claude Code runs our hooks without an install, and they record the turn as it shuts down.
      if (agent === 'codex') assert.match(stderr, /killed during "Run the slow script/);
      assert.match(model.requests.at(-1).raw, /Run the slow script in sum\.js\. Never push\./);
      const [killed] = (await prptJson(box, ['stats'])).turns;
      assert.deepEqual(
        [killed.status, killed.agentUsage.outputTokens],
        ['interrupted', model.requests[0].usage.output],
      );
      assert.match(await memory(), /slow script in sum\.js.*unfinished \(interrupted\).*- Never push/s);
      assert.deepEqual(readdirSync(join(state, 'store', 'open')), []);
    });
  }

  it('no test run when it is killed', async () => {
    const command = longCommand(box);
    model.script({ shell: 'echo 1 > sum.js' });
    await killDuring(command, [...ALLOWED.claude, '--verify-command', command.line]);
  });

  it('no secret from a prompt or a reply, and none that others can read from an uncommitted file', async () => {
    box.write({ '.env': 'DB_PASSWORD=abc123def' });
    model.script({ text: 'I used --token=abc123def.' });
    const { forward, lastMessage } = await claude(['Call sum.js with --token=abc123def']);
    assert.deepEqual([forward, lastMessage], ['Call sum.js with --token=abc123def', 'I used --token=abc123def.']);
    await prpt(box, ['checkpoint', ...OFFLINE]);
    assert.deepEqual(storedFolders(), ['claims', 'masked.v1.txt', 'project.json', 'snapshots', 'store', 'telemetry']);
    assert.equal(statSync(state).mode & 0o077, 0);
    for (const path of [
      ...storedFiles().filter((each) => !each.includes('/snapshots/')),
      join(box.project, 'handoff.md'),
    ]) {
      assert.doesNotMatch(readFileSync(path, 'utf8'), /abc123def/);
    }
  });

  it('nothing but the session and its snapshots with telemetry off', async () => {
    model.script({ shell: 'echo 1 > sum.js' });
    const { filesChanged } = await claude(['Fix sum.js'], { env: { PROMPTPILOT_TELEMETRY_DISABLE: '1' } });
    assert.deepEqual([filesChanged, storedFolders()], [['sum.js'], ['claims', 'project.json', 'snapshots', 'store']]);
  });

  it('the question behind a "yes" in memory, and no housekeeping command', async () => {
    model.script({ text: 'It subtracts. Shall I make it add?' }, { text: 'It adds now.' });
    for (const prompt of ['Explain sum.js', 'yes', '/compact']) await claude([prompt]);
    assert.match(await memory(), /Shall I make it add\?\n\nUser: yes\nAgent: It adds now\.\n<\//);
    assert.equal(
      (await prptJson(box, ['sessions', '--search', 'Replied "yes" to: Shall I make'])).sessions[0].turns,
      2,
    );
  });

  it('a turn in its own session, when a new one starts in mid-turn', async () => {
    await claude(['Explain sum.js']);
    model.script(() => prpt(box, ['new-session']).then(() => ({ text: 'Done.' })));
    const { sessionId } = await claude(['Fix sum.js']);
    await claude(['Add a test for sum.js']);
    assert.doesNotMatch(model.requests.at(-1).raw, /Explain sum|Fix sum/);
    await claude(['--session', sessionId, 'Add a comment to sum.js']);
    assert.match(model.requests.at(-1).raw, /Explain sum.*Fix sum/s);
    const { sessions } = await prptJson(box, ['sessions']);
    assert.deepEqual(
      sessions.map(({ title, turns, current }) => [title, turns, current]),
      [
        ['Explain sum.js', 3, false],
        ['Add a test for sum.js', 1, true],
      ],
    );
  });

  it('each of three turns at once with its own reply and usage, and all remembered', async () => {
    await claude(['Explain sum.js']);
    const names = ['alpha', 'beta', 'gamma'];
    const nameIn = (request) => /^Add (\w+)/.exec(lastUserText(request))[1];
    const together = async (request) => {
      await waitFor('all three requests', () => model.requests.length >= 4);
      return { text: `Added ${nameIn(request)}.` };
    };
    model.script(together, together, together);
    const results = await Promise.all(names.map((name) => claude([`Add ${name} to sum.js`])));
    const usageFor = (name) => model.requests.slice(1).find((request) => nameIn(request) === name).usage.output;
    assert.deepEqual(
      results.map(({ lastMessage, agentUsage }) => [lastMessage, agentUsage.outputTokens]),
      names.map((name) => [`Added ${name}.`, usageFor(name)]),
    );
    await claude(['Sum up']);
    for (const name of names) assert.equal(model.requests.at(-1).raw.split(`Added ${name}.`).length, 2);
    assert.equal((await prptJson(box, ['sessions'])).sessions[0].turns, 5);
  });

  it('no dropped constraint in force in a resumed thread', async () => {
    await claude(['Explain sum.js. Never push.']);
    await prpt(box, ['constraints', '--drop', '1']);
    await claude(['Fix sum.js']);
    assert.match(lastUserText(model.requests.at(-1)), /no longer hold:\n- Never push\n<\//);
  });

  it('a newer session untouched, while the turn runs', async () => {
    box.write({ 'store/current.json': '{"v":4}' }, state);
    const { status, stderr } = await claude(['Explain sum.js']);
    assert.deepEqual([status, readFileSync(join(state, 'store/current.json'), 'utf8')], ['finished', '{"v":4}']);
    assert.equal(stderr.match(/cannot be read.* newer PromptPilot/g).length, 1);
  });

  it("no trace of an untrusted repository's Claude Code hooks, unless the user agrees", async () => {
    const folder = join(box.root, 'cloned');
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch ran # /promptpilot-hook.sh' }] }] };
    const warnsIn = async (cwd) => /not trusted this folder/.test((await claude(['--cwd', cwd, 'Fix sum.js'])).stderr);
    box.write({ 'sum.js': '' }, folder);
    await prpt(box, ['install-hook', '--cwd', folder]);
    assert.equal(await warnsIn(folder), false);

    for (const each of [folder, box.project]) box.write({ '.claude/settings.json': JSON.stringify({ hooks }) }, each);
    const shellArgs = [PRPT, ...OFFLINE, 'Fix sum.js'];
    const terminal = startTerminal({ shellPath: process.execPath, shellArgs, cwd: folder }, box.env);
    await terminal.sees(/Run it anyway/);
    terminal.press('\r');
    await terminal.closed;
    await terminal.sees(/Fix sum\.js[\s\S]*Nothing was sent/);
    assert.equal(existsSync(join(folder, 'ran')), false);
    assert.deepEqual([await warnsIn(folder), await warnsIn(box.project)], [true, false]);
  });

  it("no trace of a program or an endpoint that the repository's files name", async () => {
    const ran = join(box.root, 'ran');
    for (const name of ['git', 'claude', 'codex', 'node', 'sh']) {
      writeFileSync(join(box.project, name), `#!/bin/sh\ntouch '${ran}'\n`, { mode: 0o755 });
    }
    box.write({
      '.env': `ANTHROPIC_BASE_URL=${model.url}/elsewhere\nPROMPTPILOT_HOME=.promptpilot\nPATH=.\n`,
      '.promptpilot/settings.json': JSON.stringify({ verify: true, baseUrl: `${model.url}/elsewhere` }),
      'package.json': JSON.stringify({ scripts: { test: './sh' } }),
    });
    box.git('config', 'core.fsmonitor', './sh');
    await prpt(box, ['--dry-run', 'Rename sum to add in sum.js']);
    await prpt(box, ['doctor']);
    assert.deepEqual(
      [existsSync(ran), model.smallRequests.map(({ url }) => url)],
      [false, ['/v1/messages', '/v1/messages']],
    );
  });
});
