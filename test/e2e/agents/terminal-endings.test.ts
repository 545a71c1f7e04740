import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { DRIVERS } from '../../../src/agents/drivers';
import { TerminalHandle } from '../../../src/agents/terminal/handle';
import { runFiles } from '../../../src/agents/terminal/run-folder';
import { waitFor } from '../../support/wait';
import {
  assertUsage,
  BOTH_WAYS,
  cleanUp,
  codexScript,
  ESC,
  gone,
  longCommand,
  NEEDS_APPROVAL,
  processesIn,
  setUp,
} from './set-up';

for (const { id, channel, title, setUp } of BOTH_WAYS) {
  describe(`how a turn of ${title} ends`, () => {
    afterEach(cleanUp);

    it('is interrupted by Esc during a request, a tool or a dialog, with hooks disabled', async () => {
      const files = { '.claude/settings.json': '{"disableAllHooks": true}' };
      const { box, model, terminals, request, newSlot, requestsReach } = await setUp(id, { files });
      const slot = newSlot();
      const command = longCommand(box);
      const waits = [];
      const moments = [
        [{ stall: true }, () => requestsReach(1)],
        [{ shell: command.line }, command.started],
        [
          NEEDS_APPROVAL[id],
          () => waitFor('a dialog', () => waits.at(-1) && /1\. Yes/.test(terminals.last().screen())),
        ],
      ];
      for (const [reply, reached] of moments) {
        model.script(reply);
        waits.length = 0;
        const running = slot.run(request('do it'), { onActivity: ({ waiting }) => waits.push(waiting?.kind) });
        await reached();
        await terminals.last().sees(/esc to (interrupt|cancel)/i);
        if (reply === NEEDS_APPROVAL[id]) await terminals.last().leaveDialog();
        else terminals.last().press(ESC);
        assert.equal((await running).status, 'interrupted');
        assert.deepEqual([slot.isBusy(), slot.isWaiting()], [false, false]);
        if (reply.shell) assert.deepEqual(slot.backgroundTasks(), id === 'codex' ? ['Shell: sh long.sh'] : []);
      }
      await command.ended();
    });

    it('can be stopped for a follow-up that waits', async () => {
      const { box, model, request, newSlot } = await setUp(id);
      const slot = newSlot();
      const command = longCommand(box);
      const abort = new AbortController();
      model.script({ shell: command.line });
      const running = slot.run(request('run it'), { signal: abort.signal });
      await command.started();
      abort.abort();
      const stopped = await running;
      assert.equal(stopped.status, 'interrupted');
      assertUsage(stopped, [model.requests[0]]);
      await command.ended();

      const next = await slot.run(request('instead', { resume: stopped.threadId }));
      assert.deepEqual([next.status, next.lastMessage, slot.typed], ['finished', 'Done.', []]);
      assertUsage(next, model.requests.slice(1));
    });

    it('ends when the terminal is closed or the process is killed', async () => {
      const { box, model, terminals, request, newSlot, requestsReach } = await setUp(id);
      const slot = newSlot();
      const command = longCommand(box);
      let files;
      const onLaunched = (handle) => {
        files = runFiles(handle.parent, handle.start.id);
      };
      const agentPid = () => Number(readFileSync(files.agentPid, 'utf8'));

      model.script({ shell: command.line }, { stall: true });
      const closed = slot.run(request('run it'), { onLaunched });
      await command.started();
      terminals.last().dispose();
      assert.equal((await closed).status, 'interrupted');
      await Promise.all([gone(agentPid()), command.ended()]);

      const killed = slot.run(request('think'), { onLaunched });
      await requestsReach(2);
      process.kill(agentPid(), 'SIGKILL');
      assert.match((await killed).error, /exited with code 137/);
      await terminals.last().sees(/Press Enter to close/);
      await waitFor('only the launcher to be left', () => processesIn(box.project).length <= 1, 10_000);
    });

    it('fails with the cause when the thread is gone or the login is refused', async () => {
      const { model, terminalEnv, request, newSlot } = await setUp(id);
      const slot = newSlot();
      delete terminalEnv.ANTHROPIC_API_KEY;
      const lost = await slot.run(request('go on', { resume: '01a2ad48-6957-7db2-841a-e9d35150f75f' }));
      assert.deepEqual([lost.status, lost.resumeFailed, model.requests.length], ['failed', true, 0]);

      model.script({ status: 401 });
      const refused = await slot.run(request('go on'));
      assert.deepEqual([refused.status, refused.usage], ['failed', null]);
      assert.match(refused.error, new RegExp(`Log in with \`${id}`));
    });

    it('waits on the trust dialog, then runs', async () => {
      const { model, terminals, request, newSlot } = await setUp(id, { trusted: false });
      const waits = [];
      model.script(async () => (await waitFor('the wait to end', () => !waits.at(-1))) && { text: 'Done.' });
      const running = newSlot().run(request('do it'), { onActivity: ({ waiting }) => waits.push(waiting?.kind) });
      await waitFor('waiting', () => waits.at(-1));
      await terminals.last().sees(/Trust this folder/);
      if (id === 'claude') {
        terminals.last().press(`${ESC}[B`);
        await terminals.last().sees(/❯.*Yes/);
      }
      terminals.last().press('\r');
      assert.equal((await running).status, 'finished');
      assert.deepEqual(waits.filter(Boolean), ['start-up']);
    });

    it('is picked up after a reload: running, idle, and ended meanwhile', async () => {
      const { box, model, terminals, request, newSlot, requestsReach } = await setUp(id);
      let handle;
      const onLaunched = (launched) => {
        handle = TerminalHandle.parse(JSON.parse(JSON.stringify(launched)));
      };
      const [first, second, third, fourth] = [newSlot(), newSlot(), newSlot(), newSlot()];

      model.script(async () => (await waitFor('the reload', second.isBusy)) && { text: 'After the reload.' });
      void first.run(request('secret words'), { onLaunched });
      await requestsReach(1);
      first.dispose();
      const outcome = await second.reattach(handle);
      assert.equal(outcome.lastMessage, 'After the reload.');
      assertUsage(outcome, [model.requests[0]]);
      assert.doesNotMatch(JSON.stringify(handle), /secret/);

      await terminals.last().submit('seen before');
      await (await waitFor('a typed turn', () => second.typed[0])).outcome;
      second.dispose();
      model.script({ text: 'Unwatched.' });
      await terminals.last().submit('typed meanwhile');
      await terminals.last().sees(/Unwatched/);
      assert.deepEqual(await third.reattach(handle), outcome);
      await (await waitFor('the missed turn', () => third.typed[0])).outcome;
      assert.deepEqual(
        third.typed.map(({ prompt }) => prompt),
        ['typed meanwhile'],
      );

      model.script(async () => {
        third.dispose();
        return { text: 'Ended alone.' };
      });
      void third.run(request('one more', { args: [...request().args, '--model=other'] }), { onLaunched });
      await requestsReach(4);
      // The screen shows the end before the transcript has it.
      const transcript = DRIVERS[id].watch(handle.start, box.env);
      await waitFor('the end in the transcript', () => transcript.poll(null).then(() => transcript.turns[0].end));
      await terminals.opened[0].closed;
      await terminals.closeAll();
      const ended = await fourth.reattach(handle);
      assert.deepEqual([ended.status, ended.lastMessage], ['finished', 'Ended alone.']);
      assertUsage(ended, [model.requests[3]]);
    });

    it('knows of a background command', async () => {
      const { box, model, request, newSlot } = await setUp(id);
      const slot = newSlot();
      const command = longCommand(box);
      model.script(
        id === 'claude'
          ? { blocks: [{ type: 'tool_use', name: 'Bash', input: { command: command.line, run_in_background: true } }] }
          : codexScript(`exec_command({cmd: "${command.line}", yield_time_ms: 250})`),
      );
      const { status, threadId } = await slot.run(request('serve it'));
      assert.equal(status, 'finished');
      assert.match(slot.backgroundTasks().join(), /^\w+: sh long\.sh$/);
      const asked = [];
      const restart = (answer) =>
        slot.run(request('next', { resume: threadId, args: [...request().args, '--model=other'] }), {
          mayRestart: async (tasks) => asked.push(tasks) && answer,
        });
      if (channel) assert.equal((await slot.run(request('meanwhile', { resume: threadId }))).status, 'finished');
      assert.equal((await restart(false)).taken, false);
      await command.started();
      assertUsage(await restart(true), [model.requests.at(-1)]);
      assert.match(asked.join(), /^\w+: sh long\.sh,\w+: sh long\.sh$/);
      assert.deepEqual([slot.backgroundTasks(), slot.typed], [[], []]);
      await command.ended();
    });
  });
}

describe('a slash command in Claude Code', () => {
  afterEach(cleanUp);

  it('ends the turn whether or not it makes a request', async () => {
    const files = { '.claude/commands/greet.md': 'Greet $ARGUMENTS!' };
    const { model, terminals, request, newSlot } = await setUp('claude', { files, channel: false });
    const slot = newSlot();
    const run = (task) => slot.run(request(task, { slashCommand: true, context: 'Not an argument.' }));

    assert.equal((await run('/status')).status, 'finished');
    assert.match((await run('/nonesuch')).error, /Unknown command: \/nonesuch/);
    assert.equal(model.requests.length, 0);
    await terminals.last().submit('typed next');
    assert.equal((await waitFor('the typed turn', () => slot.typed[0])).prompt, 'typed next');
    assertUsage(await run('/greet you'), [model.requests[1]]);
    assert.match(model.requests[1].userText, /Greet you!/);
  });
});
