import assert from 'node:assert/strict';
import { chmodSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runtimePaths } from '../../../src/agents/hooks/runtime';
import { isAlive } from '../../../src/workspace/owner';
import { takeSnapshot } from '../../../src/workspace/snapshots/take';
import { faultsOf, install, pytestRun, residentsOf, runtime, stateOf } from '../../hook/support';
import { checkoutOf, holdListing } from '../../support/snapshots';
import { waitFor } from '../../support/wait';
import { count, MANIFEST, withHooks } from './by-hand';
import { AGENTS, cleanUp } from './set-up';

describe("the process that serves an agent's hooks", () => {
  afterEach(cleanUp);

  for (const agent of AGENTS) {
    it(`${agent}: does a whole turn with no other start of Node, and ends with the agent`, async () => {
      const { box, model, prpt, start, ended } = await withHooks(agent, { installed: false });
      const nodePath = join(box.root, 'node');
      writeFileSync(nodePath, `#!/bin/sh\necho "$2" >> '${box.root}/starts'\nexec '${process.execPath}' "$@"\n`);
      box.write({ pytest: '#!/bin/sh\ncat "$0.txt"\nexit 1\n', 'pytest.txt': pytestRun(270, { failing: true }) });
      for (const path of [nodePath, join(box.project, 'pytest')]) chmodSync(path, 0o755);
      await install(box, { agents: [agent], approve: true, runtime: { ...runtime, nodePath } });
      const thread = await start('protocol');
      await thread.say('Say hello');
      await ended(1);
      const [pid] = residentsOf(box);

      writeFileSync(join(box.root, 'starts'), '');
      const commands = ['cat notes.txt', './pytest -v', 'rm package.json', 'echo agent > notes.txt'];
      model.script(...commands.map((shell) => ({ shell })));
      await thread.say('Rewrite the notes');
      const [, turn] = await ended(2);
      const [, tests, removal] = model.requests.at(-1).toolOutputs;
      assert.match(tests, /PromptPilot shortened/);
      assert.match(removal, /PromptPilot refused/);
      assert.deepEqual([readFileSync(join(box.root, 'starts'), 'utf8'), residentsOf(box)], ['', [pid]]);
      assert.deepEqual([turn.changes.files.map(({ path }) => path), faultsOf(box)], [['notes.txt'], []]);

      await thread.close();
      await waitFor('the resident to end', () => !isAlive(`${pid}-`));
      assert.deepEqual(readdirSync(runtimePaths(box.env).residents), []);
      await prpt('undo');
      assert.equal(readFileSync(join(box.project, 'notes.txt'), 'utf8'), '');
    });

    it(`${agent}: loses no refusal, turn or word when it is killed at random points`, async () => {
      const { box, model, start, ended } = await withHooks(agent);
      const { residents } = runtimePaths(box.env);
      let seed = 34;
      function soonKilling(reply) {
        seed = (seed * 48_271) % 2_147_483_647;
        // As if the pause after the last one were over.
        for (const name of readdirSync(residents))
          if (!name.includes('.') && residentsOf(box).length === 0) rmSync(join(residents, name));
        void sleep(seed % 60).then(() => {
          for (const pid of residentsOf(box)) if (isAlive(`${pid}-`)) process.kill(pid, 'SIGKILL');
        });
        return reply;
      }
      const thread = await start('protocol');
      const words = ['one', 'two', 'three'];
      for (const word of words) {
        const replies = [
          { shell: 'rm package.json' },
          { shell: `echo ${word} > ${word}.txt` },
          { text: `Did ${word}.` },
        ];
        model.script(...replies.map((reply) => () => soonKilling(reply)));
        await thread.say(soonKilling(`Write ${word}`));
      }

      const turns = await ended(words.length);
      assert.deepEqual(
        turns.map(({ prompt, phase, lastMessage, changes }) => [prompt, phase, lastMessage, changes.files[0].path]),
        words.map((word) => [`Write ${word}`, 'finished', `Did ${word}.`, `${word}.txt`]),
      );
      const { raw, toolOutputs } = model.requests.at(-1);
      assert.deepEqual([count(toolOutputs.join(), 'PromptPilot refused'), count(raw, '<promptpilot-context>')], [3, 1]);
      assert.equal(readFileSync(join(box.project, 'package.json'), 'utf8'), MANIFEST);
    });
  }

  it('sends the agent back for a forbidden change in a large checkout, and else does not wait for a snapshot', async () => {
    const { box, model, start, ended } = await withHooks('codex');
    box.write(Object.fromEntries(Array.from({ length: 10_001 }, (_, n) => [`many/${n >> 7}/${n}`, ''])));
    box.write({ 'date.sh': 'date > notes.txt\n' });
    await takeSnapshot(checkoutOf(box));
    await waitFor('the files to age', () => Date.now() - statSync(join(box.project, 'many')).ctimeMs > 2100);
    const thread = await start('protocol');
    const hasPlaces = () => readdirSync(stateOf(box), { recursive: true }).some((name) => name.endsWith('.places'));

    let letGitFinish;
    model.script({ shell: 'sh date.sh' }, async () => {
      await waitFor('the places', hasPlaces);
      letGitFinish = holdListing(box);
      return { text: 'Done.' };
    });
    await thread.say('Date the notes');
    letGitFinish();
    assert.deepEqual(
      (await ended(1))[0].changes.files.map(({ path }) => path),
      ['notes.txt'],
    );

    model.script({ shell: 'sh bump.sh' }, () => waitFor('the places', () => hasPlaces() && { text: 'Bumped.' }));
    await thread.say('Run the script');
    assert.match(model.requests.at(-1).raw, /hook_prompt[^>]*>.*package\.json/);
  });
});
