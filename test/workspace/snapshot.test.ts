import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  changesBetween,
  fileInSnapshot,
  NO_REPOSITORY,
  snapshotProblem,
  takeSnapshot,
} from '../../src/workspace/snapshot';
import { stateFolder } from '../../src/workspace/state-folder';
import { createSandbox } from '../support/sandbox';

describe('git snapshots', () => {
  let box;
  afterEach(() => box.remove());

  const checkoutOf = (folder, env = box.env) => ({ folder, env, stateFolder: stateFolder(folder, env) });

  async function changesDuring(edit, checkout = checkoutOf(box.project)) {
    const before = await takeSnapshot(checkout);
    edit();
    const changes = await changesBetween(checkout, before, await takeSnapshot(checkout, before));
    return changes.map(({ change, path }) => `${change} ${path}`);
  }

  it('lists what changed during the turn and not earlier uncommitted work', async () => {
    box = createSandbox({ files: { 'a.txt': 'a', 'gone.txt': 'g', 'dirty.txt': 'd', '.gitignore': 'out\n' } });
    box.write({ 'dirty.txt': 'earlier', 'untracked.txt': 'earlier' });
    const changes = await changesDuring(() => {
      box.write({ 'a.txt': 'b', '新 "file"\n.txt': 'n', 'out/ignored': 'i' });
      rmSync(join(box.project, 'gone.txt'));
    });
    assert.deepEqual(changes, ['modified a.txt', 'deleted gone.txt', 'added 新 "file"\n.txt']);
  });

  it('counts an edit that the agent committed, and a second edit to a dirty file', async () => {
    box = createSandbox({ files: { 'a.txt': 'a', 'b.txt': 'b' } });
    box.write({ 'b.txt': 'dirty' });
    const changes = await changesDuring(() => {
      box.write({ 'a.txt': 'x' });
      box.git('commit', '-qm', 'Edit', 'a.txt');
      box.write({ 'b.txt': 'dirtz' });
    });
    assert.deepEqual(changes, ['modified a.txt', 'modified b.txt']);
  });

  it('does not call a newly ignored file deleted', async () => {
    box = createSandbox();
    box.write({ 'build/app.js': 'x' });
    assert.deepEqual(await changesDuring(() => box.write({ '.gitignore': 'build\n' })), ['added .gitignore']);
  });

  it("leaves the repository's index and objects alone, and can show a file as it was", async () => {
    box = createSandbox({ files: { 'a.txt': 'a' }, name: 'odd: name' });
    box.write({ 'a.txt': 'uncommitted' });
    const repository = () => [readFileSync(join(box.project, '.git/index')), box.git('count-objects')];
    const untouched = repository();
    const snapshot = await takeSnapshot(checkoutOf(box.project));
    box.write({ 'a.txt': 'later' });
    assert.equal(await fileInSnapshot(checkoutOf(box.project), snapshot, 'a.txt'), 'uncommitted');
    assert.deepEqual(repository(), untouched);
  });

  it('works with no commit, and beside a nested repository that has none', async () => {
    box = createSandbox({ git: false });
    box.git('init', '-q');
    box.git('init', '-q', 'nested');
    assert.deepEqual(await changesDuring(() => box.write({ 'a.txt': 'a' })), ['added a.txt']);
  });

  it('works in a worktree', async () => {
    box = createSandbox({ files: { 'a.txt': 'a' } });
    const worktree = join(box.root, 'work tree');
    box.git('worktree', 'add', '-q', '--detach', worktree);
    const changes = await changesDuring(() => box.write({ 'a.txt': 'b' }, worktree), checkoutOf(worktree));
    assert.deepEqual(changes, ['modified a.txt']);
  });

  it('gives paths relative to a folder below the top of the repository', async () => {
    box = createSandbox({ files: { 'app/a.txt': 'a', 'other.txt': 'o' } });
    const edit = () => box.write({ 'app/a.txt': 'b', 'other.txt': 'p' });
    assert.deepEqual(await changesDuring(edit, checkoutOf(join(box.project, 'app'))), ['modified a.txt']);
  });

  it('leaves out a PROMPTPILOT_HOME inside the checkout', async () => {
    box = createSandbox();
    const checkout = checkoutOf(box.project, { ...box.env, PROMPTPILOT_HOME: join(box.project, '.state') });
    assert.deepEqual(await changesDuring(() => box.write({ 'a.txt': 'a' }), checkout), ['added a.txt']);
  });

  it("runs no program that the repository's configuration names", async () => {
    box = createSandbox({ files: { '.gitattributes': '*.txt filter=a=b\n' } });
    const marker = join(box.root, 'ran');
    box.git('config', 'filter.a=b.clean', `touch '${marker}'; cat`);
    box.git('config', 'filter.a=b.required', 'true');
    box.git('config', 'core.fsmonitor', `touch '${marker}'`);
    assert.deepEqual(await changesDuring(() => box.write({ 'a.txt': 'a' })), ['added a.txt']);
    assert.equal(existsSync(marker), false);
  });

  it('deletes old snapshots', async () => {
    box = createSandbox();
    const checkout = checkoutOf(box.project);
    mkdirSync(join(checkout.stateFolder, 'snapshots', '2020-01-01'), { recursive: true });
    const snapshot = await takeSnapshot(checkout);
    assert.deepEqual(readdirSync(join(checkout.stateFolder, 'snapshots')), [snapshot.split('/')[0]]);
  });

  it('does not blame git for a file that is missing', async () => {
    const missing = await readFile('no such file').catch((error) => error);
    assert.match(snapshotProblem(missing), /no such file/);
  });

  it('names the cause when there is no repository or no git', async () => {
    box = createSandbox({ git: false });
    const ceiling = { ...box.env, GIT_CEILING_DIRECTORIES: box.root };
    assert.equal(await takeSnapshot(checkoutOf(box.project, ceiling)).catch(snapshotProblem), NO_REPOSITORY);
    const noGit = checkoutOf(box.project, { ...box.env, PATH: box.bin });
    assert.match(await takeSnapshot(noGit).catch(snapshotProblem), /git is not on PATH/);
  });
});
