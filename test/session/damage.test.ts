import assert from 'node:assert/strict';
import { readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { standingIn } from '../../src/session/constraints/standing';
import { sessionFile } from '../../src/session/layout';
import { openCurrent, readSession } from '../../src/session/store';
import { currentIdIn, readUnchecked } from '../../src/session/unchecked';
import { createProject } from '../turn/project';

describe('a truncated file in the store', () => {
  let project, session;
  beforeEach(async () => {
    project = createProject();
    await project.play('Add a logger. Never edit package.json.');
    session = await project.session();
  });
  afterEach(() => project.remove());

  const pathOf = (name) => join(project.store.folder, name);
  function truncate(name, { withSpare }) {
    truncateSync(pathOf(name), 20);
    if (!withSpare) rmSync(`${pathOf(name)}.spare`);
  }

  it('loses nothing, also for the hook before a tool call, and is put right by the next writer', async () => {
    const names = ['current.json', sessionFile(session.id)];
    const whole = names.map((name) => readFileSync(pathOf(name), 'utf8'));
    for (const name of names) truncate(name, { withSpare: true });
    const { store, stateFolder, folder } = project.newCheckout();
    assert.deepEqual(readUnchecked(stateFolder, sessionFile(currentIdIn(stateFolder, folder))), session);
    assert.deepEqual(readSession(store, await openCurrent(store)), session);
    assert.equal(project.warnings.filter((text) => /spare copy is used/.test(text)).length, 2);
    await store.locked(async () => {});
    assert.deepEqual(
      names.map((name) => readFileSync(pathOf(name), 'utf8')),
      whole,
    );
  });

  it('with no spare: goes on in the latest session, and says so', async () => {
    truncate('current.json', { withSpare: false });
    assert.equal(await openCurrent(project.store), session.id);
    assert.equal(currentIdIn(project.checkout.stateFolder, project.project), session.id);
    assert.match(project.warnings.join(), /the one used last goes on: "Add a logger/);
  });

  it('with no spare: takes the rules from the latest turn, and says so', async () => {
    truncate(sessionFile(session.id), { withSpare: false });
    await project.play('Test the logger');
    assert.deepEqual(
      standingIn(await project.session()).map(({ text }) => text),
      ['Never edit package.json'],
    );
    assert.equal(project.warnings.filter((text) => /The 1 rule of its latest turn is back/.test(text)).length, 1);
  });
});
