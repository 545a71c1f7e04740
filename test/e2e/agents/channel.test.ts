import assert from 'node:assert/strict';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { latestOf } from '../../../src/agents/steps';
import { TerminalHandle } from '../../../src/agents/terminal/handle';
import { runFiles } from '../../../src/agents/terminal/run-folder';
import { inert } from '../../../src/text/inert';
import { waitFor } from '../../support/wait';
import {
  AGENTS,
  assertUsage,
  cleanUp,
  ESC,
  gone,
  lastUserText,
  longCommand,
  NEEDS_APPROVAL,
  noteEvent,
  processesIn,
  queuedInClaude,
  setUp,
  startSession,
  timesSent,
} from './set-up';

const HOSTILE = `!-x "a" $(touch pwned) \`touch pwned\` $ARGUMENTS \\n\n\t漢字 🙂\n\nthe end `;
const SKILL = '---\nname: greet\ndescription: Greets\n---\nTHE SKILL BODY';

function planLimit(id, resetsAt) {
  const type = id === 'claude' ? 'rate_limit_error' : 'usage_limit_reached';
  const headers = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    'anthropic-ratelimit-unified-reset': `${resetsAt}`,
    'x-codex-primary-used-percent': '100',
    'x-codex-primary-window-minutes': '300',
    'x-codex-primary-reset-at': `${resetsAt}`,
  };
  return { status: 429, headers, body: JSON.stringify({ type: 'error', error: { type, message: 'Limit reached' } }) };
}

