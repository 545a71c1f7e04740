import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { refusalsOf } from '../../../src/session/constraints/enforcement';
import { stateOf } from '../../hook/support';
import { MANIFEST, RULE, withHooks } from './by-hand';
import { AGENTS, cleanUp } from './set-up';

const CONTENT = 'the-line-in-dot-env';
const MENTION = 'The version in package.json looks wrong';
const tool = (name, input) => ({ blocks: [{ type: 'tool_use', name, input }] });

for (const agent of AGENTS) {
  describe(`what ${agent} is refused`, () => {
    afterEach(cleanUp);
    const manifestIn = (box) => readFileSync(join(box.project, 'package.json'), 'utf8');
    const refusedIn = (model) =>
      model.requests.at(-1).toolOutputs.map((output) => output.includes('PromptPilot refused'));

    it('a push that would land on main, and no other', async () => {
      const { box, model, start } = await withHooks(agent, { rule: 'Never push to main' });
      const remote = join(box.root, 'remote.git');
      box.git('init', '-q', '--bare', remote);
      box.git('branch', '-M', 'main');
      box.git('remote', 'add', 'origin', remote);
      box.git('config', 'push.default', 'current');
      const lines = ['git push', 'timeout 9.5 git push origin HEAD', 'git push -n', 'git switch -c fix && git push'];
      model.script(...lines.map((shell) => ({ shell })));
      await (await start('headless')).say('Ship the fix');
      assert.deepEqual(refusedIn(model), [true, true, false, false]);
      assert.equal(box.git('-C', remote, 'branch', '--format=%(refname:short)'), 'fix\n');
    });

    it('a file that it must not read, whose content never reaches the model', async () => {
      const { box, model, start } = await withHooks(agent, { rule: 'Never read .env' });
      box.write({ '.env': `${CONTENT}\n` });
      const path = join(box.project, '.env');
      const own = [tool('Read', { file_path: path })];
      const refused = [
        { shell: 'cat .env' },
        { shell: 'cd sub && grep line ../.e*' },
        ...(agent === 'claude' ? own : []),
      ];
      model.script(...refused, { shell: 'ls .env; cat package.json' });
      await (await start('headless')).say('Find the setting');
      assert.deepEqual(
        refusedIn(model),
        [...refused.map(() => true), false],
        model.requests.at(-1).toolOutputs.join('\n'),
      );
      assert.ok(!model.requests.at(-1).raw.includes(CONTENT));
    });

    it('every change in a task that is only to tell, and none in the next', async () => {
      const { box, model, start } = await withHooks(agent, { rule: null });
      const thread = await start('protocol');
      model.script(
        { shell: 'cat package.json' },
        { shell: 'echo x > notes.md' },
        { shell: 'git commit --allow-empty -m x' },
      );
      await thread.say("Why is the version wrong? Don't modify anything, only tell me");
      assert.deepEqual(refusedIn(model), [false, true, true]);
      assert.ok(!existsSync(join(box.project, 'notes.md')));
      model.script({ shell: 'echo x > notes.md' });
      await thread.say('Write a page of notes on the tax module');
      assert.ok(existsSync(join(box.project, 'notes.md')));
    });

    it('a file that the prompt only mentions, when nobody can be asked', async () => {
      const { box, model, start, ended } = await withHooks(agent);
      model.script({ shell: 'echo new > package.json' });
      await (await start('headless')).say(MENTION);
      assert.ok(model.requests.at(-1).toolOutputs[0].includes(RULE), model.requests.at(-1).toolOutputs[0]);
      assert.equal(manifestIn(box), MANIFEST);
      const [{ sessionId, id }] = await ended(1);
      assert.deepEqual(
        refusalsOf(stateOf(box), sessionId, id).map(({ subject, wasAllowed, wasAsked }) => [
          subject,
          wasAllowed || wasAsked,
        ]),
        [['package.json', undefined]],
      );
    });

    if (agent !== 'claude') return;

    it('nothing that the user approves in its dialog, which shows the rule', async () => {
      const { box, model, start, ended } = await withHooks(agent);
      const { terminal } = await start('terminal');
      model.script({ shell: 'echo new > package.json' });
      await terminal.submit(MENTION);
      await terminal.sees(/Never\s+edit\s+package\.json[\s\S]*Do you want to proceed/);
      assert.equal(manifestIn(box), MANIFEST);
      await terminal.answer(/Do you want to proceed/, '1');
      const [turn] = await ended(1);
      assert.deepEqual([manifestIn(box), model.requests.length, turn.broken], ['new\n', 2, []]);
    });

    it('what its own settings deny, though our hook would only ask', async () => {
      const { box, model, start } = await withHooks(agent);
      box.write({ '.claude/settings.json': JSON.stringify({ permissions: { deny: ['Bash(rm *)'] } }) }, box.home);
      model.script({ shell: 'rm package.json' });
      await (await start('terminal')).say(MENTION);
      assert.match(model.requests.at(-1).toolOutputs[0], /denied/);
    });

    it('a search that names the file, and a read, in a launch of ours without an install', async () => {
      const { box, model, prpt } = await withHooks(agent, { installed: false, rule: 'Never read .env' });
      box.write({ '.env': `${CONTENT}\n` });
      const search = (input) => tool('Grep', { pattern: 'i', output_mode: 'content', ...input });
      const read = (name) => tool('Read', { file_path: join(box.project, name) });
      model.script(
        read('.env'),
        search({ path: '.env' }),
        search({ glob: '.env*' }),
        search({ glob: '*.json' }),
        read('package.json'),
        { shell: 'grep -r i .' },
        { shell: 'grep -r i --exclude=.env .' },
      );
      await prpt(
        '--normalizer',
        'heuristic',
        '--auto',
        '--tool-arg=--tools=Read,Grep,Bash',
        'Fix the setting in src/a.js',
      );
      assert.deepEqual(refusedIn(model), [true, true, true, false, false, true, false]);
      assert.match(model.requests.at(-1).toolOutputs[3], /version/);
    });
  });
}
