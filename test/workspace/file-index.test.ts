import assert from 'node:assert/strict';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileIndexOf, indexFiles } from '../../src/workspace/file-index';
import { createSandbox } from '../support/sandbox';

const FILES = {
  '.gitignore': '\uFEFF# built\r\n.env\r\n/dist/\r\n*.log  \r\n!keep.log\r\n',
  '.env': 'KEY=1',
  'dist/main.js': '',
  'keep.log': '',
  'src/.gitignore': 'generated/\n',
  'src/debug.log': '',
  'src/dist/é b.ts': '',
  'src/generated/api.ts': '',
};
const VISIBLE = ['.gitignore', 'keep.log', 'src/.gitignore', 'src/dist/é b.ts'];

describe('the file index', () => {
  let box;
  afterEach(() => box?.remove());

  for (const git of [true, false]) {
    it(`leaves ignored files out ${git ? 'in' : 'outside'} a repository`, async () => {
      box = createSandbox({ files: FILES, git });
      const env = { ...box.env, GIT_CEILING_DIRECTORIES: box.root };
      assert.deepEqual((await indexFiles(box.project, env)).paths, VISIBLE);
    });
  }

  it('has new files but not deleted ones, relative to a subfolder', async () => {
    box = createSandbox({ files: { 'app/old.ts': '', 'other.ts': '' } });
    box.write({ 'app/new.ts': '' });
    rmSync(join(box.project, 'app/old.ts'));
    assert.deepEqual((await indexFiles(join(box.project, 'app'), box.env)).paths, ['new.ts']);
  });

  it('works where git is not installed, and follows no link', async () => {
    box = createSandbox({ files: { 'a.ts': '', 'node_modules/b/index.js': '' } });
    symlinkSync(box.project, join(box.project, 'loop'));
    assert.deepEqual((await indexFiles(box.project, { PATH: box.bin })).paths, ['a.ts', 'loop']);
  });

  const index = fileIndexOf(['docs/cart.md', 'src/cart/CartTotal.tsx', 'src/cart/index.ts', 'src/user/index.ts']);

  it('knows files and folders however the path is typed', () => {
    for (const path of ['src/cart', 'src/cart/', './docs/cart.md', '.\\src\\cart\\index.ts'])
      assert.ok(index.has(path), path);
    for (const path of ['src/car', 'index.ts', '']) assert.ok(!index.has(path), path);
    assert.deepEqual(index.named('user/index.ts'), ['src/user/index.ts']);
  });

  it('ranks a named file first, then by rare words', () => {
    assert.deepEqual(index.matching('the cart totals are wrong', 2), ['src/cart/CartTotal.tsx', 'docs/cart.md']);
    assert.deepEqual(index.matching('cart total, see cart.md.', 1), ['docs/cart.md']);
    assert.deepEqual(index.matching('fix the src', 5), []);
  });
});
