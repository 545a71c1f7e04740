import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { checkoutsOf } from '../../../src/workspace/checkouts';
import { faultsOf, install, turnsOf } from '../../hook/support';
import { ALLOWED, OFFLINE, prpt, prptJson } from '../../support/prpt';
import { AGENTS, cleanUp, setUp } from './set-up';

const FILES = { 'package.json': '{}\n', 'src/api/b.js': 'b\n', 'src/ui.js': 'ui\n' };
const BY_HAND = {
  claude: ['-p', '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,EnterWorktree,ExitWorktree'],
  codex: ['exec', '-s', 'workspace-write'],
};
const ENTER = { blocks: [{ type: 'tool_use', name: 'EnterWorktree', input: { name: 'side' } }] };
const WORK = [{ shell: 'echo x > src/ui.js' }, { shell: 'echo changed > src/api/b.js' }, { text: 'Changed it.' }];

describe('a project with worktrees, on the real agents', () => {
  let box, model;
  afterEach(cleanUp);

  async function start(agent, { global = false } = {}) {
    ({ box, model } = await setUp(agent, { files: FILES }));
    await install(box, { agents: [agent], approve: true, global });
    await prpt(box, ['constraints', '--add', 'Only touch src/api/']);
  }
  const read = (folder, path) => readFileSync(join(folder, path), 'utf8');
  const byHand = (agent, args, cwd = box.project) =>
    execa(join(box.bin, agent), [...BY_HAND[agent], ...args, '--', 'Change the API'], {
      cwd,
      env: box.env,
      extendEnv: false,
      input: '',
    });
  const viaPrpt = (agent, args = [], cwd = box.project, prompt = 'Change the API') =>
    prptJson(box, [...OFFLINE, ...ALLOWED[agent], '--pass-through', ...args, prompt], { cwd });
  function linked() {
    box.git('worktree', 'add', '--quiet', join(box.root, 'side'));
    return join(box.root, 'side');
  }

  const WAYS = {
    claude: {
      'EnterWorktree, by hand': () => byHand('claude', []),
      'EnterWorktree, from prpt': () => viaPrpt('claude', ['--tool-arg=--allowedTools=EnterWorktree']),
      '--worktree': () => byHand('claude', ['--worktree', 'side']),
      'a linked worktree, by hand': () => byHand('claude', [], linked()),
      'a linked worktree, from prpt': () => viaPrpt('claude', [], linked()),
    },
    codex: {
      '--worktree, with global hooks': () => byHand('codex', ['--worktree']),
      'a linked worktree, by hand, with global hooks': () => byHand('codex', [], linked()),
      'a linked worktree, by hand, after an install': async () => {
        const folder = linked();
        await install(box, { agents: ['codex'] });
        await byHand('codex', [], folder);
      },
      'a linked worktree, from prpt': () => viaPrpt('codex', [], linked()),
    },
  };

  for (const agent of AGENTS) {
    for (const [way, run] of Object.entries(WAYS[agent])) {
      it(`${agent}, ${way}: holds the rule there, lists the edit, and undoes only that`, async () => {
        await start(agent, { global: way.includes('global') });
        model.script(...(way.startsWith('Enter') ? [ENTER] : []), ...WORK);
        await run();
        const [, { folder }] = checkoutsOf(box.project);
        const filesIn = (root) => Object.keys(FILES).map((path) => read(root, path));
        assert.deepEqual(filesIn(folder), ['{}\n', 'changed\n', 'ui\n']);
        assert.match(model.requests.at(-1).toolOutputs.at(-2), /constraint: "Only touch src\/api\/"/);

        await prpt(box, ['sessions']);
        const [{ phase, lastMessage, changes, broken }, ...more] = turnsOf(box);
        assert.deepEqual([phase, lastMessage, broken, more, faultsOf(box)], ['finished', 'Changed it.', [], [], []]);
        assert.deepEqual(
          changes.files.map(({ path }) => path),
          ['src/api/b.js'],
        );
        const undone = await prptJson(box, ['undo'], { cwd: way.startsWith('Enter') ? box.project : folder });
        assert.deepEqual([undone.exitCode, undone.files], [0, ['src/api/b.js']]);
        for (const root of [folder, box.project]) assert.deepEqual(filesIn(root), Object.values(FILES));
      });
    }

    it(`${agent}: keeps its session, rules and undo when the project is renamed`, async () => {
      await start(agent);
      model.script({ shell: 'echo first > src/api/b.js' }, { text: 'The first step is done.' });
      const { turnId } = await viaPrpt(agent);
      const renamed = join(box.root, 'renamed');
      renameSync(box.project, renamed);
      const undone = await prptJson(box, ['undo', '--turn', turnId], { cwd: renamed });
      assert.deepEqual([undone.exitCode, read(renamed, 'src/api/b.js')], [0, 'b\n']);

      model.script(...WORK);
      const next = await viaPrpt(agent, [], renamed, 'Do it differently');
      assert.match(model.requests.at(-1).raw, /The first step is done/);
      assert.deepEqual([next.status, read(renamed, 'src/api/b.js')], ['finished', 'changed\n']);
      // Codex keeps its trust and its approval of hooks by path.
      if (agent === 'codex') assert.match(next.stderr, /src\/ui\.js changed under "Only touch src\/api\/"/);
      else assert.equal(read(renamed, 'src/ui.js'), 'ui\n');
    });

    it(`${agent}: starts clean in a new project at the path of a deleted one`, async () => {
      await start(agent);
      model.script({ shell: 'rm src/api/b.js' }, { text: 'The old work is done.' });
      await viaPrpt(agent);
      rmSync(box.project, { recursive: true });
      mkdirSync(box.project);
      box.git('init', '--quiet');
      assert.match((await prpt(box, ['undo'])).stderr, /No turn has changes to undo/);
      await viaPrpt(agent, [], box.project, 'Say hello');
      assert.doesNotMatch(model.requests.at(-1).raw, /old work|Change the API|Only touch/);
      assert.equal(existsSync(join(box.project, 'src')), false);
    });
  }

  it('codex --worktree from prpt, where no hook runs: lists the files, names the broken rule, and undoes them', async () => {
    await start('codex');
    model.script(...WORK);
    const { filesChanged, brokenConstraints } = await viaPrpt('codex', ['--tool-arg=--worktree']);
    assert.deepEqual(
      [filesChanged, brokenConstraints.map(({ file }) => file)],
      [['src/api/b.js', 'src/ui.js'], ['src/ui.js']],
    );
    assert.equal((await prpt(box, ['undo'])).exitCode, 0);
    assert.equal(box.git('-C', checkoutsOf(box.project)[1].folder, 'status', '--porcelain'), '');
  });
});
