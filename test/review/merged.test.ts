import assert from 'node:assert/strict';
import { sessionChanges } from '../../src/review/changes';
import { stageChanges } from '../../src/review/commit';
import { discardSession, mergeSession, restoreSession } from '../../src/turn/worktrees/end';
import { startWorktreeSession } from '../../src/turn/worktrees/start';
import { chooseUndo } from '../../src/undo/choice';
import { carryOut } from '../../src/undo/undo';
import { createReviewProject } from './project';

describe('the turns of a worktree session', () => {
  let project, checkout, sessionId, folder;
  beforeEach(async () => {
    project = createReviewProject();
    ({ checkout } = project);
    const { worktree } = await startWorktreeSession(checkout, { withChanges: false, earlierId: null });
    ({ sessionId, folder } = worktree);
    const work = async (agent) => {
      await agent.replace('a.txt', 'line 5\n', 'theirs\n', { cwd: folder });
      await agent.run('echo new > b.txt', { cwd: folder });
    };
    await project.turn('Write theirs.', work, { sessionId, cwd: folder });
    project.byHand('line 20', 'mine');
  });
  afterEach(() => project.remove());

  const reviewed = async () => (await sessionChanges(checkout, sessionId)).files.map(({ path }) => path);
  const undo = () => carryOut(checkout, chooseUndo(checkout, { sessionId }));

  it('are reviewed and staged in the checkout that they were merged into, without its own work', async () => {
    await mergeSession(checkout, sessionId);
    const changes = await sessionChanges(checkout, sessionId);
    assert.deepEqual([changes.notes, (await stageChanges(checkout, changes)).refused], [[], []]);
    assert.deepEqual(project.diff('--cached'), ['-line 5', '+theirs', '+new']);
    assert.deepEqual(project.diff(), ['-line 20', '+mine']);
  });

  it('stage no marker and none of my lines after a conflict that one of them resolved', async () => {
    project.byHand('line 5', 'ours');
    assert.equal((await mergeSession(checkout, sessionId)).status, 'conflict');
    const resolve = (agent) => agent.edit('a.txt', (text) => text.replace(/^[<=>]{7}.*\n/gm, ''), { cwd: folder });
    await project.turn('Resolve it.', resolve, { sessionId, cwd: folder });
    await mergeSession(checkout, sessionId);
    const { refused } = await stageChanges(checkout, await sessionChanges(checkout, sessionId));
    assert.deepEqual([refused.map(({ path }) => path), project.diff('--cached')], [['a.txt'], ['+new']]);
  });

  it('have nothing to review once their commit was merged', async () => {
    project.shell('git add -A && git commit -qm theirs', folder);
    await mergeSession(checkout, sessionId);
    assert.deepEqual(await reviewed(), []);
  });

  it('are undone there, and the undo is redone', async () => {
    await mergeSession(checkout, sessionId);
    assert.deepEqual((await undo()).refused, []);
    assert.deepEqual([project.diff(), project.read('b.txt')], [['-line 20', '+mine'], null]);
    await project.redo();
    assert.deepEqual(await reviewed(), ['a.txt', 'b.txt']);
  });

  it('belong to the worktree again once it is restored', async () => {
    await mergeSession(checkout, sessionId);
    await restoreSession(checkout, sessionId);
    await undo();
    assert.deepEqual([project.read('b.txt', folder), project.read('b.txt')], [null, 'new\n']);
  });

  it('never touch the checkout after a discard', async () => {
    project.write({ 'b.txt': 'new\n' });
    await discardSession(checkout, sessionId);
    await assert.rejects(undo, /worktree that is gone/);
    assert.deepEqual([await reviewed(), project.read('b.txt')], [[], 'new\n']);
  });
});
