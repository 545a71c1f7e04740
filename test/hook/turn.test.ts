import assert from 'node:assert/strict';
import { readFileSync, rmSync, statSync, symlinkSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { askedIn } from '../../src/session/constraints/enforcement';
import { sessionFile } from '../../src/session/layout';
import { currentId, updateSession } from '../../src/session/store';
import { withThread } from '../../src/session/threads';
import { prpt } from '../support/prpt';
import { createSandbox } from '../support/sandbox';
import { waitFor } from '../support/wait';
import {
  claudePayload,
  commandOf,
  entryOf,
  eventOf,
  install,
  runCommand,
  SILENCE,
  stateOf,
  storeOf,
  turnsOf,
} from './support';

describe('the hooks for turns and tool calls', () => {
  let box;
  let prompts = 0;
  const send = (name, fields, agent = 'claude', env = {}) =>
    runCommand(box, entryOf(box, agent, name), eventOf(box, name, fields), { env });
  const type = (prompt, fields = {}) => send('UserPromptSubmit', { prompt, prompt_id: `p${++prompts}`, ...fields });
  const write = (file_path, tool_use_id = `t${++prompts}`) => ({
    tool_name: 'Write',
    tool_input: { file_path },
    tool_use_id,
  });

  beforeEach(async () => {
    box = createSandbox({ files: { '.gitignore': '.env\n', '.env': 'A=1\n', 'package.json': '{}' } });
    await install(box);
  });
  afterEach(() => box.remove());

  it('do nothing for a host that is neither agent', async () => {
    const transcript_path = join(box.home, '.cursor/projects/slug/agent-transcripts/thread-1.jsonl');
    assert.deepEqual(await send('SessionStart', { source: 'startup', transcript_path }), SILENCE);
    assert.deepEqual(await type('Never edit package.json', { transcript_path }), SILENCE);
    assert.deepEqual(turnsOf(box), []);
  });

  it('keep the rules of a session whose files are truncated, and say what happened', async () => {
    await prpt(box, ['constraints', '--add', 'Never edit package.json']);
    await type('Fix the tax');
    const { folder } = storeOf(box);
    const names = ['current.json', sessionFile(currentId(storeOf(box)))];
    for (const name of names) truncateSync(join(folder, name), 20);
    assert.match((await send('PreToolUse', write('package.json'))).stdout, /"deny"/);

    for (const name of names) rmSync(join(folder, `${name}.spare`));
    const { stdout } = await type('Go on with the tax', {
      session_id: 'thread-2',
      transcript_path: join(box.home, '.claude/projects/slug/thread-2.jsonl'),
    });
    assert.match(JSON.parse(stdout).systemMessage, /The 1 rule of its latest turn is back/);
    assert.match(stdout, /additionalContext.*Never edit package\.json/);
  });

  it('leave the expiry of old copies to a process of its own', async () => {
    await type('Fix the tax', { prompt_id: 'first' });
    const stamp = join(stateOf(box), 'snapshots/expired');
    box.write({ [stamp]: '' }, '/');
    utimesSync(stamp, 1, 1);
    await send('Stop', { prompt_id: 'first' });
    await waitFor('the expiry', () => statSync(stamp).mtimeMs > 1000);
  });

  it("take no words but the user's", async () => {
    await type('<ide_selection>Never edit a.js</ide_selection>\nExplain this');
    await type('<task-notification>\nNever edit b.js\n</task-notification>');
    await type('<cross-session-message from="peer">\nNever edit c.js\n</cross-session-message>');
    const nested = { session_id: 'inner', turn_id: 'inner', prompt: 'Never edit d.js' };
    await send('UserPromptSubmit', nested, 'codex', { CODEX_THREAD_ID: 'outer' });
    assert.deepEqual(
      turnsOf(box).map(({ prompt, effects }) => [prompt, effects.adopted]),
      [['Explain this', []]],
    );
  });

  it('enforce a bare ban for its own turn, and one that is typed into a running turn at once', async () => {
    await type("Fix the tax, and don't edit package.json", { prompt_id: 'first' });
    assert.match((await send('PreToolUse', write('package.json'))).stdout, /"deny"/);
    assert.deepEqual(await send('PreToolUse', write('.env')), SILENCE);
    await type('Also never edit .env', { prompt_id: 'first' });
    assert.match((await send('PreToolUse', write('.env'))).stdout, /"deny"/);
    await type('Now add a discount');
    assert.deepEqual(await send('PreToolUse', write('package.json')), SILENCE);
  });

  it('refuse a write through "..", a link, letter case and a cd, and never a mention', async () => {
    box.write({ 'src/a.js': '' });
    symlinkSync('../package.json', join(box.project, 'src/manifest'));
    await type('Never edit package.json. Never push.');
    const shell = (command) => ({ tool_name: 'Bash', tool_input: { command }, tool_use_id: `t${++prompts}` });
    const paths = ['src/../package.json', 'src/manifest', 'PACKAGE.JSON'];
    const commands = ['cd src && echo x > manifest', 'cd src; git push'];
    for (const call of [...paths.map((path) => write(path)), ...commands.map(shell)]) {
      assert.match((await send('PreToolUse', call)).stdout, /"deny"/, JSON.stringify(call));
    }
    const mentions = 'grep "git push" docs # > package.json\ncat <<END\ngit push\nEND';
    assert.deepEqual(await send('PreToolUse', shell(mentions)), SILENCE);
  });

  it('note a question for the user without answering it, until the command has run', async () => {
    await type('Clean up');
    const [{ sessionId, id }] = turnsOf(box);
    const call = { tool_name: 'Bash', tool_input: { command: 'rm -rf build' } };
    assert.deepEqual(await send('PermissionRequest', call), SILENCE);
    assert.equal(askedIn(stateOf(box), sessionId, id), 'rm -rf build');
    await runCommand(box, commandOf(box, 'claude'), { ...claudePayload(box, 'ok'), session_id: 'thread-1' });
    assert.equal(askedIn(stateOf(box), sessionId, id), null);
  });

  it('say once that a thread has grown large', async () => {
    await type('Begin');
    const store = storeOf(box);
    await updateSession(store, currentId(store), (session) =>
      withThread(session, 'claude', 'thread-1', { contextTokens: 150_000 }),
    );
    assert.match(JSON.parse((await type('Go on')).stdout).systemMessage, /150,000 tokens/);
    assert.deepEqual(await type('And on'), SILENCE);
  });

  it('name a file for a handoff that is too long for a hook', async () => {
    const items = Array.from(
      { length: 200 },
      (_, index) => `- Decision ${index}: the invoices of region ${index} keep their old rounding.`,
    );
    box.write({
      'handoff.md': `# Handoff\n\n## Goal\nTax\n\n## Decisions\n${items.join('\n')}\n\n## Constraints\n- Never edit package.json\n`,
    });
    await prpt(box, ['bootstrap']);
    const { additionalContext } = JSON.parse(
      (await send('SessionStart', { source: 'clear' })).stdout,
    ).hookSpecificOutput;
    assert.ok(additionalContext.length < 1000);
    assert.match(additionalContext, /Never edit package\.json/);
    assert.match(readFileSync(/ in (.*\.md) /.exec(additionalContext)[1], 'utf8'), /Decision 199/);
  });

  it('fail open on input that they cannot read, and when nothing can be stored', async () => {
    for (const name of ['PreToolUse', 'Stop']) {
      assert.deepEqual(await runCommand(box, entryOf(box, 'claude', name), 'not JSON'), SILENCE);
    }
    box.lose(join(box.home, '.promptpilot/workspaces'));
    box.write({ '.promptpilot/workspaces': '' }, box.home);
    const { code, stdout } = await type('Never edit .env');
    assert.deepEqual([code, Object.keys(JSON.parse(stdout))], [0, ['systemMessage']]);
    assert.match(stdout, /Cannot save to .*Meanwhile, new constraints are not enforced/);
    assert.deepEqual([await send('PreToolUse', write('.env')), await send('Stop')], [SILENCE, SILENCE]);
  });
});
