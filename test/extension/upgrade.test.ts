import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { upgradeWindow } from '../../src/extension/chat/format-1';
import { keepCopy, openWindowSession } from '../../src/extension/chat/window-session';
import { standingIn } from '../../src/session/constraints/standing';
import { deleteSession, listSessions } from '../../src/session/history';
import { currentId, openCurrent, peekCurrent, readSession } from '../../src/session/store';
import { fileInSnapshot } from '../../src/workspace/snapshots/read';
import { foldersOf, globalStorageOf, PROJECT_FILES, plantFormat1 } from '../support/format-1';
import { createProject } from '../turn/project';
import { memento } from './memento';

const fixture = (path) => readFileSync(join(import.meta.dirname, path), 'utf8');
const texts = (session) => standingIn(session).map(({ text }) => text);

describe('what version 1.0 stored', () => {
  let project;
  beforeEach(() => {
    project = createProject({ files: PROJECT_FILES, git: true });
  });
  afterEach(() => project.remove());

  const released = (more) => ({
    state: memento(),
    globalStorage: globalStorageOf(project.box),
    opened: project.project,
    folder: '',
    ...more,
  });

  function openWindow(more = {}, store = project.store) {
    const window = released(more);
    return openWindowSession({ state: window.state, key: 'window', store }, () => upgradeWindow(store, window));
  }

  it('opens both sessions whole, leaves each front end in its own, and changes no old file', async () => {
    const planted = plantFormat1(project.box);
    const id = await openWindow();
    const [editor, cli] = [await project.session(id), await project.session()];

    assert.deepEqual([texts(editor), texts(cli)], [['Do not touch migrations'], ['Never add dependencies']]);
    assert.deepEqual([editor.lastMessage, cli.lastMessage], ['The delay is documented.', 'The logger is in place.']);
    assert.equal(editor.handoff.content.goal, 'Add an attempts limit to src/retry.ts.');
    assert.deepEqual(
      (await listSessions(project.store)).map(({ title, current }) => [title, current]),
      [
        ['Add a logger to src/retry.ts.', true],
        ['Add an attempts limit to src/retry.ts. Do not touch migrations.', false],
      ],
    );

    const old = JSON.parse(planted[join(foldersOf(project.box).window, 'chat.json')]).value.map(({ card }) => card);
    const shown = ({ id, title, lines, sections, phase, prompt, context, lastMessage, receipt, decision }) => [
      [id, title, lines, sections],
      [phase, prompt, context, lastMessage, receipt, decision?.forward, decision?.spec],
    ];
    assert.equal(old.length, 4);
    assert.deepEqual(project.entries(id).map(shown), old.map(shown));
    for (const [path, content] of Object.entries(planted)) assert.deepEqual(readFileSync(path), content, path);
    assert.deepEqual(project.warnings, []);
  });

  it("still shows an old card's changes", async () => {
    plantFormat1(project.box);
    const [{ changes }] = project.entries(await openWindow());
    const read = (snapshot) => fileInSnapshot(project.checkout, snapshot, changes.files[0].path);
    assert.equal(await read(changes.before), PROJECT_FILES['src/retry.ts']);
    assert.match(await read(changes.after), /attempts = 3/);
  });

  it('resumes the old thread without repeating what it knows, and tells another agent', async () => {
    plantFormat1(project.box);
    const sessionId = await openWindow();
    const [{ id: thread }] = (await project.session(sessionId)).threads;
    const same = await project.play('Test delay', { sessionId });
    assert.deepEqual([same.run.resume, same.context], [thread, null]);
    const other = await project.begin('Review delay', { sessionId, agent: 'codex' });
    assert.match(other.context, /attempts limit.*Document delay.*Do not touch migrations/s);
  });

  it('keeps what prpt had retired, told and carried, and enforces no old constraint unasked', async () => {
    project.write({ 'session.json': fixture('../session/fixtures/session-v1.json') }, project.checkout.stateFolder);
    const peeked = peekCurrent(project.store);
    assert.equal(currentId(project.store), null);
    const session = await project.session();

    assert.equal(session.id, peeked.id);
    assert.deepEqual(
      session.constraints.map(({ text, state, confirmed }) => [text, state, confirmed]),
      [
        ['no new dependencies', 'retired', false],
        ['keep the public API', 'standing', false],
        ['sin tocar las migraciones', 'standing', false],
      ],
    );
    assert.deepEqual(session.handoff.content.extras, [{ title: 'How to test', text: 'Run `npm test`' }]);
    const { context, run } = await project.begin('Finish the export');
    assert.equal(run.resume, '0b9f6c1e-52d4-4c0a-9d57-3f1e8a7b6c21');
    assert.match(context, /CSV export.*keep the public API/s);
    assert.doesNotMatch(context, /Matched suppliers/);
  });

  it('opens a chat that only workspace state holds, with paths from the project root', async () => {
    const state = memento(JSON.parse(fixture('fixtures/workspace-state-v1.json')));
    const id = await openWindow({ state, opened: '/project', folder: 'pkg/web' });
    const turns = project.entries(id).filter(({ kind }) => kind === 'turn');

    assert.deepEqual(
      turns.map(({ phase }) => phase),
      ['finished', 'running', 'asking'],
    );
    assert.deepEqual(
      turns[0].changes.files.map(({ path }) => path),
      ['pkg/web/migrations/0042.sql', 'pkg/web/src/retry.ts'],
    );
    assert.equal(currentId(project.store), id, "prpt had no session, so it joins the window's");
  });

  it('loses only the card that is damaged, and says so', async () => {
    plantFormat1(project.box);
    const path = join(foldersOf(project.box).window, 'chat.json');
    writeFileSync(path, readFileSync(path, 'utf8').replace('"phase":"finished"', '"phase":7'));
    assert.equal(project.entries(await openWindow()).length, 3);
    assert.match(project.warnings.join(), /1 of the records from the earlier version/);
  });

  it('goes through again after it was cut off at any write, and doubles nothing', async () => {
    plantFormat1(project.box);
    let id = null;
    for (let allowed = 1; id === null; allowed++) {
      let writes = 0;
      const { store } = project.newCheckout({ onWrite: () => assert.ok(++writes < allowed) });
      id = await openWindow({}, store).catch(() => null);
    }
    assert.equal(project.entries(id).length, 4);
    assert.equal((await listSessions(project.store)).length, 2);
  });

  it('brings back neither session once it is deleted', async () => {
    plantFormat1(project.box);
    const state = memento();
    const id = await openWindow({ state });
    await keepCopy({ state, key: 'window', store: project.store }, readSession(project.store, id));
    await deleteSession(project.store, id);
    await deleteSession(project.store, await openCurrent(project.store));
    for (const each of [state, memento()]) await openWindow({ state: each });
    assert.deepEqual(
      (await listSessions(project.store)).map(({ isBlank }) => isBlank),
      [true],
    );
  });
});
