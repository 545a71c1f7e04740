import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { installRuntime } from '../../../src/setup/hooks/launcher';
import { approveVersion1, CONFIG_FILES, eventsOf, faultsOf, pytestRun, runtime, VERSION_1 } from '../../hook/support';
import { waitFor } from '../../support/wait';
import { count, RULE, WAYS, withHooks } from './by-hand';
import { AGENTS, cleanUp, spawnSubagent } from './set-up';

const HUGE = { input: 990_000, cached: 0, written: 0, output: 5 };

for (const agent of AGENTS) {
  describe(`${agent} started by hand, with the hooks installed`, () => {
    afterEach(cleanUp);

    for (const way of Object.keys(WAYS)) {
      it(`${way}: tells the constraints once, and records each prompt as one turn`, async () => {
        const { box, model, start, turns, ended } = await withHooks(agent, { bothScopes: true });
        const thread = await start(way);
        model.script({ shell: 'echo new > made.txt' }, { text: 'Made it.' }, { text: 'Noted it.' });
        await thread.say('Make a file', /Made it/);
        await ended(1);
        await thread.say('Thanks. Never run git push.', /Noted it/);
        await ended(2);

        assert.deepEqual(
          model.requests.map(({ raw }) => count(raw, RULE)),
          [1, 1, 1],
        );
        if (way !== 'headless') assert.match(thread.shown(), /1 constraint in force: Never edit package\.json/);
        const [first, second] = turns();
        assert.deepEqual([first.source, first.prompt, first.lastMessage], ['hook', 'Make a file', 'Made it.']);
        assert.deepEqual(
          first.changes.files.map(({ path, by }) => [path, by]),
          [['made.txt', 'turn']],
        );
        assert.ok(first.receipt.length > 0);
        assert.deepEqual(
          second.effects.adopted.map(({ text }) => text),
          ['Never run git push'],
        );
        const output = (id) => eventsOf(box).findLast((event) => event.id === id).agentUsage[0].outputTokens;
        const [one, two, three] = model.requests.map(({ usage }) => usage.output);
        assert.deepEqual([output(first.id), output(second.id)], [one + two, three]);
        assert.deepEqual([turns().length, model.smallRequests, faultsOf(box)], [2, [], []]);
      });

      it(`${way}: tells them again after a compaction in mid-turn whose summary omits them`, async () => {
        const { model, start } = await withHooks(agent, { bothScopes: true });
        const summary = { text: '<summary>Some work on the tax was begun.</summary>' };
        model.script({ shell: 'echo hi', usage: HUGE }, summary, { text: 'Went on.' });
        await (await start(way)).say('Work on the tax', /Went on/);
        const { raw } = model.requests.at(-1);
        assert.match(raw, /Some work on the tax was begun/);
        assert.equal(count(raw, RULE), 1);
      });

      it(`${way}: tells a subagent`, async () => {
        const { model, start, turns } = await withHooks(agent, { bothScopes: true });
        const isSubagent = ({ raw, headers }) =>
          agent === 'claude' ? !raw.includes('Delegate it') : Boolean(headers['x-openai-subagent']);
        const afterSubagent = async (request) => {
          await waitFor('the subagent', () => model.requests.some(isSubagent));
          return { text: isSubagent(request) ? 'Helped.' : 'Delegated.' };
        };
        model.script({ blocks: [spawnSubagent[agent]] }, afterSubagent, afterSubagent);
        await (await start(way)).say('Delegate it', /Delegated/);
        assert.equal(count(model.requests.find(isSubagent).raw, RULE), 1);
        assert.deepEqual(
          turns().map(({ prompt }) => prompt),
          ['Delegate it'],
        );
      });
    }

    it('records one turn when prpt launched the agent and both scopes are installed', async () => {
      const { box, model, prpt, turns } = await withHooks(agent, { bothScopes: true });
      await prpt('--tool', agent, '--normalizer', 'heuristic', '--auto', 'Explain package.json');
      await prpt('--tool', agent, '--normalizer', 'heuristic', '--auto', 'Explain it more briefly');
      assert.deepEqual(
        turns().map(({ source, phase }) => `${source} ${phase}`),
        ['cli finished', 'cli finished'],
      );
      assert.deepEqual(
        model.requests.map(({ raw }) => count(raw, RULE)),
        [1, 1],
      );
      assert.equal(new Set(eventsOf(box).map(({ id }) => id)).size, 2);
    });

    it('gives a fresh thread no earlier turns unless a restart waits, and tells prpt what was done there', async () => {
      const { model, start, prpt, ended } = await withHooks(agent);
      const byHand = async (prompt) => {
        await (await start('headless')).say(prompt);
        return model.requests.at(-1).raw;
      };
      await byHand('Rename the walrus');
      await ended(1);
      assert.doesNotMatch(await byHand('Count the herrings'), /walrus/);
      await prpt('--tool', agent, '--normalizer', 'heuristic', '--auto', 'Explain package.json');
      assert.match(model.requests.at(-1).raw, /walrus.*herrings/);
      await prpt('restart', '--normalizer', 'heuristic');
      assert.match(await byHand('Go on'), /Handoff from earlier work.*walrus/);
      assert.doesNotMatch(await byHand('Something else'), /walrus/);
    }).timeout(180_000);

    it('advises a fresh thread once, in a line that the model does not get', async () => {
      const { model, start, ended } = await withHooks(agent);
      const thread = await start('protocol');
      const large = { text: 'Done.', usage: { ...HUGE, input: 120_000 } };
      model.script(large, large, large);
      for (const [index, prompt] of ['Read it all', 'Go on', 'And on'].entries()) {
        await thread.say(prompt);
        await ended(index + 1);
      }
      assert.equal(count(thread.shown(), 'each request here now carries 120,0'), 1);
      assert.doesNotMatch(model.requests.at(-1).raw, /each request here/);
    });

    it("only shortens output with version 1.0's entries, until the user installs again", async () => {
      const { box, model, start, prpt, turns, ended } = await withHooks(agent, { installed: false });
      box.write({
        [CONFIG_FILES[agent]]: VERSION_1[agent],
        pytest: `cat <<'END'\n${pytestRun(200, { failing: true })}END\nexit 1\n`,
      });
      await installRuntime(runtime, box.env);
      if (agent === 'codex') approveVersion1(box);
      async function byHand() {
        model.script({ shell: 'sh pytest -v' }, { shell: 'echo new > package.json' });
        await (await start('headless')).say('Test it');
        const { raw, toolOutputs } = model.requests.at(-1);
        assert.match(toolOutputs[0], /PromptPilot shortened/);
        return [raw.includes(RULE), toolOutputs[1].includes('PromptPilot refused')];
      }
      assert.deepEqual([await byHand(), turns()], [[false, false], []]);
      await prpt('install-hook', '--approve');
      assert.deepEqual([await byHand(), (await ended(1)).length], [[true, true], 1]);
    });

    it('ends a turn that the model fails, and logs nothing with telemetry off', async () => {
      const { box, model, start, ended } = await withHooks(agent);
      box.write({ '.promptpilot/settings.json': '{"telemetry": false}' }, box.home);
      model.script(...Array(20).fill({ status: 400 }));
      const thread = await start('protocol');
      await thread.say('Fail');
      await thread.close();
      assert.equal((await ended(1))[0].phase, 'failed');
      assert.deepEqual(eventsOf(box), []);
    });

    it('ends a turn that the user interrupts', async () => {
      const { model, start, ended } = await withHooks(agent);
      model.script({ stall: true }, { text: 'Second.' });
      const thread = await start('terminal');
      await thread.say('Wait', /Wait/);
      await waitFor('the request', () => model.requests.length > 0);
      thread.terminal.press('\x1b');
      await thread.terminal.sees(agent === 'claude' ? /Interrupted|─\n❯.Wait/ : /interrupted/);
      thread.terminal.press('\x15');
      await thread.say('Again', /Second\./);
      assert.deepEqual(
        (await ended(2)).map(({ phase }) => phase),
        ['interrupted', 'finished'],
      );
    });

    it('makes no turn of a small-model call', async () => {
      const { box, model, prpt } = await withHooks(agent, { bothScopes: true });
      await prpt('--dry-run', '--normalizer', 'slm-subscription-v2', 'Add a tax field to the invoice in package.json');
      assert.ok(model.smallRequests.length > 0);
      assert.doesNotMatch(model.smallRequests[0].raw, /promptpilot-context/);
      assert.equal(readdirSync(join(box.home, '.promptpilot/workspaces')).length, 1);
    });
  });
}
