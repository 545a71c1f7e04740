// The part of worktrees that starts no git, on the files that Git for Windows writes.
import assert from 'node:assert/strict';
import { closeSync, existsSync, openSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkoutAt, checkoutsOf } from '../../../src/workspace/checkouts';
import { makePrivateFolder } from '../../../src/workspace/private-files';
import { stateFolder } from '../../../src/workspace/state-folder';
import { deleteForGood, putAway, reconnect, takeBack } from '../../../src/workspace/worktrees/put-away';
import { createProfile } from './set-up';

const asGitWrites = (path) => path.replaceAll('\\', '/');

describe('a worktree', () => {
  let box, places;
  beforeEach(() => {
    box = createProfile();
    const folder = join(box.home, '.promptpilot', 'worktrees', 'side');
    places = { root: box.project, folder, name: 'side', shelf: join(box.home, '.promptpilot', 'put-away', 'side') };
    box.write({
      '.git/HEAD': 'ref: refs/heads/main\n',
      '.git/worktrees/side/HEAD': 'ref: refs/heads/side\n',
      '.git/worktrees/side/commondir': '../..\n',
      '.git/worktrees/side/gitdir': `${asGitWrites(folder)}/.git\n`,
    });
    box.write({ '.git': `gitdir: ${asGitWrites(box.project)}/.git/worktrees/side\n`, 'src/a.js': 'work' }, folder);
  });
  afterEach(() => box.remove());

  const folders = (root = box.project) => checkoutsOf(root).map(({ folder }) => folder);

  it("shares its project's state, and is one checkout however it is spelled", () => {
    const state = makePrivateFolder(stateFolder(box.project, box.env));
    const [, side] = checkoutsOf(box.project);
    assert.equal(side.folder, places.folder);
    for (const spelled of [places.folder.toLowerCase(), places.folder.toUpperCase(), asGitWrites(places.folder)]) {
      assert.equal(stateFolder(spelled, box.env), state, spelled);
      assert.deepEqual(checkoutAt(box.project, join(spelled, 'src', 'new.js')), side, spelled);
    }
  });

  it('is put away once its files are closed, comes back as the same checkout, and is deleted', async () => {
    const before = checkoutsOf(box.project);
    const scanner = openSync(join(places.folder, 'src', 'a.js'), 'r');
    await Promise.all([putAway(places), sleep(300).then(() => closeSync(scanner))]);
    assert.deepEqual(folders(), [box.project]);
    await takeBack(places);
    assert.deepEqual(
      [checkoutsOf(box.project), readFileSync(join(places.folder, 'src/a.js'), 'utf8')],
      [before, 'work'],
    );
    await putAway(places);
    await deleteForGood(places);
    assert.deepEqual([existsSync(places.shelf), existsSync(places.folder)], [false, false]);
  });

  it('is joined to its renamed repository, though git has hidden its .git file', async () => {
    assert.equal((await box.run('attrib.exe', ['+h', '.git'], { cwd: places.folder })).exitCode, 0);
    const root = join(box.root, 'renamed');
    renameSync(box.project, root);
    reconnect({ ...places, root });
    assert.deepEqual(folders(root), [root, places.folder]);
  });
});
