import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { beginTurn } from '../../src/turn/life/begin';
import { prepareSnapshots, snapshotBefore } from '../../src/turn/watch-files';
import { chooseUndo } from '../../src/undo/choice';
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

  it('is waited for by prpt', async () => {
    letGitFinish();
    assert.equal(filesOn(await turnWith(undefined, 'one')), 'a');
  });
});
