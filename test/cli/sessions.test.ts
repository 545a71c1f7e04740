import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { withSummary } from '../../src/session/memory';
import { startSession, updateSession } from '../../src/session/store';
import { OFFLINE, prpt, prptJson } from '../support/prpt';
import { createProject } from '../turn/project';

describe('prpt sessions', () => {
  let project, first, second;
  beforeEach(async () => {
    project = createProject();
    first = (await project.play('Add a logger. Never add dependencies.')).sessionId;
    const rotating = await project.play('Rotate the log files');
    await updateSession(project.store, first, (session) => withSummary(session, rotating.id, 'Added daily logs'));
    await startSession(project.store);
    second = (await project.play('Fix the import')).sessionId;
  });
  afterEach(() => project.remove());

  const run = (...args) => prpt(project.box, args);
  const listed = async (...args) => {
    const { sessions } = JSON.parse((await run('sessions', '--json', ...args)).stdout);
    return sessions.map(({ title, turns, current, state }) => [title, turns, current, state]);
  };

  it('lists the newest first, says which is at work, and searches the turns too', async () => {
    await project.begin('Add levels', { sessionId: first });
    assert.deepEqual((await listed()).sort(), [
      ['Add a logger. Never add dependencies.', 2, false, 'running'],
      ['Fix the import', 1, true, 'idle'],
    ]);
    const { stdout } = await run('sessions', '--search', 'ROTATE');
    assert.match(stdout, new RegExp(`^ +${first.slice(0, 8)} .* 2 turns +Add a logger.* \\(running\\)$`));
    assert.equal((await listed('--search', 'daily')).length, 1);
    const { exitCode, stderr } = await run('sessions', '--delete', first);
    assert.deepEqual([exitCode, /at work/.test(stderr)], [1, true]);
  });

  it('works in another session without leaving the current one, and switches on request', async () => {
    const args = ['--dry-run', ...OFFLINE, '--tool', 'codex', '--session', first.slice(0, 8), 'Test the logger'];
    assert.match((await prptJson(project.box, args)).context, /Rotate the log files.*Never add dependencies/s);
    assert.equal((await project.session()).id, second);
    await run('sessions', '--switch', first.slice(0, 8));
    assert.match((await run('constraints')).stdout, /^1\. Never add dependencies/);
  });

  it('renames and deletes, and names a session that is not there', async () => {
    assert.deepEqual(await listed('--session', first, '--rename', 'Logging', '--delete', second), [
      ['New session', 0, true, 'idle'],
      ['Logging', 2, false, 'idle'],
    ]);
    assert.ok(!readdirSync(join(project.store.folder, 'sessions')).includes(second));
    const { exitCode, stderr } = await run('sessions', '--switch', second);
    assert.deepEqual([exitCode, /There is no session/.test(stderr)], [2, true]);
  });
});
