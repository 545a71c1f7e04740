import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listSessions } from '../../../src/session/history';
import { findSession } from '../../../src/session/store';
import { entryIds, readTurn } from '../../../src/turn/turn-store';
import { storeOf } from '../../hook/support';
import { PROJECT_FILES as FORMAT_1_FILES, plantFormat1 } from '../../support/format-1';
import { foldersOf, PROJECT_FILES, plantFormat2 } from '../../support/format-2';
import { ALLOWED, OFFLINE, prpt, prptJson } from '../../support/prpt';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { AGENTS } from './set-up';

describe('what earlier releases stored', () => {
  let box, model;
  const read = (path, folder = box.project) =>
    existsSync(join(folder, path)) ? readFileSync(join(folder, path), 'utf8') : null;
  const turnsIn = (sessionId) =>
    entryIds(storeOf(box), sessionId).map((id) => readTurn(storeOf(box), { sessionId, id }));
  const sessionCalled = async (start) =>
    (await listSessions(storeOf(box))).find(({ title }) => title.startsWith(start)).id;
  async function succeeds(...args) {
    const { exitCode, stderr, stdout } = await prpt(box, args);
    assert.equal(exitCode, 0, stderr);
    return stdout;
  }
  beforeEach(async () => {
    model = await startModel();
  });
  afterEach(() => {
    model.close();
    box.remove();
  });

  describe('in format 2', () => {
    beforeEach(() => {
      box = plantFormat2({ agents: AGENTS });
      box.useModel(model);
    });

    it('opens every session and turn with all that the user saw of it', () => {
      const folder = join(foldersOf(box).state, 'store/sessions');
      const stored = (...path) => JSON.parse(readFileSync(join(folder, ...path), 'utf8'));
      const ofSession = ({ title, records, remarks, constraints, threads, totals, lastMessage }) => [
        [title, totals, lastMessage, remarks.map(({ text }) => text)],
        records.map(({ summary, files, undone }) => [summary, files, undone?.files]),
        constraints.map(({ text, state, confirmed, forbids }) => [text, state, confirmed, forbids.paths]),
        threads.map(({ agent, id, isOurs }) => [agent, id, isOurs]),
      ];
      const ofTurn = ({ id, phase, source, prompt, agent, context, lastMessage, receipt, changes, undone }) => [
        [id, phase, source, prompt, agent, context, lastMessage, receipt, undone ?? []],
        changes?.files.map(({ path, change, added, removed }) => [path, change, added, removed]),
      ];
      let count = 0;
      for (const id of readdirSync(folder)) {
        const names = readdirSync(join(folder, id, 'turns')).filter((name) => name.endsWith('.json'));
        const [session, turns] = [stored(id, 'session.json'), names.map((name) => stored(id, 'turns', name))];
        assert.deepEqual(ofSession(findSession(storeOf(box), id)), ofSession(session));
        assert.deepEqual(turnsIn(id).map(ofTurn), turns.map(ofTurn));
        count += turns.length;
      }
      assert.ok(count >= 5);
    });

    it('lists its rules and its log, and ends the turn that was cut off', async () => {
      const { sessions } = await prptJson(box, ['sessions']);
      const cutOff = sessions.find(({ current }) => current);
      assert.deepEqual([cutOff.title, cutOff.state], ['Write the export in src/export.ts', 'idle']);
      assert.deepEqual([turnsIn(cutOff.id)[0].phase, read('src/export.ts')], ['interrupted', 'half\n']);
      const rules = await succeeds('constraints', '--session', await sessionCalled('Add an attempts'));
      for (const rule of ['Never edit package.json', 'Never add dependencies', 'Never push']) {
        assert.ok(rules.includes(rule), rules);
      }
      assert.ok((await prptJson(box, ['stats'])).turns.length >= 5);
    });

    it('redoes its undo, and undoes its turns from prpt and from hooks', async () => {
      const [limit, , firstNote, secondNote] = turnsIn(await sessionCalled('Add an attempts'));
      await succeeds('redo');
      assert.equal(read('src/logger.ts'), 'logger\n');
      await succeeds('undo', '--turn', secondNote.id);
      assert.equal(read('notes.txt'), 'one\n');
      await succeeds('undo', '--turn', firstNote.id);
      await succeeds('undo', '--turn', limit.id);
      assert.deepEqual(
        ['notes.txt', 'src/retry.ts', 'old.txt', 'src/limit.ts', 'src/export.ts'].map((path) => read(path)),
        ['', 'export const delay = 250;\n', 'old\n', null, 'half\n'],
      );
    });

    for (const first of ['project', 'worktree']) {
      it(`joins a worktree's sessions, log and undos to the project's, when the ${first} is opened first`, async () => {
        const { sessions } = await prptJson(box, ['sessions'], { cwd: box[first] });
        assert.deepEqual([sessions.length, (await prptJson(box, ['stats'])).turns.length], [3, 7]);
        assert.match(await succeeds('constraints', '--cwd', box.worktree), /Never edit old\.txt/);
        assert.doesNotMatch(await succeeds('constraints'), /Never edit old\.txt/);
        await succeeds('redo', '--cwd', box.worktree);
        assert.deepEqual([read('draft.txt', box.worktree), read('draft.txt')], ['draft\n', null]);
        await succeeds('undo', '--turn', turnsIn(await sessionCalled('Write a side note'))[0].id);
        assert.deepEqual([read('notes.txt', box.worktree), read('notes.txt')], ['', 'one\ntwo\n']);
      });
    }

    for (const agent of AGENTS) {
      it(`${agent}: goes on with an old session, under its rules`, async () => {
        await succeeds('install-hook', '--approve', '--tool', agent);
        const session = await sessionCalled('Add an attempts');
        model.script({ shell: 'echo 2 > package.json' }, { shell: 'echo three >> notes.txt' });
        const turn = await prptJson(box, [...OFFLINE, ...ALLOWED[agent], '--auto', '--session', session, 'Go on']);
        assert.deepEqual([turn.status, turn.filesChanged], ['finished', ['notes.txt']]);
        assert.equal(read('package.json'), PROJECT_FILES['package.json']);
        assert.match(model.requests.at(-1).raw, /attempts limit.*constraint: \\"Never edit package\.json/s);
      });
    }
  });

  it('in format 1: prpt goes on with its session, and can undo the new turn', async () => {
    box = createSandbox({ files: FORMAT_1_FILES, agents: ['claude'] });
    box.useModel(model);
    plantFormat1(box);
    const before = read('src/retry.ts');
    model.script({ shell: 'sh edit.sh' });
    await succeeds(...OFFLINE, ...ALLOWED.claude, '--auto', 'Add it again');
    assert.match(model.requests[0].raw, /Add a logger.*Never add dependencies/s);
    assert.notEqual(read('src/retry.ts'), before);
    await succeeds('undo', '--all');
    assert.equal(read('src/retry.ts'), before);
  });
});
