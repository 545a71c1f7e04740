import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSameProject } from '../../src/workspace/project-identity';
import { isProjectGone, presentPath, stateFolder } from '../../src/workspace/state-folder';
import { createSandbox } from '../support/sandbox';
import { waitFor } from '../support/wait';

describe("a project's state", () => {
  let box, first, elsewhere;
  const copy = (from, to) => execFileSync('cp', ['-a', from, to]);
  const remove = (folder) => rmSync(folder, { recursive: true });
  function stateOf(folder) {
    mkdirSync(stateFolder(folder, box.env), { recursive: true });
    return stateFolder(folder, box.env);
  }
  /** A disk's clock moves in steps of some milliseconds. */
  async function start(git) {
    box = createSandbox({ git, files: { 'a.txt': 'a' } });
    [first, elsewhere] = [stateOf(box.project), join(box.root, 'elsewhere')];
    const bornNow = () => statSync(mkdtempSync(join(box.env.TMPDIR, 'tick'))).birthtimeMs;
    const before = bornNow();
    await waitFor("the disk's clock", () => bornNow() > before);
  }
  afterEach(() => box.remove());

  for (const git of [true, false]) {
    describe(git ? 'in a repository' : 'in a plain folder', () => {
      beforeEach(() => start(git));

      it('follows a rename and back, and leaves a newcomer at the old path its own', () => {
        renameSync(box.project, elsewhere);
        mkdirSync(box.project);
        const newcomer = stateOf(box.project);
        assert.notEqual(newcomer, first);
        assert.deepEqual([stateOf(elsewhere), stateOf(box.project)], [first, newcomer]);
        assert.equal(presentPath(first, join(box.project, 'src/a.ts')), join(elsewhere, 'src/a.ts'));
        remove(box.project);
        renameSync(elsewhere, box.project);
        assert.deepEqual([stateOf(box.project), isProjectGone(first), isProjectGone(newcomer)], [first, false, true]);
      });

      it('is new for a copy, also one that takes the place of its original', () => {
        copy(box.project, elsewhere);
        const original = join(box.root, 'original');
        renameSync(box.project, original);
        const ofCopy = stateOf(elsewhere);
        copy(original, box.project);
        assert.equal(new Set([first, ofCopy, stateOf(box.project)]).size, 3);
        assert.deepEqual([stateOf(original), stateOf(elsewhere)], [first, ofCopy]);
      });

      it('is new for a project that is made where one was deleted', () => {
        remove(box.project);
        mkdirSync(box.project);
        if (git) box.git('init', '--quiet');
        assert.notEqual(stateOf(box.project), first);
      });

      it('stays when the project is given a repository, or a new one', () => {
        if (git) remove(join(box.project, '.git'));
        box.git('init', '--quiet');
        assert.equal(stateOf(box.project), first);
        renameSync(box.project, elsewhere);
        assert.equal(stateOf(elsewhere), first);
      });

      it('stays when the home and the project come back from a backup', () => {
        for (const folder of [box.home, box.project]) {
          copy(folder, elsewhere);
          remove(folder);
          renameSync(elsewhere, folder);
        }
        assert.equal(stateOf(box.project), first);
      });

      it('writes nothing into the working tree, and outlives a damaged record', () => {
        assert.deepEqual(readdirSync(box.project), git ? ['.git', 'a.txt'] : ['a.txt']);
        renameSync(box.project, elsewhere);
        stateOf(elsewhere);
        writeFileSync(join(first, 'project.json'), '{"v":3,"pa');
        assert.equal(stateOf(elsewhere), first);
      });
    });
  }

  it('is new for a clone into the emptied folder', async () => {
    await start(true);
    box.git('clone', '--quiet', '.', elsewhere);
    for (const name of readdirSync(box.project)) remove(join(box.project, name));
    box.git('clone', '--quiet', elsewhere, '.');
    assert.notEqual(stateOf(box.project), first);
  });

  it('follows a repository to another disk, but not a copy of it', async function () {
    await start(true);
    if (!existsSync('/dev/shm') || statSync('/dev/shm').dev === statSync(box.root).dev) this.skip();
    const disk = mkdtempSync('/dev/shm/promptpilot-');
    try {
      copy(box.project, join(disk, 'copy'));
      assert.notEqual(stateOf(join(disk, 'copy')), first);
      execFileSync('mv', [box.project, join(disk, 'moved')]);
      assert.equal(stateOf(join(disk, 'moved')), first);
    } finally {
      remove(disk);
    }
  });

  it('is not made by looking for it', () => {
    box = createSandbox();
    stateFolder(box.project, box.env);
    assert.deepEqual(
      [readdirSync(box.home), existsSync(join(box.project, '.git/promptpilot-id'))],
      [['.gitconfig'], false],
    );
  });

  it('stays on a disk that renumbers its inodes, and goes by path and mark where there are no birth times', async () => {
    await start(false);
    const at = (path, inode, born, token?) => {
      const stamp = { device: '1', inode, born };
      return { path: join(box.root, path), folder: stamp, mark: token ? { ...stamp, token } : null };
    };
    const cases = [
      [at('a', '1', '5', 't'), at('a', '2', '5', 't'), true],
      [at('a', '1', '5'), at('a', '2', '5'), true],
      [at('a', '1', null, 't'), at('a', '2', null, 't'), true],
      [at('a', '1', null, 't'), at('b', '1', null, 't'), true],
      [at('a', '1', null, 't'), at('b', '2', null, 't'), false],
      [at('bin', '1', null, 't'), at('bin', '1', null), false],
      [at('a', '1', null), at('b', '1', null), false],
    ];
    for (const [known, seen, isSame] of cases) assert.equal(isSameProject(known, seen), isSame, JSON.stringify(seen));
  });
});
