import assert from 'node:assert/strict';
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { createSandbox } from '../../support/sandbox';
import { around, checkoutOf, redoOf, restore, undoOf } from '../../support/snapshots';

// Few names, so that edits often meet: a file becomes a folder, or a link takes the place of either.
const name = fc.constantFrom('a', 'b', '-r', ' é 新', 'q"\n*', 'back\\slash', '__proto__');
const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
const content = fc.oneof(fc.constantFrom('', 'a\n', 'b\n', 'a\r\nb\r\n', 'a\r\nb\n', '\uFEFFa'), fc.uint8Array());
const edit = fc.oneof(
  { weight: 3, arbitrary: fc.record({ path, content }) },
  fc.record({ path, linkTo: fc.oneof(path, fc.constantFrom('..', 'missing')) }),
  fc.record({ existing: fc.nat(), content }),
  fc.record({ existing: fc.nat(), mode: fc.constantFrom(0o600, 0o644, 0o664, 0o755, 0o444) }),
  fc.record({ existing: fc.nat(), renameTo: path }),
  fc.record({ existing: fc.nat() }),
);
const edits = fc.array(edit, { minLength: 3, maxLength: 12 });

/** Every file and link, read without the product's code. */
function treeOf(root, folder = '') {
  return readdirSync(join(root, folder))
    .sort()
    .flatMap((name) => {
      const path = join(folder, name);
      const stats = lstatSync(join(root, path));
      if (stats.isDirectory()) return name === '.git' ? [] : treeOf(root, path);
      const content = stats.isFile() ? readFileSync(join(root, path), 'hex') : readlinkSync(join(root, path));
      return { path, mode: stats.mode, content };
    });
}

function makeRoom(root, path) {
  let folder = root;
  for (const name of path.split('/').slice(0, -1)) {
    folder = join(folder, name);
    if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) rmSync(folder);
  }
  const target = join(root, path);
  mkdirSync(dirname(target), { recursive: true });
  rmSync(target, { recursive: true, force: true });
  return target;
}

function make(root, edit) {
  if ('linkTo' in edit) return symlinkSync(edit.linkTo, makeRoom(root, edit.path));
  if ('path' in edit) return writeFileSync(makeRoom(root, edit.path), edit.content);
  const tree = treeOf(root);
  if (tree.length === 0) return;
  const file = join(root, tree[edit.existing % tree.length].path);
  if ('renameTo' in edit) {
    renameSync(file, `${root}.moving`);
    renameSync(`${root}.moving`, makeRoom(root, edit.renameTo));
  } else if (lstatSync(file).isFile() && ('mode' in edit || 'content' in edit)) {
    chmodSync(file, edit.mode ?? 0o644);
    if ('content' in edit) writeFileSync(file, edit.content);
  } else rmSync(file);
}

describe('undo and redo over random trees and edits', () => {
  for (const git of [true, false]) {
    it(`give back the exact tree and the exact result ${git ? 'in a repository' : 'without git'}`, async () => {
      const box = createSandbox({ git: false });
      let run = 0;
      const roundTrip = async (start, turn) => {
        const root = join(box.project, String(run++));
        mkdirSync(root);
        for (const edit of start) make(root, edit);
        if (git) {
          box.git('init', '-q', root);
          box.git('-C', root, '-c', 'core.autocrlf=input', '-c', 'core.safecrlf=false', 'add', '--all');
        }
        const checkout = checkoutOf(box, root);
        const original = treeOf(root);
        const changes = await around(checkout, () => {
          for (const edit of turn) make(root, edit);
        });
        const result = treeOf(root);
        const undone = await restore(checkout, [undoOf(changes)]);
        assert.deepEqual([undone.refused, treeOf(root)], [[], original]);
        const redone = await restore(checkout, [redoOf(undone)]);
        assert.deepEqual([redone.refused, treeOf(root)], [[], result]);
      };
      const numRuns = Number(process.env.PROPERTY_RUNS ?? 20);
      await fc.assert(fc.asyncProperty(edits, edits, roundTrip), { seed: git ? 16 : 17, numRuns }).finally(box.remove);
    });
  }
});
