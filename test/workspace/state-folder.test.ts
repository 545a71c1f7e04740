import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot, stateFolder } from '../../src/workspace/state-folder';
import { createSandbox } from '../support/sandbox';

describe('the state folder', () => {
  let box;
  beforeEach(() => {
    box = createSandbox({ files: { 'src/deep/a.ts': '' } });
  });
  afterEach(() => box.remove());

  it('is the same from every folder of a project, and through a link', () => {
    symlinkSync(box.project, join(box.root, 'link'));
    for (const folder of [join(box.project, 'src', 'deep'), join(box.root, 'link')]) {
      assert.equal(stateFolder(folder, box.env), stateFolder(box.project, box.env));
    }
  });

  it('is shared with a worktree, and separate for another project of the same name', () => {
    const twin = join(box.root, 'other', 'my project é');
    box.git('worktree', 'add', '--quiet', '--detach', twin);
    assert.equal(projectRoot(join(twin, 'src'), box.env), twin);
    assert.equal(stateFolder(twin, box.env), stateFolder(box.project, box.env));
    box.git('worktree', 'remove', twin);
    box.git('clone', '--quiet', '.', twin);
    assert.notEqual(stateFolder(twin, box.env), stateFolder(box.project, box.env));
  });

  it('ignores an empty .git folder and a repository of dotfiles', () => {
    const plain = join(box.home, 'notes', 'plain');
    box.git('init', '--quiet', box.home);
    for (const folder of [plain, join(box.home, 'notes', '.git')]) mkdirSync(folder, { recursive: true });
    assert.equal(projectRoot(plain, box.env), plain);
    symlinkSync(box.home, join(box.root, 'linked home'));
    assert.equal(projectRoot(plain, { HOME: join(box.root, 'linked home') }), plain);
  });

  it('finds the root of a project that holds the home folder', () => {
    assert.equal(projectRoot(join(box.project, 'src'), { HOME: join(box.project, 'src', 'deep') }), box.project);
  });

  // Stored data is found by this name, so it can never change.
  it('has a stable name', function () {
    if (process.platform !== 'linux') this.skip();
    assert.equal(stateFolder('/usr', { PROMPTPILOT_HOME: '/state' }), '/state/workspaces/usr-89cd049c521d2dbc');
  });
});
