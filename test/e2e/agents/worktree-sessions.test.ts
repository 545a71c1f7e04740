import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cleanedAwayMessage } from '../../../src/setup/hooks/cleaned';
import { hookState } from '../../../src/setup/hooks/state';
import { install, stateOf } from '../../hook/support';
import { ALLOWED, OFFLINE, prpt, prptJson } from '../../support/prpt';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { waitFor } from '../../support/wait';
import { AGENTS } from './set-up';

describe('prpt with sessions in worktrees', () => {
  let box, model;
  beforeEach(async () => {
    model = await startModel();
    box = createSandbox({ files: { 'a.txt': 'start\n', 'b.txt': 'b\n', '.gitignore': 'ready\n' }, agents: AGENTS });
    box.useModel(model);
  });
  afterEach(() => {
    model.close();
    box.remove();
  });

  const read = (path, folder = box.project) => readFileSync(join(folder, path), 'utf8');
  const start = (...args) => prptJson(box, ['new-session', '--worktree', ...args]);
  const turn = (agent, { id }, prompt) =>
    prptJson(box, [...OFFLINE, ...ALLOWED[agent], '--pass-through', '--session', id, prompt]);

  it('runs both agents at once on one file, merges one, meets the conflict in the other, and loses nothing', async () => {
    const sessions = { claude: await start(), codex: await start() };
    box.write({ 'b.txt': 'mine\n' });
    async function whenBothAsk({ body }) {
      await waitFor('both agents', () => model.requests.length >= 2);
      return { shell: `echo ${body.messages ? 'claude' : 'codex'} > a.txt` };
    }
    model.script(whenBothAsk, whenBothAsk);
    const turns = await Promise.all(AGENTS.map((agent) => turn(agent, sessions[agent], 'Sign a.txt')));
    assert.deepEqual(
      turns.map(({ filesChanged }) => filesChanged),
      [['a.txt'], ['a.txt']],
    );
    assert.deepEqual(
      [read('a.txt'), ...AGENTS.map((agent) => read('a.txt', sessions[agent].folder))],
      ['start\n', 'claude\n', 'codex\n'],
    );

    const merge = ({ id }) => prptJson(box, ['sessions', '--merge', id]);
    assert.equal((await merge(sessions.claude)).exitCode, 0);
    const { exitCode, conflicts } = await merge(sessions.codex);
    assert.deepEqual([exitCode, conflicts, read('a.txt')], [1, ['a.txt'], 'claude\n']);
    model.script({ shell: "sed -i.old '/^[<=>]/d' a.txt; rm a.txt.old" });
    await turn('codex', sessions.codex, 'Resolve the merge conflicts');
    assert.match(model.requests.at(-1).raw, /now have conflict markers/);
    assert.equal((await merge(sessions.codex)).exitCode, 0);
    assert.deepEqual([read('a.txt'), read('b.txt')], ['codex\nclaude\n', 'mine\n']);
    assert.deepEqual([box.git('branch'), box.git('status', '--porcelain')], ['* main\n', ' M a.txt\n M b.txt\n']);

    model.script({ shell: 'echo later > c.txt' });
    await turn('codex', sessions.codex, 'Go on');
    assert.equal(read('c.txt'), 'later\n');
  });

  for (const agent of AGENTS) {
    it(`${agent}: holds rules there, and undoes there`, async () => {
      await install(box, { agents: [agent], approve: true });
      const session = await start();
      await prpt(box, ['constraints', '--add', 'Never edit b.txt'], { cwd: session.folder });
      model.script({ shell: 'echo x > b.txt' }, { shell: 'echo x > a.txt' });
      await turn(agent, session, 'Change the files');
      assert.deepEqual([read('a.txt', session.folder), read('b.txt', session.folder)], ['x\n', 'b\n']);
      await prpt(box, ['undo'], { cwd: session.folder });
      assert.deepEqual(
        [box.git('-C', session.folder, 'status', '--porcelain'), box.git('status', '--porcelain')],
        ['', ''],
      );
    });
  }

  it('counts the hooks of the main checkout in a worktree, and says when git clean has taken them', async () => {
    await install(box, { approve: true });
    const session = await start();
    for (const agent of AGENTS) assert.equal((await hookState(agent, session.folder, box.env)).state, 'active');
    box.git('clean', '-fdx');
    assert.match(
      (await turn('codex', session, 'Say hello')).stderr,
      /Claude Code and Codex have gone.*prpt install-hook/,
    );
    await prpt(box, ['install-hook', '--tool', 'codex']);
    await prpt(box, ['uninstall-hook', '--tool', 'claude']);
    assert.equal((await hookState('codex', session.folder, box.env)).state, 'active');
    assert.equal(cleanedAwayMessage(stateOf(box), box.project), null);
  });

  it('keeps the set-up command, and discards and restores', async () => {
    assert.equal(existsSync(join((await start()).folder, 'ready')), false);
    await start('--set-up', 'echo yes > ready');
    const session = await start();
    assert.equal(read('ready', session.folder), 'yes\n');
    box.write({ 'a.txt': 'work\n' }, session.folder);
    const { stdout } = await prpt(box, ['sessions', '--discard', session.id.slice(0, 8)]);
    assert.match(stdout, /Changes to 1 file: a\.txt\nIgnored by git: ready\n.*14 days: prpt sessions --restore/);
    const refused = await prpt(box, [...OFFLINE, '--session', session.id, 'Go on']);
    assert.deepEqual([refused.exitCode, /was discarded/.test(refused.stderr), model.requests], [1, true, []]);
    await prpt(box, ['sessions', '--restore', session.id]);
    assert.equal(read('a.txt', session.folder), 'work\n');
    const failed = await start('--set-up', 'echo oops; exit 3');
    assert.deepEqual([failed.exitCode, existsSync(failed.folder)], [1, true]);
    assert.match(failed.stderr, /exit code 3.*oops/s);
  });
});
