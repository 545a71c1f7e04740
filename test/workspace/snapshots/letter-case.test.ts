import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { heedCase, ignoreCase } from '../../support/disk';
import { createSandbox } from '../../support/sandbox';
import { around, checkoutOf, redoOf, restore, undoOf } from '../../support/snapshots';

describe('a disk that ignores case', () => {
  let box;
  beforeEach(() => {
    box = createSandbox({ files: { 'cart.js': 'cart', 'lib/sum.js': 'sum', 'main.js': 'import cart' } });
    ignoreCase(box);
  });
  afterEach(() => {
    heedCase();
    box.remove();
  });

  const rename = (from, to) => fs.renameSync(join(box.project, from), join(box.project, to));
  const names = () => fs.readdirSync(box.project).sort();

  it('shows a rename of letter case, of a file or a folder, and takes it back', async () => {
    const changes = await around(checkoutOf(box), () => {
      rename('cart.js', 'Cart.js');
      rename('lib', 'Lib');
    });
    assert.deepEqual(changes.listed, ['added Cart.js', 'added Lib/sum.js', 'deleted cart.js', 'deleted lib/sum.js']);
    assert.deepEqual((await restore(checkoutOf(box), [undoOf(changes)])).refused, []);
    assert.deepEqual([names(), box.git('status', '--porcelain')], [['.git', 'cart.js', 'lib', 'main.js'], '']);
  });

  it('does not list a folder again for each file that it restores', async () => {
    const files = Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`lib/${n}.js`, `${n}`]));
    const made = await around(checkoutOf(box), () => box.write(files));
    fs.readdirSync.mock.resetCalls();
    const undone = await restore(checkoutOf(box), [undoOf(made)]);
    const redone = await restore(checkoutOf(box), [redoOf(undone)]);
    assert.deepEqual([undone.restored.length, redone.restored.length], [60, 60]);
    assert.ok(fs.readdirSync.mock.callCount() < 30, `${fs.readdirSync.mock.callCount()} listings`);
  });

  it('never puts a file back over a later one whose name differs only in case', async () => {
    const changes = await around(checkoutOf(box), () => fs.rmSync(join(box.project, 'cart.js')));
    box.write({ 'Cart.js': 'mine' });
    const { refused } = await restore(checkoutOf(box), [undoOf(changes)], true);
    assert.deepEqual(refused, [{ path: 'cart.js', reason: 'cannot be put back, since Cart.js is in the way' }]);
  });
});
