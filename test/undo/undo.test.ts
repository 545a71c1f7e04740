import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { contextFor } from '../../src/session/context';
import { carriedTurns } from '../../src/session/memory';
import { DAY_MS } from '../../src/text/time';
import { readTurn } from '../../src/turn/turn-store';
import { snapshotBefore } from '../../src/turn/watch-files';
import { chooseRedo, chooseUndo } from '../../src/undo/choice';
import { carryOut } from '../../src/undo/undo';
import { expireSnapshots } from '../../src/workspace/snapshots/expire';
import { fileInSnapshot } from '../../src/workspace/snapshots/read';
import { createProject } from '../turn/project';

describe('undoing turns', () => {
  let project;
  let checkout;
  beforeEach(() => {
    project = createProject({ files: { a: 'start' } });
    ({ checkout } = project);
  });
  afterEach(() => project.remove());

  const read = (path) => readFileSync(join(project.project, path), 'utf8');
  const edit = (prompt, files) =>
    project.play(prompt, { work: () => project.write(files), outcome: { lastMessage: 'It is all in place.' } });
  const undo = (request = {}) => carryOut(checkout, chooseUndo(checkout, request));
  const redo = () => carryOut(checkout, chooseRedo(checkout));

  it('stops claiming the work in memory and to a fresh thread, until it is redone', async () => {
    await edit('Add paging', { a: 'turn', b: 'turn' });
    const memory = async () => carriedTurns(await project.session()).join();
    const inForce = { own: [], unaccepted: [], stated: [], lifted: [] };
    const told = async () =>
      contextFor({ session: await project.session(), thread: null, inForce, readExchange: () => null }).text;
    await undo({ paths: ['b'] });
    assert.equal(await memory(), 'Add paging. Files: a (the user undid b)');
    await undo();
    assert.equal(await memory(), 'Undone by the user, so no longer in the files: Add paging');
    assert.doesNotMatch(await told(), /all in place/);
    await redo();
    await redo();
    assert.equal(await memory(), 'Add paging. Files: a, b');
    assert.match(await told(), /all in place/);
  });

  it('tells the agent that there was more, when more was undone than a session keeps remarks for', async () => {
    const files = Array.from({ length: 12 }, (_, n) => `file${n}`);
    await edit('Add many', Object.fromEntries(files.map((name) => [name, 'turn'])));
    for (const file of files) await undo({ paths: [file] });
    assert.match((await project.begin('What now?')).context, /other changes too.*made to file3\..*made to file11\./s);
  });

  it('records an undo once when it is asked for twice at once', async () => {
    await edit('Change a', { a: 'turn' });
    const results = await Promise.allSettled([undo(), undo()]);
    assert.deepEqual(results.map(({ status }) => status).sort(), ['fulfilled', 'rejected']);
    await redo();
    assert.equal(read('a'), 'turn');
  });

  it('does not call undone what a turn changes when it wakes up after an undo', async () => {
    const turn = await edit('Change a', { a: 'turn' });
    await undo();
    project.write({ a: 'later' });
    await project.finish(turn, { threadId: turn.run.threadId });
    assert.deepEqual(readTurn(project.store, turn).undone, []);
    assert.deepEqual(carriedTurns(await project.session()), ['Change a. Files: a']);
    await undo();
    assert.equal(read('a'), 'start');
  });

  it("can redo after the turn's own snapshots have expired, and then says why it cannot undo", async () => {
    await edit('Change a', { a: 'turn' });
    await sleep(5);
    const between = Date.now();
    await undo();
    await expireSnapshots(checkout, { now: between + 14 * DAY_MS });
    await redo();
    assert.equal(read('a'), 'turn');
    assert.throws(undo, /“Change a” cannot be undone: its snapshot has expired/);
  });

  it('compares a turn that was seen late with the project as an undo left it', async () => {
    await edit('Change a', { a: 'turn' });
    await undo();
    await sleep(30);
    const begunAt = Date.now();
    await sleep(30);
    project.write({ a: 'at once' });
    const { run } = await snapshotBefore(checkout, [], { begunAt });
    assert.equal(await fileInSnapshot(checkout, run.snapshot, 'a'), 'start');
  });
});
