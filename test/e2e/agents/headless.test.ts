import assert from 'node:assert/strict';
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { runHeadless } from '../../../src/agents/headless';
import { noticeFor } from '../../../src/compress/notice';
import { AGENTS, assertUsage, cleanUp, codexScript, lastUserText, longCommand, setUp, spawnSubagent } from './set-up';

const NO_SUCH_THREAD = '01a2ad48-6957-7db2-841a-e9d35150f75f';

for (const id of AGENTS) {
  describe(`${id} without a terminal`, () => {
    afterEach(cleanUp);

    it('gets the text intact outside git, and keeps the arguments on a resumed turn', async () => {
      const { box, model, request } = await setUp(id, { git: false });
      const chosen = { claude: 'claude-sonnet-5-6', codex: 'gpt-5.5' }[id];
      const args = [...request().args, '--model', chosen];
      const task = `--help $(touch pwned) "漢字"\r\n${'x'.repeat(200_000)}\n`;
      const progress = [];
      const printNotice = `echo '${noticeFor('/state/outputs/abc-123.txt')}'`;
      model.script({ shell: ['echo one', printNotice] }, { text: 'First.' });
      const onEvent = ({ steps = [] }) => progress.push(...steps);
      const first = await runHeadless(request(task, { args, context: 'Beside it.' }), { env: box.env, onEvent });

      assert.equal(lastUserText(model.requests[0]), `${task}\n\nBeside it.`);
      assert.deepEqual([first.status, first.lastMessage, first.denied], ['finished', 'First.', null]);
      assert.deepEqual(first.replacedOutputs, ['abc-123']);
      assert.ok(progress.some(({ command }) => command === 'echo one'));
      if (id === 'codex')
        assert.equal(progress.findLast(({ command }) => command === printNotice).savedOutput, 'abc-123');
      assertUsage(first, model.requests);

      const second = await runHeadless(request('and more', { args, resume: first.threadId }), { env: box.env });
      assert.match(model.requests[2].raw, /First\./);
      assert.deepEqual([second.threadId, second.usage[0].model, second.replacedOutputs], [first.threadId, chosen, []]);
      assertUsage(second, [model.requests[2]]);
    });

    it('gets a message of several megabytes', async () => {
      const { box, model, request } = await setUp(id);
      const task = `${'word '.repeat(2 ** 19)}\nthe very end`;
      const mentioned = () => /file (.+message\.md)/.exec(lastUserText(model.requests[0]))[1];
      if (id === 'codex') model.script(() => ({ shell: `tail -n 1 '${mentioned()}'` }));
      assert.equal((await runHeadless(request(task), { env: box.env })).status, 'finished');
      if (id === 'claude') return assert.ok(lastUserText(model.requests[0]) === task);
      assert.match(model.requests[1].toolOutputs[0], /the very end/);
      assert.ok(!existsSync(mentioned()));
    });

    it('counts a subagent, in a moved configuration folder', async () => {
      const { box, model, request } = await setUp(id);
      const moved = join(box.root, 'moved');
      renameSync(join(box.home, '.codex'), moved);
      const wait = { type: 'function_call', namespace: 'collaboration', name: 'wait_agent', arguments: '{}' };
      model.script({ blocks: [spawnSubagent[id], ...(id === 'codex' ? [wait] : [])] });
      const env = { ...box.env, CLAUDE_CONFIG_DIR: moved, CODEX_HOME: moved };
      const outcome = await runHeadless(request('delegate it'), { env });
      assert.ok(model.requests.length >= 3);
      assertUsage(outcome, model.requests);
    });

    it('adds no permission, and names the argument that allows a denied edit', async () => {
      const { box, model, request } = await setUp(id, { trusted: false });
      // Some releases of Claude Code start in auto mode, which allows the edit by itself.
      box.write({ '.claude/settings.json': '{"permissions": {"defaultMode": "default"}}' }, box.home);
      const file = join(box.project, 'new.txt');
      const edit = {
        claude: { blocks: [{ type: 'tool_use', name: 'Write', input: { file_path: file, content: 'hi\n' } }] },
        codex: codexScript(
          `apply_patch(${JSON.stringify('*** Begin Patch\n*** Add File: new.txt\n+hi\n*** End Patch')})`,
        ),
      }[id];

      model.script(edit);
      const { denied, threadId } = await runHeadless(request('write it', { args: [] }), { env: box.env });
      assert.ok(!existsSync(file));
      model.script(edit);
      const allowed = await runHeadless(request('now', { args: denied.allowWith, resume: threadId }), { env: box.env });
      assert.deepEqual([readFileSync(file, 'utf8'), allowed.denied], ['hi\n', null]);
    });

    it('ends the agent and its commands when aborted', async () => {
      const { box, model, request } = await setUp(id);
      const command = longCommand(box);
      const abort = new AbortController();
      model.script({ shell: command.line });
      const running = runHeadless(request('run it'), { env: box.env, signal: abort.signal });
      await command.started();
      abort.abort();
      const outcome = await running;
      assert.deepEqual([outcome.status, outcome.error], ['interrupted', null]);
      assertUsage(outcome, [model.requests[0]]);
      await command.ended();
    });

    it('names the cause of each failure', async () => {
      const { box, model, request } = await setUp(id);
      const run = (more = {}, env = {}) => runHeadless(request('do it', more), { env: { ...box.env, ...env } });

      const lost = await run({ resume: NO_SUCH_THREAD });
      assert.deepEqual([lost.status, lost.resumeFailed, model.requests.length], ['failed', true, 0]);
      assert.match((await run({ args: ['--no-such-flag'] })).error, /--no-such-flag/);

      model.script({ status: 401 });
      const loggedOut = await run({}, { ANTHROPIC_API_KEY: undefined });
      assert.deepEqual([loggedOut.status, loggedOut.usage, loggedOut.resumeFailed], ['failed', null, false]);
      assert.match(loggedOut.error, new RegExp(`Log in with \`${id}`));

      rmSync(join(box.bin, id));
      assert.match((await run()).error, /^Cannot run .*ENOENT/);
    });
  });
}

describe('Claude Code without a terminal', () => {
  afterEach(cleanUp);

  it('says that it is retrying, which can last for minutes', async () => {
    const { box, model, request } = await setUp('claude');
    const progress = [];
    model.script({ status: 529 });
    await runHeadless(request('go'), { env: box.env, onProgress: (line) => progress.push(line) });
    assert.match(progress.join('\n'), /The request failed \(.+\); retry 1/);
  });
});
