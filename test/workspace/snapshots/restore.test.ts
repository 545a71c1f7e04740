import assert from 'node:assert/strict';
import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { join } from 'node:path';
import { applyRestore } from '../../../src/workspace/snapshots/apply-restore';
import { DRAFT_NAME, planRestore } from '../../../src/workspace/snapshots/plan-restore';
import { callsOf } from '../../support/calls';
import { createSandbox } from '../../support/sandbox';
import { around, checkoutOf, redoOf, restore, undoOf } from '../../support/snapshots';

describe('restoring a snapshot', () => {
  let box;
  let checkout;
  beforeEach(() => {
    box = createSandbox({ files: { a: '1\n2\n3\n4\n5\n', 'src/b': 'b' } });
    checkout = checkoutOf(box);
  });
  afterEach(() => box.remove());

  const at = (path) => join(box.project, path);
  const read = (path) => readFileSync(at(path), 'latin1');
  const turn = async (edit) => undoOf(await around(checkout, edit));
  const reasons = ({ refused }) => refused.map(({ path, reason }) => `${path} ${reason}`);

  it('waits for the disk only where it replaces a file', async () => {
    const undo = await turn(() => {
      box.write({ a: 'turn' });
      rmSync(at('src'), { recursive: true });
    });
    const writes = await callsOf('writeFileSync', () => restore(checkout, [undo]));
    const drafts = writes.filter(([path]) => path.endsWith(DRAFT_NAME));
    assert.deepEqual(
      drafts.map(([path, , { flush }]) => [path, flush]),
      [
        [at(DRAFT_NAME), true],
        [at(`src/${DRAFT_NAME}`), false],
      ],
    );
  });

  it('keeps later edits that merge cleanly, byte for byte, and touches no other file', async () => {
    const undo = await turn(() => box.write({ a: 'turn\n2\n3\n4\n5\n' }));
    box.write({ a: Buffer.from('turn\n2\n3\n4\ncaf\xe9\r\n', 'latin1'), 'src/b': 'later' });
    chmodSync(at('a'), 0o600);
    assert.deepEqual((await restore(checkout, [undo])).restored, ['a']);
    assert.deepEqual([read('a'), read('src/b')], ['1\n2\n3\n4\ncaf\xe9\r\n', 'later']);
    assert.equal(statSync(at('a')).mode & 0o777, 0o600);
  });

  it('refuses a clash until it is forced, and redo brings the overwritten edit back', async () => {
    const undo = await turn(() => box.write({ a: 'turn\n', new: 'turn', 'src/b': 'turn' }));
    box.write({ a: 'mine\n', new: 'mine' });
    const first = await restore(checkout, [undo]);
    assert.deepEqual(reasons(first), ['a has later edits that clash', 'new has later edits that clash']);
    assert.deepEqual([read('a'), read('new'), read('src/b')], ['mine\n', 'mine', 'b']);
    const forced = await restore(checkout, [undo], true);
    assert.deepEqual([read('a'), existsSync(at('new'))], ['1\n2\n3\n4\n5\n', false]);
    await restore(checkout, [redoOf(forced)]);
    assert.deepEqual([read('a'), read('new')], ['mine\n', 'mine']);
  });

  it('goes back over several turns, and leaves a file whole if one of them clashes', async () => {
    const first = await turn(() => box.write({ a: 'first', 'src/b': 'first' }));
    box.write({ a: 'mine' });
    const second = await turn(() => box.write({ a: 'second', 'src/b': 'second' }));
    assert.deepEqual(reasons(await restore(checkout, [second, first])), ['a has later edits that clash']);
    assert.deepEqual([read('a'), read('src/b')], ['second', 'b']);
  });

  it('deletes nothing that it never saw', async () => {
    const undo = await turn(() => box.write({ '.gitignore': 'cache/\n', 'made/x': 'x' }));
    box.write({ 'cache/mine': 'm', 'made/mine': 'm' });
    assert.deepEqual((await restore(checkout, [undo])).restored, ['.gitignore', 'made/x']);
    assert.deepEqual([read('cache/mine'), read('made/mine')], ['m', 'm']);
  });

  it('removes the folders that the turn made, and keeps one that was empty before', async () => {
    mkdirSync(at('empty'));
    await around(checkout, () => {});
    await restore(checkout, [await turn(() => box.write({ 'empty/x': 'x', 'new/deep/x': 'x' }))]);
    assert.deepEqual(readdirSync(box.project).sort(), ['.git', 'a', 'empty', 'src']);
  });

  it('never writes through a link, even by force', async () => {
    const undo = await turn(() => box.write({ a: 'turn', 'src/b': 'turn', 'src/new': 'turn' }));
    const outside = join(box.root, 'outside');
    renameSync(at('src'), outside);
    symlinkSync(outside, at('src'));
    linkSync(at('a'), join(outside, 'a'));
    assert.deepEqual(reasons(await restore(checkout, [undo], true)), [
      'src/b cannot be put back, since src is in the way',
    ]);
    assert.deepEqual(
      ['a', 'b', 'new'].map((name) => readFileSync(join(outside, name), 'utf8')),
      ['turn', 'turn', 'turn'],
    );
  });

  it('does not clear a folder that has taken the place of a file and holds later work', async () => {
    const undo = await turn(() => {
      rmSync(at('a'));
      box.write({ 'a/index': 'turn' });
    });
    box.write({ 'a/mine': 'm' });
    assert.deepEqual(reasons(await restore(checkout, [undo], true)), [
      'a cannot be put back, since a/mine is in the way',
    ]);
    assert.equal(read('a/mine'), 'm');
  });

  it('never deletes a file that is too large to bring back', async () => {
    const undo = await turn(() => {
      box.write({ big: '' });
      truncateSync(at('big'), 26 * 2 ** 20);
    });
    assert.match(reasons(await restore(checkout, [undo], true))[0], /^big .* larger than 25 MB/);
    assert.ok(existsSync(at('big')));
  });

  it('moves neither HEAD, the index nor a stash', async () => {
    const undo = await turn(() => box.write({ a: 'turn' }));
    box.git('commit', '-qam', 'Mine');
    box.write({ 'src/b': 'stashed' });
    box.git('stash', '-q');
    const repository = () => [read('.git/index'), box.git('show-ref', '--head')];
    const untouched = repository();
    await restore(checkout, [undo]);
    assert.deepEqual([read('a'), repository()], ['1\n2\n3\n4\n5\n', untouched]);
  });

  it('leaves a file that is saved between the plan and the write', async () => {
    const plan = await planRestore(checkout, [await turn(() => box.write({ a: 'turn', new: 'turn' }))]);
    box.write({ a: 'mine', new: 'mine' });
    assert.deepEqual((await applyRestore(checkout, plan)).restored, []);
    assert.deepEqual([read('a'), read('new')], ['mine', 'mine']);
  });

  it('finishes a restore that was cut off, and removes its draft', async () => {
    const plan = await planRestore(checkout, [await turn(() => box.write({ a: 'turn', 'src/b': 'turn' }))]);
    await applyRestore(checkout, { ...plan, paths: ['a'] });
    box.write({ [`src/${DRAFT_NAME}`]: 'half' });
    const finished = await restore(checkout, [{ from: plan.before, to: plan.after, paths: plan.paths }]);
    assert.deepEqual([finished.restored, box.git('status', '--porcelain')], [['src/b'], '']);
  });
});
