import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { AGENT_RELEASES } from '../../support/sandbox';
import { waitFor } from '../../support/wait';
import { assertUsage, BOTH_WAYS, cleanUp, lastUserText, spawnSubagent } from './set-up';

const HOSTILE = `-x "a" 'b' $(touch pwned) \`touch pwned\` \${env:HOME} %PATH% \\n\n\t漢字 🙂\n\n`;

for (const { id, channel, title, setUp } of BOTH_WAYS) {
  describe(`${title} in the terminal`, () => {
    afterEach(cleanUp);

    it('gets the text intact, and counts each resumed turn by itself', async () => {
      const { box, model, terminals, folder, request, newSlot } = await setUp(id, {
        name: "it's ${workspaceFolder} é",
      });
      const slot = newSlot();
      const usage = { input: 900, cached: 200, written: 300, output: 7 };
      model.script({ text: 'Looking.', shell: ['echo one', 'echo two'], usage }, { text: 'First answer.' });
      const first = await slot.run(request(HOSTILE, { context: '<memory>kept</memory>' }));

      assert.equal(lastUserText(model.requests[0]), `${HOSTILE}\n\n<memory>kept</memory>`);
      assert.ok(!existsSync(join(box.project, 'pwned')));
      assert.ok(model.requests[0].raw.includes(box.project));
      assert.doesNotMatch(JSON.stringify(terminals.last().command), /pwned|\$\{/);
      // That release's transcript does not say whether a key or a login paid.
      const billing = id === 'claude' && AGENT_RELEASES === 'oldest' ? 'unknown' : 'api';
      assert.deepEqual([first.status, first.lastMessage, first.billing], ['finished', 'First answer.', billing]);
      assert.equal(first.contextTokens, model.requests[1].usage.input);
      assertUsage(first, model.requests);

      const long = 'so many 漢字 words\n'.repeat(5000);
      const second = await slot.run(request(long, { resume: first.threadId }));
      assert.equal(lastUserText(model.requests[2]), long);
      assert.match(model.requests[2].raw, /First answer\./);
      assert.equal(second.threadId, first.threadId);
      assertUsage(second, model.requests.slice(2));
      await waitFor('one terminal', () => terminals.opened.filter((terminal) => terminal.isOpen()).length === 1);

      await slot.close();
      assert.deepEqual(readdirSync(join(folder, 'runs')), []);
      assert.deepEqual(slot.typed, []);
    });

    it("runs the launch's hooks, and says why a follow-up needed a restart", async () => {
      const { box, model, request, newSlot } = await setUp(id);
      const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'echo >> hooked' }] }] };
      const [slot, routes] = [newSlot(), []];
      const { threadId: resume } = await slot.run(request('start', { hooks }));
      await slot.run(request('go on', { hooks, resume }), { onDelivery: (route) => routes.push(route) });
      assert.deepEqual(model.requests.map(lastUserText), ['start', 'go on']);
      if (id === 'claude') assert.equal(readFileSync(join(box.project, 'hooked'), 'utf8'), '\n\n');
      const reason = channel ? AGENT_RELEASES === 'oldest' && /too old/ : /CHANNEL_DISABLE/;
      assert.equal(routes[0].how, reason ? 'restart' : 'channel');
      if (reason) assert.match(routes[0].reason, reason);
    });

    it('takes text that looks like a command as text', async () => {
      const { box, model, request, newSlot } = await setUp(id);
      const slot = newSlot();
      const expected = {
        claude: { '!touch ran': '', '/clear the cache': 'Task: ', doctor: '', exit: 'Task: ' },
        codex: { '!touch ran': 'Task: ', '/clear the cache': '', review: '' },
      }[id];
      for (const [task, label] of Object.entries(expected)) {
        assert.equal((await slot.run(request(task))).status, 'finished');
        assert.equal(lastUserText(model.requests.at(-1)), label + task);
      }
      assert.ok(!existsSync(join(box.project, 'ran')));
    });

    it('gets a megabyte by file, with no dialog', async () => {
      const { model, request, newSlot } = await setUp(id);
      const task = `${'a'.repeat(2 ** 20)}\nthe very end`;
      const mentioned = () => /file (.+message\.md)/.exec(lastUserText(model.requests[0]))[1];
      if (id === 'codex') model.script(() => ({ shell: `tail -n 1 '${mentioned()}'` }));
      assert.equal((await newSlot().run(request(task))).status, 'finished');
      if (id === 'claude') return assert.equal(lastUserText(model.requests[0]), task);
      assert.equal(readFileSync(mentioned(), 'utf8'), task);
      assert.match(model.requests[1].toolOutputs[0], /the very end/);
    });

    it('waits for a subagent and counts it, in a configuration folder that only the terminal knows', async () => {
      const { box, model, terminalEnv, request, newSlot } = await setUp(id);
      const moved = join(box.root, 'moved');
      renameSync(join(box.home, '.codex'), moved);
      renameSync(join(box.home, '.claude.json'), join(moved, '.claude.json'));
      Object.assign(terminalEnv, { CLAUDE_CONFIG_DIR: moved, CODEX_HOME: moved });
      const isSubagent = ({ raw }) =>
        !raw.includes('Async agent launched') && !raw.includes('{\\"task_name\\":\\"/root');
      const reply = async (received) => sleep(isSubagent(received) ? 800 : 0, { text: 'Reply.' });
      model.script({ blocks: [spawnSubagent[id]] }, reply, reply);
      const slot = newSlot();
      const outcome = await slot.run(request('delegate it'));
      assert.ok(model.requests.slice(1).some(isSubagent));
      assertUsage(outcome, model.requests);
      assert.deepEqual([outcome.status, slot.typed], ['finished', []]);
    });

    it('reports typed turns, is busy during them and follows /clear', async () => {
      const { model, terminals, request, newSlot } = await setUp(id);
      const slot = newSlot();
      const first = await slot.run(request('start'));
      assert.equal(slot.isBusy(), false);

      model.script(async () => (await waitFor('busy', slot.isBusy)) && { text: 'Typed answer.' });
      await terminals.last().submit('typed here');
      const typed = await waitFor('the typed turn', () => slot.typed[0]);
      const outcome = await typed.outcome;
      assert.deepEqual([typed.prompt, outcome.lastMessage], ['typed here', 'Typed answer.']);
      assert.equal(outcome.threadId, first.threadId);
      assertUsage(outcome, [model.requests[1]]);

      await terminals.last().submit('/clear');
      await waitFor('a clear screen', () => !terminals.last().screen().includes('Typed answer.'));
      await terminals.last().submit('after clearing');
      const cleared = await (await waitFor('the next turn', () => slot.typed[1])).outcome;
      assert.notEqual(cleared.threadId, first.threadId);
      assertUsage(cleared, [model.requests[2]]);

      await slot.run(request('go on', { resume: cleared.threadId }));
      assert.match(model.requests[3].userText, /after clearing/);
      assert.equal(slot.typed.length, 2);
    });

    it('counts a turn once when a second window continues the thread', async function () {
      // That release's status does not say when it was prompted, which is what tells the two windows apart.
      if (id === 'claude' && AGENT_RELEASES === 'oldest') this.skip();
      const { model, terminals, request, newSlot } = await setUp(id);
      const [first, second] = [newSlot(), newSlot()];
      const { threadId } = await first.run(request('in one window'));
      const running = second.run(request('in the other', { resume: threadId }));
      // Codex lets only one process have a thread.
      if (id === 'codex') await waitFor('the lock', () => /open in another app/.test(terminals.opened[1]?.screen()));
      else assertUsage(await running, [model.requests[1]]);
      await sleep(500);

      await terminals.opened[0].submit('back in the first');
      const typed = await waitFor('the typed turn', () => first.typed[0]);
      assertUsage(await typed.outcome, [model.requests.at(-1)]);
      await second.close();
      assert.deepEqual([first.typed, second.typed], [[typed], []]);
      assert.equal(typed.prompt, 'back in the first');
      if (id === 'codex') assert.equal((await running).usage, null);
    });

    if (id === 'claude' && AGENT_RELEASES !== 'oldest') {
      it('takes no turn for its own that claude -p adds to the thread', async () => {
        const { box, model, terminals, request, newSlot } = await setUp(id);
        const slot = newSlot();
        const { threadId } = await slot.run(request('in the window'));
        const options = { cwd: box.project, env: box.env, extendEnv: false, input: 'in a script' };
        await execa(request().agent.executable, ['-p', `--resume=${threadId}`], options);

        await terminals.last().submit('back in the window');
        const typed = await waitFor('the typed turn', () => slot.typed[0]);
        assert.equal(typed.prompt, 'back in the window');
        assertUsage(await typed.outcome, [model.requests.at(-1)]);
      });
    }

    it('tells two launches in one folder apart, even with the same prompt', async () => {
      const { model, request, newSlot } = await setUp(id);
      const models = { claude: ['claude-sonnet-5-6', 'claude-haiku-5-5'], codex: ['gpt-6.2-sol', 'gpt-6-luna'] }[id];
      // An older Codex fails if two of it create its database at once.
      if (id === 'codex') await newSlot().run(request('the first start'));
      const echoModel = ({ body }) => ({ text: body.model });
      model.script(echoModel, echoModel);
      const runs = models.map((name) =>
        newSlot().run(request('the same', { args: [...request().args, '--model', name] })),
      );
      assert.deepEqual(
        (await Promise.all(runs)).map((outcome) => outcome.lastMessage),
        models,
      );
    });
  });
}
