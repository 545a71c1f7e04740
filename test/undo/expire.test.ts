import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { deleteSession } from '../../src/session/history';
import { checkUndo } from '../../src/setup/doctor/undo';
import { DAY_MS, HOUR_MS } from '../../src/text/time';
import { dropUnusedCopies, expireCopies } from '../../src/undo/expire';
import { hashOf, objectPath } from '../../src/workspace/snapshots/objects';
import { storeOf } from '../../src/workspace/snapshots/reference';
import { stateFolder } from '../../src/workspace/state-folder';
import { createUndoProject } from './stand-in';

describe('copies that no turn can use', () => {
  let project;
  beforeEach(() => {
    project = createUndoProject({ files: { a: 'start\n', kept: 'never edited\n' } });
  });
  afterEach(() => project.remove());

  const isCopied = (text) => existsSync(objectPath(storeOf(project.checkout), hashOf(Buffer.from(text))));

  it('go with their session, and the rest with the last one', async () => {
    const first = await project.turn('First', 'echo secret > a; echo secret > b');
    await project.undo();
    const agent = await project.startBeside('Second');
    await agent.run('echo second > a');
    const second = await agent.end();

    await deleteSession(project.store, first.sessionId);
    await dropUnusedCopies(project.checkout);
    assert.equal(isCopied('secret\n'), false);
    await project.undo();
    assert.equal(project.read('a'), 'start\n');

    await deleteSession(project.store, second.sessionId);
    await dropUnusedCopies(project.checkout);
    assert.deepEqual(['start\n', 'second\n', 'never edited\n'].filter(isCopied), []);
  });

  it('go from a project that was deleted, when another is used', async () => {
    await project.turn('First', 'echo turn > a');
    project.write({ a: '' }, join(project.root, 'other'));
    const other = { stateFolder: stateFolder(join(project.root, 'other'), project.env) };
    rmSync(project.project, { recursive: true });
    await expireCopies(other, Date.now() + 13 * DAY_MS);
    assert.ok(isCopied('start\n'));
    await expireCopies(other, Date.now() + 100 * DAY_MS);
    assert.deepEqual(['start\n', 'turn\n', 'never edited\n'].filter(isCopied), []);
  });

  it("go from between a turn's steps after a day, while the turn can still be undone and redone", async () => {
    await project.turn('Twice', async ({ run }) => {
      await run('echo draft > a');
      await run('echo final > a');
    });
    await expireCopies(project.checkout, Date.now() + 2 * HOUR_MS);
    assert.ok(isCopied('draft\n'));
    await project.undo();
    await expireCopies(project.checkout, Date.now() + 2 * DAY_MS);
    await project.redo();
    assert.deepEqual([isCopied('draft\n'), project.read('a'), (await project.undo()).files], [false, 'final\n', ['a']]);
  });

  it('are counted by the doctor until then', async () => {
    project.write({ noise: randomBytes(2 ** 20) });
    await project.turn('First', 'echo turn > a');
    const { detail } = await checkUndo(project.checkout.stateFolder, project.env);
    assert.equal(
      detail,
      'On. Copies of files take 1.0 MB for this project and 1.0 MB for all, and are kept for 14 days.',
    );
  });
});
