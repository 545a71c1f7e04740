import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { contextFor } from '../../src/session/context';
import { carriedTurns } from '../../src/session/memory';
import { DAY_MS } from '../../src/text/time';
import { readTurn, updateTurn } from '../../src/turn/turn-store';
import { changesIn, snapshotBefore } from '../../src/turn/watch-files';
import { expireSnapshots } from '../../src/workspace/snapshots/expire';
import { manifestsFolder } from '../../src/workspace/snapshots/manifest';
import { hashOf, objectPath } from '../../src/workspace/snapshots/objects';
import { storeOf } from '../../src/workspace/snapshots/reference';
import { authors, createUndoProject, numbered, refusals } from './stand-in';

describe('undoing turns', () => {
  let project;
  let checkout;
  let read;
  let undo;
  let redo;
  function open(options = {}) {
    project = createUndoProject({ files: { a: 'start', '.gitignore': 'dist/\n' }, ...options });
    ({ checkout, read, undo, redo } = project);
  }
  function reopen(options) {
    project.remove();
    open(options);
  }
  beforeEach(() => open());
  afterEach(() => project.remove());

  async function edit(prompt, files) {
    const agent = await project.start(prompt);
    for (const [name, text] of Object.entries(files)) await agent.edit(name, () => text);
    return agent.end('It is all in place.');
  }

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
    assert.equal(await memory(), 'Add paging. Files: a, b (not checked)');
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
    const agent = await project.start('Change a');
    await agent.edit('a', () => 'turn');
    const turn = await agent.end();
    await undo();
    await agent.edit('a', () => 'later');
    await agent.end();
    assert.deepEqual(readTurn(project.store, turn).undone, []);
    assert.deepEqual(carriedTurns(await project.session()), ['Change a. Files: a (not checked)']);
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
    await assert.rejects(undo(), /“Change a” cannot be undone: its snapshot has expired/);
  });

  /** A turn whose command, which `write` stands for, was over before its snapshot was taken. */
  async function seenLate(command, write) {
    await sleep(30);
    const begunAt = Date.now();
    await sleep(30);
    project.write(write);
    const step = { kind: 'command', id: 'typed', at: begunAt, endedAt: Date.now(), command };
    await sleep(150);
    const { run: late } = await snapshotBefore(checkout, [], { begunAt });
    return project.play('Seen late', {
      steps: [{ ...step, exitCode: 0, output: '', isBackground: false }],
      work: (begun) => updateTurn(project.store, begun, ({ run }) => ({ run: { ...run, ...late } })),
    });
  }

  it('compares a turn that was seen late with the project as an undo left it', async () => {
    await edit('Change a', { a: 'turn' });
    await undo();
    const turn = await seenLate('printf "at once" > a', { a: 'at once' });
    // What it is compared with may lack an edit of the user's, so the user is asked.
    assert.deepEqual([authors(turn), (await undo()).files], [['a during printf "at once" > a'], []]);
    assert.deepEqual([(await undo({ all: true })).files, read('a')], [['a'], 'start']);
  });

  it('does not delete a file that I made between the turns, when a turn that was seen late added to it', async () => {
    await edit('Change a', { a: 'turn' });
    project.write({ notes: 'mine\n' });
    const turn = await seenLate('echo more >> notes', { notes: 'mine\nmore\n' });
    assert.deepEqual([authors(turn), (await undo()).files], [['notes during echo more >> notes'], []]);
    assert.equal(read('notes'), 'mine\nmore\n');
  });

  it('undoes what its steps named when the snapshot from its start is lost', async () => {
    await project.turn('Change a', async ({ turn, run }) => {
      await run('echo turn > a');
      writeFileSync(join(manifestsFolder(storeOf(checkout)), turn.run.snapshot), 'damaged');
    });
    assert.deepEqual([(await undo()).files, read('a')], [['a'], 'start']);
  });

  it('refuses the latest turn, and undoes no earlier one, when something rewrote its file', async () => {
    await edit('First', { b: 'first' });
    await project.turn('Second', async ({ run }) => {
      await run('echo turn > a');
      project.write({ a: 'formatted' });
    });
    for (const _ of [1, 2]) assert.deepEqual(refusals(await undo()), ['a has later edits that clash']);
    assert.equal(read('b'), 'first');
  });

  it('stops at a turn whose script may have changed what it cannot undo', async () => {
    reopen({ hooks: 'none', copiesWrites: false });
    const first = await edit('First', { b: 'first' });
    await project.turn('Second', async ({ run }) => {
      await run(`node -e "fs.writeFileSync('a', 'turn')"`);
      await sleep(150);
      project.write({ a: 'formatted' });
    });
    await assert.rejects(undo(), new RegExp(`“Second” cannot be undone. Something else wrote a last.*${first.id}`));
    await undo({ paths: ['a'] });
    assert.deepEqual([read('a'), read('b'), (await undo()).files], ['start', 'first', ['b']]);

    await project.turn('Build', `node -e "fs.mkdirSync('dist'); fs.writeFileSync('dist/x', '')"`);
    await assert.rejects(undo(), /“Build” cannot be undone. Ignored files changed too/);
  });

  it('passes over a turn that changed nothing, whatever the user did meanwhile', async () => {
    await edit('First', { b: 'first' });
    await project.turn('Ask', ({ run }) => run('cat a', { meanwhile: () => project.write({ a: 'mine' }) }));
    assert.deepEqual([(await undo()).files, read('a')], [['b'], 'mine']);
  });

  it('refuses on another branch by its name, and does not use the turn up', async () => {
    project.git('switch', '-qc', 'feature');
    await edit('Change a', { a: 'turn' });
    project.shell('git commit -qam Turn; git switch -q main');
    await assert.rejects(undo({ force: true }), /belong to the branch feature, and you are on main/);
    project.git('switch', '-q', 'feature');
    assert.deepEqual([(await undo()).files, read('a')], [['a'], 'start']);
    project.shell('git commit -qam Undone; git switch -q main');
    await assert.rejects(redo(), /Switch to feature to redo them/);
    project.git('branch', '-D', 'feature');
    assert.deepEqual([(await redo()).files, read('a')], [['a'], 'turn']);
  });

  it('brings back my edit that a forced redo overwrote', async () => {
    await edit('Change a', { a: 'turn', b: 'turn' });
    await undo();
    project.write({ a: 'mine' });
    assert.deepEqual(refusals(await redo()), ['a has later edits that clash']);
    await redo({ force: true });
    assert.equal(read('a'), 'turn');
    await undo();
    assert.deepEqual([read('a'), read('b')], ['mine', null]);
  });

  it('redoes one file, from whichever undo took it', async () => {
    await edit('First', { a: 'turn', b: 'turn' });
    await edit('Second', { c: 'turn' });
    await undo();
    await undo();
    assert.deepEqual([(await redo({ paths: ['c'] })).files, (await redo({ paths: ['b'] })).files], [['c'], ['b']]);
    await assert.rejects(redo({ paths: ['b'] }), /no undo of b to redo/);
    assert.deepEqual([read('a'), (await redo()).files], ['start', ['a']]);
  });

  it('ends at the tree after the first turn, in whatever order two later ones are undone', async () => {
    await edit('First', { a: 'first' });
    const second = await project.turn('Second', 'echo 2 > a; echo 2 > made');
    const third = await project.turn('Third', 'echo 3 > a; rm made');
    assert.deepEqual((await undo({ turnId: second.id })).files, []);
    await undo({ turnId: third.id });
    await undo({ turnId: second.id });
    assert.deepEqual([read('a'), read('made')], ['first', null]);
  });

  it('merges an edit of the next line, unless equal lines leave its place open', async () => {
    project.write({ a: numbered(3), b: 'x\n}\n}\ny\n' });
    await edit('Change', { a: numbered(3).replace('line 2', 'turn'), b: 'x\n}\n}\n}\ny\n' });
    project.write({ a: 'line 1\nturn\nmine\n', b: 'x\n}\n}\n}\nmine\n' });
    assert.deepEqual(refusals(await undo()), ['b has later edits that clash']);
    assert.equal(read('a'), 'line 1\nline 2\nmine\n');
  });

  for (const hooks of ['both', 'none']) {
    it(`refuses only the file whose copy is damaged, and copies it anew (hooks: ${hooks})`, async () => {
      reopen({ hooks });
      project.write({ twin: 'start' });
      const damage = (text) => writeFileSync(objectPath(storeOf(checkout), hashOf(Buffer.from(text))), 'damaged');
      await project.turn('First', async ({ run }) => {
        await run('echo turn > a; echo turn > b');
        damage('start');
      });
      const first = await undo();
      assert.deepEqual([first.files, refusals(first)], [['b'], ['a was left as it is: its snapshot is damaged']]);
      await project.turn('Second', 'echo turn > twin');
      await undo();
      await undo();
      assert.deepEqual([read('twin'), read('a')], ['start', 'start']);
    });
  }

  it('keeps a way back from what the agent reverted when it was sent back', async () => {
    const agent = await project.start('Test it. Never edit a.');
    await agent.run('sh /dev/null', { meanwhile: () => project.write({ a: 'mine' }) });
    await changesIn(checkout, agent.turn, { usage: null });
    await updateTurn(project.store, agent.turn, ({ run }) => ({ run: { ...run, sentBackFor: ['a'] } }));
    await agent.run('git restore a');
    const turn = await agent.end();
    assert.deepEqual([authors(turn), turn.broken, turn.changes.sentBack.paths], [[], [], ['a']]);
    await redo({ paths: ['a'] });
    assert.equal(read('a'), 'mine');
    await redo({ paths: ['a'] });
    assert.equal(read('a'), 'start');
  });

  it('copies nothing when it is switched off, and says so', async () => {
    reopen({ settings: { undo: false } });
    const turn = await edit('Change a', { a: 'turn' });
    assert.deepEqual([turn.changes, turn.warnings, existsSync(storeOf(checkout))], [null, [], false]);
    await assert.rejects(undo(), /cannot be undone: undo is switched off/);
  });
});