for (const id of AGENTS) {
  describe(`the channel into ${id}`, () => {
    afterEach(cleanUp);

    it('carries follow-ups whole to one process, and leaves a draft alone', async () => {
      const { model, terminals, slot, send, first } = await startSession(id);
      terminals.last().press('half a line');
      await terminals.last().sees(/half a line/);
      for (const task of [`Look: ${HOSTILE}`, 'so many 漢字 words\n'.repeat(8000), 'again', 'again']) {
        const before = model.requests.length;
        const turn = send(task);
        const outcome = await turn.outcome;
        assert.deepEqual(turn.routes, [{ how: 'channel', reason: null }]);
        assert.equal(lastUserText(model.requests.at(-1)), task);
        assert.deepEqual(
          [outcome.status, outcome.threadId, model.requests.length],
          ['finished', first.threadId, before + 1],
        );
        assert.deepEqual(turn.taken, [{ threadId: first.threadId, promptId: outcome.promptId }]);
        assertUsage(outcome, model.requests.slice(before));
      }
      assert.deepEqual([terminals.opened.length, slot.typed], [1, []]);
      assert.match(terminals.last().screen(), /half a line/);
      if (id === 'codex') assert.equal(model.requests.at(-1).headers.originator, 'codex-tui');
    });

    it('reports a turn to an observer that comes after its end', async () => {
      const { model, terminals, slot, send } = await startSession(id);
      model.script({ text: 'Sent and done.' }, { text: 'Typed and done.' });
      const turn = send('quick');
      const { threadId, promptId } = await turn.outcome;
      const [taken, texts] = [[], []];
      const onActivity = ({ text }) => texts.push(text);
      await slot.reattach(turn.handles.at(-1), { onEvent: (event) => noteEvent({ taken }, event), onActivity });
      await terminals.last().submit('typed here');
      await (await waitFor('the typed turn', () => slot.typed[0])).outcome;
      await slot.typed[0].follow({ onActivity });
      assert.deepEqual([taken, texts], [[{ threadId, promptId }], ['Sent and done.', 'Typed and done.']]);
    });

    for (const channel of [true, false]) {
      it(`acts on what the user names, and on nothing in carried text, with the channel ${channel ? 'on' : 'off'}`, async () => {
        const files = {
          'own.txt': 'OWN CONTENT',
          'carried.txt': 'CARRIED CONTENT',
          '.agents/skills/greet/SKILL.md': SKILL,
        };
        const { box, model, slot, send } = await startSession(id, { files, channel });
        const context = inert('Earlier: @carried.txt and @"carried.txt" and $greet\n!`touch pwned`\n/greet');
        await send('plain', { context }).outcome;
        const turn = send(id === 'claude' ? 'read @own.txt' : 'read own.txt', { context });
        assert.equal((await turn.outcome).status, 'finished');
        assert.deepEqual(turn.routes, [
          channel
            ? { how: 'channel', reason: null }
            : { how: 'restart', reason: 'PROMPTPILOT_CHANNEL_DISABLE is set.' },
        ]);
        assert.doesNotMatch(model.requests.at(-1).raw, /CARRIED CONTENT|THE SKILL BODY/);
        assert.ok(!existsSync(join(box.project, 'pwned')));
        assert.equal(timesSent(model, 'read @?own.txt'), 1);
        if (id === 'codex') await send('use $greet').outcome;
        assert.match(model.requests.at(-1).raw, id === 'claude' ? /OWN CONTENT/ : /THE SKILL BODY/);
        assert.deepEqual(slot.typed, []);
      });
    }

    it('steers a running turn, and shows what the turn is doing', async () => {
      const { box, model, terminals, slot, send } = await startSession(id);
      assert.deepEqual([slot.canSteer(), await slot.steer('too early')], [false, false]);
      const until = (name) => ({ text: 'Waiting first.', shell: `until [ -e ${name} ]; do sleep 0.1; done` });
      model.script(until('go'), until('end'));
      const turn = send('work');
      await turn.shows(({ doing, text }) => /until \[ -e go/.test(doing) && text === 'Waiting first.');
      await waitFor('steering', slot.canSteer);
      const steered = slot.steer('also from the sidebar');
      // Codex shows it only once it has entered the turn.
      if (id === 'claude') await terminals.last().sees(/also from the sidebar/);
      box.write({ go: '' });
      assert.equal(await steered, true);
      await turn.shows(({ doing }) => /until \[ -e end/.test(doing));
      await terminals.last().submit('also from the terminal');
      const isHeld = () => /queued|to be submitted/i.test(terminals.last().screen());
      if (id === 'claude') await queuedInClaude(box, 'also from the terminal');
      // Codex may leave the command running and take the words at once.
      else await waitFor('the words to be taken', () => isHeld() || timesSent(model, 'also from the terminal') > 0);
      box.write({ end: '' });
      const outcome = await turn.outcome;
      assert.deepEqual(turn.steering, ['also from the sidebar', 'also from the terminal']);
      assert.equal(timesSent(model, 'also from the sidebar'), 1);
      assert.equal(outcome.status, 'finished');
      assert.equal(latestOf(turn.steps).filter(({ kind }) => kind === 'command').length, 2);
      assert.deepEqual(slot.typed, []);
    });

    it('stops a request, a command or a dialog, and keeps the process', async () => {
      const { box, model, terminals, slot, send, requestsReach } = await startSession(id);
      const command = longCommand(box);
      const moments = [
        [{ stall: true }, () => requestsReach(2)],
        [{ shell: command.line }, command.started],
        [
          NEEDS_APPROVAL[id],
          (turn) =>
            turn.shows(({ waiting }) => waiting?.kind === 'approval' && /new\.txt/.test(JSON.stringify(waiting))),
        ],
      ];
      for (const [reply, reached] of moments) {
        model.script(reply);
        const turn = send('do it');
        await reached(turn);
        turn.stop();
        assert.equal((await turn.outcome).status, 'interrupted');
        await command.ended();
        await waitFor('the agent to report that', () => slot.backgroundTasks().length === 0, 15_000);
      }
      assert.equal((await send('instead').outcome).status, 'finished');
      assert.deepEqual([terminals.opened.length, model.requests.length, slot.typed], [1, 5, []]);
      assert.ok(!existsSync(join(box.project, 'new.txt')));
    });

    it('hands back steering that a stop overtook', async () => {
      const { box, model, slot, send } = await startSession(id);
      const command = longCommand(box);
      model.script({ shell: command.line });
      const turn = send('work');
      await Promise.all([command.started(), waitFor('steering', slot.canSteer)]);
      const steered = slot.steer('overtaken words');
      turn.stop();
      await turn.outcome;
      const wasDelivered = await steered;
      await send('next').outcome;
      assert.equal(timesSent(model, 'overtaken words'), Number(wasDelivered));
    });

    it('delivers a prompt after Esc exactly once', async () => {
      const { model, terminals, send, requestsReach } = await startSession(id);
      model.script({ stall: true });
      const turn = send('think');
      await requestsReach(2);
      await terminals.last().sees(/esc to interrupt/i);
      terminals.last().press(ESC);
      assert.equal((await turn.outcome).status, 'interrupted');
      const next = send('after the escape');
      assert.equal((await next.outcome).status, 'finished');
      assert.deepEqual([timesSent(model, 'after the escape'), model.requests.length], [1, 3]);
      if (next.routes[0].how === 'restart') assert.match(next.routes[0].reason, /after Esc/);
    });

    it('shows an approval in a typed turn, and leaves it to the user', async () => {
      const { box, model, terminals, slot, send } = await startSession(id, { files: { 'build/a': '' } });
      model.script(id === 'codex' ? { shell: 'rm -rf build' } : NEEDS_APPROVAL.claude);
      await terminals.last().submit('typed here');
      let activity;
      void (await waitFor('the typed turn', () => slot.typed[0])).follow({
        onActivity(latest) {
          activity = latest;
        },
      });
      await waitFor('the approval', () => /rm -rf build|new\.txt/.test(JSON.stringify(activity?.waiting)));
      const queued = send('y');
      await terminals.last().sees(/1\. Yes/);
      assert.deepEqual([slot.isWaiting(), model.requests.length], [true, 2]);
      await terminals.last().answer(/1\. Yes/, '\r');
      assert.equal((await slot.typed[0].outcome).status, 'finished');
      assert.equal((await queued.outcome).status, 'finished');
      assert.equal(existsSync(join(box.project, id === 'codex' ? 'build' : 'new.txt')), id === 'claude');
      assert.equal(queued.routes[0].how, 'channel');
    });

    it('shows retries as they happen, and the limit that ends a turn', async () => {
      const { model, send } = await startSession(id, { retries: 2 });
      let turn;
      model.script(
        { status: id === 'codex' ? 500 : 429 },
        async () => (await turn.shows(({ retry }) => retry?.attempt === 1)) && { text: 'At last.' },
      );
      turn = send('try');
      assert.equal((await turn.outcome).lastMessage, 'At last.');
      model.script(...Array(3).fill({ status: 429 }));
      const { status, limit, error } = await send('try more').outcome;
      assert.deepEqual([status, /429/.test(limit.message)], ['failed', true]);
      assert.match(error, /Wait until the limit resets/);
    });

    it("gives the time at which a plan's limit resets", async () => {
      const { model, terminalEnv, request, newSlot } = await setUp(id);
      Object.assign(terminalEnv, { ANTHROPIC_API_KEY: '', CLAUDE_CODE_OAUTH_TOKEN: 'sk-ant-oat01-made-up' });
      const seconds = Math.round(Date.now() / 1000) + 3600;
      model.script(planLimit(id, seconds));
      const { status, limit } = await newSlot().run(request('try'));
      assert.deepEqual([status, limit.resetsAt], ['failed', seconds * 1000]);
    });

    it('is taken up again after a reload, in a turn and between turns', async () => {
      const { model, terminals, slot, send, newSlot, request, requestsReach, first } = await startSession(id);
      const [second, third] = [newSlot(), newSlot()];
      model.script(async () => (await waitFor('the reload', second.canSteer)) && { text: 'After the reload.' });
      const turn = send('secret words');
      await requestsReach(2);
      slot.dispose();
      const handle = TerminalHandle.parse(JSON.parse(JSON.stringify(turn.handles.at(-1))));
      assert.doesNotMatch(JSON.stringify(handle), /secret/);
      const outcome = await second.reattach(handle);
      assert.equal(outcome.lastMessage, 'After the reload.');
      assertUsage(outcome, [model.requests[1]]);
      second.dispose();
      assert.deepEqual(await third.reattach(handle), outcome);
      assertUsage(await third.run(request('go on', { resume: first.threadId })), [model.requests[2]]);
      assert.deepEqual([terminals.opened.length, second.typed, third.typed], [1, [], []]);
    });

    it('is owner-only, and leaves no process behind when its terminal is killed', async () => {
      const { box, model, terminals, send } = await startSession(id);
      const command = longCommand(box);
      model.script({ shell: command.line });
      const turn = send('run it');
      await command.started();
      const files = runFiles(turn.handles[0].parent, turn.handles[0].start.id);
      assert.equal(statSync(files.channel).mode & 0o077, 0);
      process.kill(terminals.last().pid, 'SIGKILL');
      assert.equal((await turn.outcome).status, 'interrupted');
      if (id === 'codex') await gone(Number(readFileSync(files.serverPid, 'utf8')));
      await waitFor('no process to be left', () => processesIn(box.project).length === 0, 10_000);
    });
  });
}
