import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { beginTurn } from '../../src/turn/life/begin';
import { readTurn } from '../../src/turn/turn-store';
import { beforeStep } from '../../src/turn/watch/around-step';
import { awaitDue, isDue } from '../../src/turn/watch/due-snapshot';
import { prepareSnapshots, snapshotAlongside, snapshotBefore } from '../../src/turn/watch-files';
import { chooseUndo } from '../../src/undo/choice';
import { MAIN_CHECKOUT } from '../../src/workspace/checkouts';
import { fileInSnapshot } from '../../src/workspace/snapshots/read';
import { holdListing } from '../support/snapshots';
import { createProject } from './project';

describe('a snapshot that takes long', () => {
  let project;
  let letGitFinish;
  beforeEach(() => {
    project = createProject({ files: { a: 'start' }, git: true });
    letGitFinish = holdListing(project);
  });
  afterEach(() => {
    mock.restoreAll();
    project.remove();
  });

  async function turnWith(patienceMs, text) {
    const start = { agent: 'claude', memory: 'auto', cwd: project.project, patienceMs };
    const turn = await beginTurn(project.checkout, await project.decided(`Write ${text}`), start);
    project.write({ a: text });
    return project.finish(turn);
  }
  const filesOn = ({ receipt }) => receipt.find(({ label }) => label === 'Files changed').value;

  it('is given up if it is the first, and the turn says so. The next one is waited for', async () => {
    const first = await turnWith(1, 'one');
    assert.match(
      first.warnings.join(),
      /this turn cannot be undone: the snapshot of the project was not ready in time/,
    );
    assert.equal(filesOn(first), 'unknown');
    assert.throws(
      () => chooseUndo(project.checkout, {}),
      /“Write one” cannot be undone: the snapshot of the project was not ready/,
    );

    letGitFinish();
    await prepareSnapshots(project.checkout);
    const second = await turnWith(1, 'two');
    assert.deepEqual([second.warnings, filesOn(second)], [[], 'a']);
  });

  it('is given up by a hook too, while git is still listing', async () => {
    const { run } = await snapshotBefore(project.checkout, [], { patienceMs: 1, isShortLived: true });
    assert.equal(run.snapshot, null);
    assert.match(run.whyNoSnapshot, /not ready in time/);
  });

  it('is given up after ten seconds if it is a later one', async () => {
    letGitFinish();
    await prepareSnapshots(project.checkout);
    holdListing(project);
    const inAMoment = AbortSignal.timeout.bind(AbortSignal, 1);
    const timeout = mock.method(AbortSignal, 'timeout', inAMoment);
    const { run } = await snapshotBefore(project.checkout, [], { patienceMs: 1, isShortLived: true });
    assert.deepEqual([run.snapshot, timeout.mock.calls.at(-1).arguments], [null, [10_000]]);
    assert.match(run.whyNoSnapshot, /not ready in time/);
  });

  describe('for a follow-up to a live agent', () => {
    async function followUp(prompt, { seenBy = 'hook', isSlow = true } = {}) {
      letGitFinish();
      const work = (turn, taken) =>
        project.tell(turn, { ...taken, kind: 'taken', prompt: 'One', isUsers: true, seenBy });
      const { run } = await project.play('One', { work });
      if (isSlow) letGitFinish = holdListing(project);
      return project.begin(prompt, { liveThread: run.threadId });
    }
    const filesOf = ({ sessionId, id }) => ({ ...project.checkout, sessionId, id });

    it('runs while the model thinks, and the first step that writes waits for it', async () => {
      const turn = await followUp('Two');
      const taken = await project.take(turn);
      void snapshotAlongside(project.checkout, turn);
      const writing = beforeStep({ ...filesOf(turn), step: 'edit' }, [{ checkout: MAIN_CHECKOUT, paths: ['a'] }]);
      assert.equal(isDue(filesOf(turn)), true);
      letGitFinish();
      await writing;
      project.write({ a: 'two' });
      const { run } = await project.finish(turn, taken);
      assert.equal(await fileInSnapshot(project.checkout, run.snapshot, 'a'), 'start');
    });

    it('is called off once a step has stopped waiting, since it could hold what that step writes', async () => {
      const turn = await followUp('Two');
      await awaitDue(filesOf(turn), Date.now());
      letGitFinish();
      await snapshotAlongside(project.checkout, turn);
      assert.equal(readTurn(project.store, turn).run.snapshot, null);
    });

    for (const [which, prompt, seenBy] of [
      ['if no hook ran in the turn before', 'Two', 'driver'],
      ['by a command, which needs no model', '!rm a', 'hook'],
    ]) {
      it(`is waited for ${which}`, async () => {
        assert.notEqual((await followUp(prompt, { seenBy, isSlow: false })).run.snapshot, null);
      });
    }
  });

  it('is waited for by prpt', async () => {
    letGitFinish();
    assert.equal(filesOn(await turnWith(undefined, 'one')), 'a');
  });
});
