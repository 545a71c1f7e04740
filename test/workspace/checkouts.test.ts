import assert from 'node:assert/strict';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { checkoutAt, checkoutFolder, checkoutsOf, MAIN_CHECKOUT } from '../../src/workspace/checkouts';
import { createSandbox } from '../support/sandbox';

describe("a project's checkouts", () => {
  let box, inside, beside;
  const folderAt = (root, path) => checkoutAt(root, path)?.folder ?? null;
  beforeEach(() => {
    box = createSandbox({ files: { 'src/a.ts': '' } });
    [inside, beside] = [join(box.project, '.claude/worktrees/one'), join(box.root, 'two é')];
    for (const folder of [inside, beside]) box.git('worktree', 'add', '--quiet', '--detach', folder);
  });
  afterEach(() => box.remove());

  it('gives the innermost one for a path, from any of them', () => {
    symlinkSync(beside, join(box.root, 'link'));
    for (const root of [box.project, inside, beside]) {
      for (const folder of [box.project, inside, beside]) {
        for (const path of ['', 'src/a.ts', 'src/a.ts/x', 'not/yet.ts']) {
          assert.equal(folderAt(root, join(folder, path)), folder);
        }
      }
      assert.equal(folderAt(root, join(box.root, 'link/new.ts')), beside);
      assert.equal(folderAt(root, box.home), null);
      assert.deepEqual(checkoutsOf(root), checkoutsOf(box.project));
    }
    assert.deepEqual(checkoutsOf(beside)[0], { id: MAIN_CHECKOUT, folder: box.project });
  });

  it('takes a nested repository for part of its checkout, and a plain folder for the only one', () => {
    box.git('init', '--quiet', join(beside, 'vendor'));
    assert.equal(folderAt(box.project, join(beside, 'vendor/x')), beside);
    mkdirSync(join(box.root, 'plain'));
    const plain = { id: MAIN_CHECKOUT, folder: join(box.root, 'plain') };
    assert.deepEqual([checkoutAt(plain.folder, 'a/b'), checkoutsOf(plain.folder)], [plain, [plain]]);
    assert.equal(checkoutAt(plain.folder, box.project), null);
  });

  it('finds one by its id after a move, and not its successor or a copy', () => {
    const [{ id }, moved, copy] = [checkoutAt(box.project, beside), join(box.root, 'moved'), join(box.root, 'copy')];
    box.git('worktree', 'move', beside, moved);
    cpSync(moved, copy, { recursive: true });
    assert.equal(checkoutFolder(copy, id), moved);
    assert.notEqual(checkoutAt(copy, '.').id, id);
    box.git('worktree', 'remove', moved);
    box.git('worktree', 'add', '--quiet', '--detach', beside);
    assert.equal(checkoutFolder(box.project, id), null);
  });

  it('gives a copy of the repository none of the worktrees of its original', () => {
    const copy = join(box.root, 'copy');
    cpSync(box.project, copy, { recursive: true });
    assert.deepEqual(checkoutsOf(copy), [{ id: MAIN_CHECKOUT, folder: copy }]);
  });
});
