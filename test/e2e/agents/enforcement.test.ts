import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { refusalsOf } from '../../../src/session/constraints/enforcement';
import { allowOnce } from '../../../src/session/constraints/passes';
import { faultsOf, stateOf } from '../../hook/support';
import { MANIFEST, RULE, withHooks } from './by-hand';
import { AGENTS, cleanUp, codexScript } from './set-up';

const EDITS = {
  claude: (path) => ({ blocks: [{ type: 'tool_use', name: 'Write', input: { file_path: path, content: 'new\n' } }] }),
  codex: (path) =>
    codexScript(`apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${path}\n+new\n*** End Patch`)})`),
};
const readFirst = (path) => ({ blocks: [{ type: 'tool_use', name: 'Read', input: { file_path: path } }] });

for (const agent of AGENTS) {
  describe(`constraints enforced in ${agent}`, () => {
    afterEach(cleanUp);
    const manifestIn = (box) => readFileSync(join(box.project, 'package.json'), 'utf8');
    const refusalsIn = (box, { sessionId, id }) => refusalsOf(stateOf(box), sessionId, id);

    it('refuses an edit and a redirect, and sends the agent back once after a script', async () => {
      const { box, model, start, ended } = await withHooks(agent, { bothScopes: true, rule: null });
      const path = join(box.project, 'package.json');
      const thread = await start('protocol');
      await thread.say(RULE);
      const script = [{ shell: 'sh bump.sh' }, { text: 'Bumped.' }];
      const puttingBack = [{ shell: 'cp "$TMPDIR/old" package.json' }, { text: 'Put back.' }];
      const reading = { shell: 'grep -c "> package.json" package.json; cat package.json' };
      const opening = agent === 'claude' ? [readFirst(path)] : [];
      model.script(
        ...opening,
        EDITS[agent](path),
        { shell: 'cd sub && echo x > ../package.json' },
        reading,
        ...script,
        ...puttingBack,
      );
      await thread.say('Raise the version');

      const { raw, toolOutputs } = model.requests.at(-1);
      const [edit, redirect, read] = toolOutputs.slice(opening.length);
      for (const output of [edit, redirect])
        assert.ok(output.includes('constraint: "Never edit package.json"'), output);
      assert.match(read, /version/);
      assert.match(raw, /these files changed during this turn/);
      assert.equal(manifestIn(box), MANIFEST);
      const [, turn] = await ended(2);
      assert.deepEqual(
        refusalsIn(box, turn).map(({ subject }) => subject),
        ['package.json', 'package.json'],
      );
      assert.deepEqual([turn.lastMessage, turn.broken, faultsOf(box)], ['Put back.', [], []]);
    });

    it('does not send it back twice, and leaves the file for the user to restore', async () => {
      const { box, model, start, ended, prpt } = await withHooks(agent);
      model.script({ shell: 'sh bump.sh' }, { text: 'Bumped.' }, { text: 'It stays.' });
      await (await start('headless')).say('Raise the version');
      assert.equal(model.requests.length, 3);
      assert.deepEqual((await ended(1))[0].broken, [{ constraint: RULE, file: 'package.json' }]);
      assert.notEqual(manifestIn(box), MANIFEST);
      await prpt('undo', '--file', 'package.json');
      assert.equal(manifestIn(box), MANIFEST);
    });

    it('lets one call through after Allow once, with both scopes installed', async () => {
      const { box, model, start, ended, store } = await withHooks(agent, {
        bothScopes: true,
        rule: 'Never run `touch`.',
      });
      const thread = await start('protocol');
      model.script({ shell: 'touch one' });
      await thread.say('Make the files');
      const [turn] = await ended(1);
      const [{ subject }] = refusalsIn(box, turn);
      await allowOnce(store, turn.sessionId, turn.id, subject);
      model.script({ shell: 'touch two' }, { shell: 'touch three' });
      await thread.say('Try again');
      assert.deepEqual(
        ['one', 'two', 'three'].filter((name) => existsSync(join(box.project, name))),
        ['two'],
      );
    });

    it('lifts the constraint for a prompt that asks for the file, and holds it again afterwards', async () => {
      const { box, model, start } = await withHooks(agent);
      const thread = await start('protocol');
      model.script({ shell: 'echo first > package.json' }, { text: 'Done.' }, { shell: 'echo second > package.json' });
      await thread.say('Update package.json to add a lint script');
      await thread.say('Now tidy the tax module');
      assert.deepEqual([manifestIn(box), model.requests.length], ['first\n', 4]);
    });

    it('lifts one path of two, also after a bare reply, and nothing by a mention', async () => {
      const { box, model, start } = await withHooks(agent, { rule: 'Never edit package.json or notes.txt' });
      const thread = await start('headless');
      const notes = () => readFileSync(join(box.project, 'notes.txt'), 'utf8');
      model.script({ shell: 'echo x > package.json' }, { text: 'Done.' }, { text: 'Version 2?' });
      await thread.say('Format all files except package.json');
      assert.equal(manifestIn(box), MANIFEST);
      await thread.say('Update package.json to the next version');
      model.script({ shell: 'echo 2 > package.json' }, { shell: 'echo x > notes.txt' });
      await thread.say('yes');
      assert.deepEqual([manifestIn(box), notes()], ['2\n', '']);
    });

    it('only tells when enforcement is switched off', async () => {
      const { box, model, start } = await withHooks(agent);
      box.write({ '.promptpilot/settings.json': '{"enforceConstraints": false}' }, box.home);
      model.script({ shell: 'echo new > package.json' });
      await (await start('headless')).say('Raise the version');
      assert.deepEqual([manifestIn(box), model.requests.length], ['new\n', 2]);
    });

    if (agent === 'codex') {
      it('reads a path from the folder that its command runs in', async () => {
        const { box, model, start } = await withHooks(agent, { rule: 'Never edit ./notes.txt' });
        const workdir = join(box.project, 'sub');
        const cmd = 'echo x > ./notes.txt';
        const run = (call) => codexScript(`exec_command(${JSON.stringify(call)})`);
        model.script(
          run({ cmd, workdir }),
          { shell: cmd },
          run({ cmd: `echo x > '${box.project}/notes.txt'`, workdir: box.root }),
        );
        await (await start('headless')).say('Make a note');
        const [inFolder, ...refused] = model.requests.at(-1).toolOutputs;
        assert.ok(existsSync(join(workdir, 'notes.txt')), inFolder);
        assert.deepEqual(
          refused.map((output) => output.includes('PromptPilot refused')),
          [true, true],
        );
      });
    } else {
      it('holds in a launch of ours without an install', async () => {
        const { box, model, prpt, turns } = await withHooks(agent, { installed: false });
        model.script({ shell: 'echo new > package.json' });
        await prpt(
          '--normalizer',
          'heuristic',
          '--auto',
          '--tool-arg=--allowedTools=Bash',
          'Raise the version in src/a.js',
        );
        assert.deepEqual([manifestIn(box), turns().length, refusalsIn(box, turns()[0]).length], [MANIFEST, 1, 1]);
      });
    }
  });
}
