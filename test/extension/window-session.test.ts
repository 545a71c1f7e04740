import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { keepCopy, openWindowSession } from '../../src/extension/chat/window-session';
import { deleteSession } from '../../src/session/history';
import { currentId, findSession, openStore, startSession } from '../../src/session/store';
import { createProject } from '../turn/project';
import { memento } from './memento';

describe("a window's session", () => {
  let project, window, session;
  const reopen = () => openWindowSession(window, async () => null);
  beforeEach(async () => {
    project = createProject();
    window = { state: memento(), key: 'window', store: project.store };
    await project.play('Add a logger. Never add dependencies.', { sessionId: await reopen() });
    session = await project.session();
    await keepCopy(window, session);
  });
  afterEach(() => project.remove());

  it('stays when a script starts a new one, which a new window then joins', async () => {
    const { id } = await startSession(project.store);
    assert.equal(await reopen(), session.id);
    assert.equal(currentId(project.store), id);
    assert.equal(await openWindowSession({ ...window, state: memento() }, async () => null), id);
  });

  it('comes back from workspace state when the store is lost', async () => {
    rmSync(project.store.folder, { recursive: true });
    assert.equal(await reopen(), session.id);
    assert.deepEqual(await project.session(), session);
    assert.match((await project.begin('Test it', { agent: 'codex' })).context, /Add a logger.*Never add dependencies/s);
  });

  it('comes back from a copy of format 2', async () => {
    await window.state.update('window', { v: 2, session: { ...session, v: 2 } });
    rmSync(project.store.folder, { recursive: true });
    assert.equal(await reopen(), session.id);
    assert.deepEqual(await project.session(), session);
  });

  it('does not go to another project at the same path', async () => {
    const store = openStore(`${project.store.stateFolder}-2`, { warn: assert.fail });
    for (const copy of [window.state.get('window'), { v: 2, session: { ...session, v: 2 } }, undefined]) {
      await window.state.update('window', copy);
      const id = await openWindowSession({ ...window, store, isFirstAtItsPath: false }, assert.fail);
      assert.deepEqual([id === session.id, findSession(store, session.id)], [false, null]);
    }
  });

  it('prefers the store to an older copy', async () => {
    await project.play('Test the logger');
    await reopen();
    assert.equal((await project.session()).totals.turns, 2);
  });

  it('does not come back once it is deleted', async () => {
    await deleteSession(project.store, session.id);
    assert.notEqual(await reopen(), session.id);
    assert.equal(findSession(project.store, session.id), null);
  });
});
