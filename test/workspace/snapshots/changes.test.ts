import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../../src/workspace/programs';
import { changesBetween } from '../../../src/workspace/snapshots/changes';
import { fileInSnapshot } from '../../../src/workspace/snapshots/read';
import { takeSnapshot } from '../../../src/workspace/snapshots/take';
import { callsOf } from '../../support/calls';
import { createSandbox } from '../../support/sandbox';
import { around, checkoutOf } from '../../support/snapshots';

/** Too large for an ignored file to be kept. */
const LARGE = 'x'.repeat(2 ** 20 + 1);

describe('the changes between two snapshots', () => {
  let box;
  afterEach(() => box.remove());

  const changesDuring = async (edit, checkout = checkoutOf(box)) => (await around(checkout, edit)).listed;

  it('lists what changed during the turn and not earlier uncommitted work', async () => {
    box = createSandbox({ files: { 'a.txt': 'a', 'gone.txt': 'g', 'dirty.txt': 'd', '.gitignore': 'out\n' } });
    box.write({ 'dirty.txt': 'earlier', 'untracked.txt': 'earlier' });
    const changes = await changesDuring(() => {
      box.write({ 'a.txt': 'b', '新 "file"\n.txt': 'n', 'out/ignored': 'i' });
      rmSync(join(box.project, 'gone.txt'));
    });
    assert.deepEqual(changes, ['modified a.txt', 'deleted gone.txt', 'added 新 "file"\n.txt']);
  });

  it('dates all the deletions in a folder with one look at it', async () => {
    box = createSandbox({ files: Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`src/${n}`, `${n}`])) });
    const { before, after, files } = await around(checkoutOf(box), () => {
      for (let n = 0; n < 40; n++) rmSync(join(box.project, `src/${n}`));
    });
    assert.equal(files.filter(({ changedAt }) => changedAt).length, 40);
    const looks = await callsOf('lstatSync', () => changesBetween(checkoutOf(box), before, after));
    assert.ok(looks.length < 10, `${looks.length} looks`);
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
    const snapshot = await takeSnapshot(checkoutOf(box));
    box.write({ 'a.txt': 'later' });
    assert.equal(await fileInSnapshot(checkoutOf(box), snapshot, 'a.txt'), 'uncommitted');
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
    const changes = await changesDuring(() => box.write({ 'a.txt': 'b' }, worktree), checkoutOf(box, worktree));
    assert.deepEqual(changes, ['modified a.txt']);
  });

  it('gives paths relative to a folder below the top of the repository', async () => {
    box = createSandbox({ files: { 'app/a.txt': 'a', 'other.txt': 'o' } });
    const edit = () => box.write({ 'app/a.txt': 'b', 'other.txt': 'p' });
    assert.deepEqual(await changesDuring(edit, checkoutOf(box, join(box.project, 'app'))), ['modified a.txt']);
  });

  it('leaves out a PROMPTPILOT_HOME inside the checkout', async () => {
    box = createSandbox();
    const checkout = checkoutOf(box, box.project, { ...box.env, PROMPTPILOT_HOME: join(box.project, '.state') });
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

  it('sees into a submodule and a nested repository, and runs none of their filters', async () => {
    box = createSandbox();
    const marker = join(box.root, 'ran');
    for (const name of ['module', 'module/deep', 'nested']) {
      box.write({ [`${name}/a.txt`]: 'a', [`${name}/.gitattributes`]: '* filter=x\n' });
      box.git('init', '-q', name);
      box.git('-C', name, 'add', '.');
      box.git('-C', name, 'commit', '-qm', 'Start');
    }
    box.git('-c', 'advice.addEmbeddedRepo=false', 'add', '--no-warn-embedded-repo', 'module');
    for (const name of ['module', 'module/deep', 'nested']) {
      for (const key of ['filter.x.clean', 'core.fsmonitor']) box.git('-C', name, 'config', key, `touch '${marker}'`);
    }
    const edit = () => box.write({ 'module/a.txt': 'b', 'module/deep/a.txt': 'b', 'nested/b.txt': 'b' });
    assert.deepEqual(await changesDuring(edit), [
      'modified module/a.txt',
      'modified module/deep/a.txt',
      'added nested/b.txt',
    ]);
    assert.equal(existsSync(marker), false);
  });

  it('sees files that git is told not to look at, and one added by force', async () => {
    box = createSandbox({ files: { skip: 's', assume: 'a', 'in/a': 'a', 'out/a': 'a', '.gitignore': '*.log\n' } });
    box.git('sparse-checkout', 'set', 'in');
    box.git('update-index', '--skip-worktree', 'skip');
    box.git('update-index', '--assume-unchanged', 'assume');
    const changes = await changesDuring(() => {
      box.write({ skip: 'x', assume: 'x', 'out/new': 'x', 'forced.log': 'x' });
      box.git('add', '-f', 'forced.log');
    });
    assert.deepEqual(changes, ['modified assume', 'added forced.log', 'added out/new', 'modified skip']);
  });

  it('names a commit on a branch that the turn left again', async () => {
    box = createSandbox({ files: { a: 'a' } });
    const { files, commits } = await around(checkoutOf(box), () => {
      box.git('switch', '-qc', 'side');
      box.write({ a: 'b' });
      box.git('commit', '-qam', 'Fix: the total');
      box.git('switch', '-q', 'main');
    });
    assert.deepEqual(files, []);
    assert.deepEqual(commits, [{ id: box.git('rev-parse', 'side').trim(), subject: 'Fix: the total' }]);
  });

  it('names a commit in a reftable repository', async function () {
    box = createSandbox({ git: false, files: { a: 'a' } });
    // That format needs git 2.45, which the system's folders may lack.
    symlinkSync(await findProgram('git', process.env), join(box.bin, 'git'));
    if (spawnSync('git', ['init', '-q', '--ref-format=reftable'], { cwd: box.project, env: box.env }).status)
      this.skip();
    box.git('commit', '-qm', 'Start', '--allow-empty');
    const { commits } = await around(checkoutOf(box), () => box.git('commit', '-qm', 'Fix', '--allow-empty'));
    assert.deepEqual(commits, [{ id: box.git('rev-parse', 'HEAD').trim(), subject: 'Fix' }]);
  });

  it('holds the bytes on disk, after git has dropped its own, and takes no touch for a change', async () => {
    box = createSandbox({ files: { '.gitattributes': '* text=auto\n', a: 'a\n' } });
    box.write({ a: 'staged\r\n' });
    box.git('-c', 'core.safecrlf=false', 'add', 'a');
    const { before, files } = await around(checkoutOf(box), () => utimesSync(join(box.project, 'a'), 1, 1));
    assert.deepEqual(files, []);
    box.git('reset', '-q', '--hard');
    box.git('gc', '-q', '--prune=now');
    assert.equal(await fileInSnapshot(checkoutOf(box), before, 'a'), 'staged\r\n');
  });

  it('keeps overlapping turns apart', async () => {
    box = createSandbox();
    box.write({ 'build/app.js': 'x' });
    const changes = await changesDuring(async () => {
      box.write({ '.gitignore': 'build\n' });
      assert.deepEqual(await changesDuring(() => box.write({ b: 'b' })), ['added b']);
    });
    assert.deepEqual(changes, ['added .gitignore', 'added b']);
  });

  it('counts lines, and none in a binary file', async () => {
    box = createSandbox({ files: { a: '1\n2\n3\n', gone: '1\n2' } });
    const { files } = await around(checkoutOf(box), () => {
      box.write({ a: '1\nx\ny\n3\n', image: Buffer.from([0, 1]) });
      rmSync(join(box.project, 'gone'));
    });
    assert.deepEqual(
      files.map(({ added, removed }) => `${added} ${removed}`),
      ['2 1', '0 2', 'null null'],
    );
  });

  it('lists a very large file without copying it, and names what it cannot read', async () => {
    box = createSandbox();
    const { listed, leftOut } = await around(checkoutOf(box), () => {
      box.write({ 'data.bin': '' });
      truncateSync(join(box.project, 'data.bin'), 150 * 2 ** 20);
      if (process.platform === 'linux')
        writeFileSync(Buffer.concat([Buffer.from(`${box.project}/caf`), Buffer.from([0xe9])]), '');
    });
    assert.deepEqual(listed, ['added data.bin']);
    assert.equal(leftOut[0], 'Larger than 25 MB, so not kept for undo: data.bin.');
    if (process.platform === 'linux') assert.equal(leftOut[1], 'Could not be read: caf\uFFFD.');
  });

  for (const git of [true, false]) {
    describe(`ignored files ${git ? 'in a repository' : 'without git'}`, () => {
      beforeEach(() => {
        box = createSandbox({ git, files: { '.gitignore': '.env\ndist/\n*.log\n' } });
        box.write({
          '.env': 'A=1',
          'large.log': LARGE,
          'dist/deep/app.js': 'x',
          'logs/a.log': 'l',
          'mixed/a.log': 'l',
          'mixed/b': 'b',
        });
      });

      it('keeps the small ones, and says of the others that they changed, or that it cannot tell', async () => {
        const edited = await around(checkoutOf(box), () => box.write({ '.env': 'A=2', 'large.log': `${LARGE}x` }));
        assert.deepEqual(edited.listed, ['modified .env']);
        assert.deepEqual(edited.leftOut, ['Ignored files changed too, and are not kept for undo: large.log.']);
        const deep = await around(checkoutOf(box), () => box.write({ 'dist/deep/app.js': 'y' }));
        assert.deepEqual(deep.leftOut, ['Changes inside ignored folders are not seen: dist/.']);
        assert.deepEqual([edited.isLeftOutUsual, deep.isLeftOutUsual], [undefined, true]);
      });

      it('does not call one new when it stops being ignored', async () => {
        const edit = () => box.write({ '.gitignore': '', 'large.log': 'l', 'logs/new.md': 'n' });
        assert.deepEqual(await changesDuring(edit), ['modified .gitignore', 'added logs/new.md']);
      });

      it('covers those that a constraint names', async () => {
        const include = (path) => path === '.env' || path.startsWith('dist/');
        const edit = () => box.write({ '.env': 'A=2', 'dist/deep/app.js': 'y', 'dist/deep/new.js': 'n' });
        const { listed } = await around(checkoutOf(box), edit, { include });
        assert.deepEqual(listed, ['modified .env', 'modified dist/deep/app.js', 'added dist/deep/new.js']);
      });
    });
  }
});
