import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sidesOf } from '../../src/turn/changes';
import { fileInSnapshot } from '../../src/workspace/snapshots/read';
import { authors, createUndoProject, HOOKS, numbered, refusals } from './stand-in';

const TEN = numbered(10);
const FILES = {
  'a.txt': TEN,
  'notes.md': 'notes\n',
  'package.json': '{}\n',
  '.env.example': 'KEY=\n',
  '.gitignore': '.env\ndist/\n',
  'format.sh': "sed -i 's/line 10/LINE 10/' a.txt; echo made > made.txt\n",
};

describe('whose change it is', () => {
  let project;
  afterEach(() => project.remove());

  /** Gives the project a remote on which a teammate has run `command`. */
  function teammate(command) {
    const other = join(project.root, 'teammate');
    project.git('clone', '-q', '.', other);
    project.shell(`${command}; git add -A; git commit -qm Theirs`, other);
    project.git('remote', 'add', 'origin', other);
    project.git('fetch', '-q');
    project.git('branch', '-q', '-u', 'origin/main');
  }

  it('asks, without hooks, about a file too large to copy after each write, which may hold my earlier line', async () => {
    project = createUndoProject({ files: { 'a.txt': TEN, 'big.txt': numbered(120_000) }, hooks: 'none' });
    await project.turn('Edit', async ({ run }) => {
      project.change('big.txt', 'line 1\n', 'mine\n');
      await run("sed -i 's/^line 9$/agent/' a.txt big.txt");
    });
    assert.deepEqual((await project.undo()).files, ['a.txt']);
    assert.match(project.read('big.txt'), /^mine\n/);
  });

  it('names a file over 25 MB, and leaves it whole even when forced', async () => {
    project = createUndoProject({ files: { 'a.txt': TEN, 'data.bin': 'x'.repeat(26 * 2 ** 20) } });
    const { changes } = await project.turn('Append', 'echo more >> data.bin; echo more >> a.txt');
    assert.match(changes.leftOut.join(), /Larger than 25 MB.*data\.bin/);
    const { files, refused } = await project.undo({ all: true, force: true });
    assert.deepEqual([files, refused.map(({ path }) => path)], [['a.txt'], ['data.bin']]);
    assert.equal(project.read('data.bin').length, 26 * 2 ** 20 + 5);
  });

  for (const hooks of HOOKS) {
    describe(`with ${hooks === 'none' ? 'no hooks' : `hooks ${hooks === 'both' ? 'on both sides of' : 'before'} a step`}`, () => {
      beforeEach(() => {
        project = createUndoProject({ files: FILES, hooks });
      });

      it('leaves what another program wrote during a command that writes nothing', async () => {
        const turn = await project.turn('Wait', async ({ run, replace }) => {
          await replace('a.txt', 'line 1', 'agent');
          await run('sleep 0.01', { meanwhile: () => project.write({ 'notes.md': 'mine\n', 'design.md': 'mine\n' }) });
        });
        assert.deepEqual(authors(turn), ['a.txt turn', 'design.md other', 'notes.md other']);
        assert.deepEqual((await project.undo({ all: true })).files, ['a.txt']);
        assert.deepEqual(
          ['a.txt', 'notes.md', 'design.md'].map((name) => project.read(name)),
          [TEN, 'mine\n', 'mine\n'],
        );
      });

      it("keeps my earlier line and a formatter's later pass in the file that the agent edited", async () => {
        const turn = await project.turn('Edit', async ({ replace }) => {
          project.change('a.txt', 'line 1\n', 'mine\n');
          await replace('a.txt', 'line 5', 'agent');
          project.change('a.txt', 'line 10', 'formatted');
        });
        assert.deepEqual([authors(turn), turn.changes.files[0].added], [['a.txt turn'], 1]);
        const shown = sidesOf(turn.changes, turn.changes.files[0]);
        assert.match(await fileInSnapshot(project.checkout, shown.before, 'a.txt'), /^mine\n.*line 5/s);
        await project.undo();
        assert.equal(project.read('a.txt'), TEN.replace('line 1\n', 'mine\n').replace('line 10', 'formatted'));
      });

      it('puts back a secret, and not the mask that its stored diff has', async () => {
        const secret = 'API_TOKEN=ghp_0123456789abcdefghijklmnopqrstuvwxyz\n';
        project.write({ '.env': secret });
        await project.turn('Clear the token', ({ edit }) => edit('.env', () => 'DEBUG=1\n'));
        await project.undo();
        assert.equal(project.read('.env'), secret);
      });

      it('keeps a line that I wrote while the edit awaited approval', async () => {
        const waiting = () => project.change('a.txt', 'line 4', 'mine');
        await project.turn('Edit', ({ replace }) => replace('a.txt', 'line 5', 'agent', { waiting }));
        await project.undo();
        assert.equal(project.read('a.txt'), TEN.replace('line 4', 'mine'));
      });

      it('gives each of 20 sessions its own line of one file, and its own file', async () => {
        project.write({ 'a.txt': numbered(20) });
        const agents = [];
        for (let n = 1; n <= 20; n++) agents.push(await project.startBeside(`Task ${n}`));
        for (const [index, { replace, edit }] of agents.entries()) {
          await replace('a.txt', `line ${index + 1}\n`, `session ${index + 1}\n`);
          await edit(`own-${index + 1}`, () => 'new\n');
        }
        const turns = [];
        for (const { end } of agents) turns.push(await end());
        for (const [index, turn] of turns.entries()) {
          assert.deepEqual(
            authors(turn).filter((line) => !line.endsWith('other')),
            ['a.txt turn', `own-${index + 1} turn`],
          );
        }
        assert.deepEqual(refusals(await project.undo({ turnId: turns[6].id })), []);
        assert.equal(project.read('a.txt'), numbered(20).replace(/line (?!7\n)/g, 'session '));
      }).timeout(60_000);

      it('lists what changed during a script under it, and undoes that only when told to', async () => {
        const turn = await project.turn('Format', async ({ run }) => {
          await run('echo turn > notes.md');
          await run('sh format.sh');
        });
        assert.deepEqual(authors(turn), ['a.txt during sh format.sh', 'made.txt during sh format.sh', 'notes.md turn']);
        const asked = await project.undo();
        assert.deepEqual([asked.files, project.read('made.txt')], [['notes.md'], 'made\n']);
        assert.match(refusals(asked)[0], /^a\.txt changed during “sh format\.sh”/);
        assert.deepEqual((await project.undo({ all: true })).files, ['a.txt', 'made.txt']);
        assert.equal(project.git('status', '--porcelain'), '');
      });

      it("leaves a teammate's pulled work, also in the file that the turn edits, and blames no rule for it", async () => {
        teammate(`sed -i 's/line 9/theirs/' a.txt; echo '{"v":2}' > package.json; echo t > theirs.txt; rm notes.md`);
        const turn = await project.turn('Pull and edit. Never edit package.json.', async ({ run }) => {
          await run("git pull -q && sed -i 's/line 2/agent/' a.txt && echo more >> theirs.txt");
        });
        assert.deepEqual(authors(turn), ['a.txt turn', 'notes.md git', 'package.json git', 'theirs.txt turn']);
        assert.deepEqual(turn.broken, []);
        assert.deepEqual(refusals(await project.undo()), []);
        assert.equal(project.git('status', '--porcelain'), '');
      });

      it('takes back its own commit from under a rebase, and not what the rebase brought', async () => {
        teammate("sed -i 's/line 9/theirs/' a.txt");
        await project.turn('Edit and rebase', async ({ run, replace }) => {
          await replace('a.txt', 'line 2', 'agent');
          await run('git commit -qam Mine && git pull -q --rebase');
        });
        assert.deepEqual(refusals(await project.undo()), []);
        assert.equal(project.read('a.txt'), TEN.replace('line 9', 'theirs'));
      });

      it('leaves what a switch and a stash brought', async () => {
        project.shell('git switch -qc side; echo side > notes.md; git commit -qam Side; git switch -q main');
        project.shell('echo stashed > package.json; echo new > untracked; git stash -qu');
        const turn = await project.turn('Switch', async ({ run, replace }) => {
          await run('git switch -q side');
          await run('git stash pop -q');
          await replace('a.txt', 'line 2', 'agent');
        });
        assert.deepEqual(authors(turn), ['a.txt turn', 'notes.md git', 'package.json git', 'untracked git']);
        assert.deepEqual((await project.undo({ all: true })).files, ['a.txt']);
      });

      it('brings back uncommitted work that a reset wiped out, and leaves the commit that it dropped', async () => {
        project.shell('echo later > notes.md; git commit -qam Later');
        project.change('a.txt', 'line 2', 'uncommitted');
        await project.turn('Reset', 'git reset -q --hard HEAD~1');
        await project.undo({ all: true });
        assert.deepEqual(
          [project.read('a.txt'), project.read('notes.md')],
          [TEN.replace('line 2', 'uncommitted'), 'notes\n'],
        );
      });

      it('leaves a submodule that the turn filled', async () => {
        project.shell(
          `git init -q ../lib; cd ../lib; echo lib > lib.js; echo more > more.js; git add .; git commit -qm Lib`,
        );
        project.git('config', '--global', 'protocol.file.allow', 'always');
        project.shell(
          'git submodule -q add ../lib lib; git commit -qm Add; git submodule -q deinit lib; rm -rf .git/modules',
        );
        const turn = await project.turn('Fill', 'git submodule -q update --init && echo turn >> lib/more.js');
        assert.deepEqual(authors(turn), ['lib/lib.js git', 'lib/more.js turn']);
        await project.undo({ all: true });
        assert.deepEqual([project.read('lib/lib.js'), project.read('lib/more.js')], ['lib\n', 'more\n']);
      });

      for (const command of ['cp .env.example .env', 'rm .env']) {
        it(`brings .env back after \`${command}\`, and undoes no earlier turn`, async () => {
          project.write({ '.env': 'KEY=mine\n' });
          await project.turn('First', 'echo first > notes.md');
          await project.turn('Second', command);
          assert.deepEqual((await project.undo()).files, ['.env']);
          assert.deepEqual([project.read('.env'), project.read('notes.md')], ['KEY=mine\n', 'first\n']);
        });
      }

      it(`${hooks === 'none' ? 'says that it cannot undo' : 'undoes'} a write into an ignored folder`, async () => {
        project.write({ 'dist/out.js': 'old\n' });
        await project.turn('Build', 'echo x > dist/out.js; echo y > dist/new.js; echo turn > notes.md');
        const { notes } = await project.undo();
        if (hooks === 'none') assert.deepEqual(notes, ['Not kept for undo: dist/out.js, dist/new.js.']);
        else assert.deepEqual([notes, project.read('dist/out.js'), project.read('dist/new.js')], [[], 'old\n', null]);
      });

      it('judges the steps in a worktree that the turn made there, and deletes none of its files', async () => {
        const cwd = join(project.project, '.claude/worktrees/side');
        const turn = await project.turn('Enter', async ({ replace }) => {
          await sleep(20);
          project.git('worktree', 'add', '-q', cwd);
          await replace('a.txt', 'line 2', 'agent', { cwd });
        });
        assert.deepEqual([authors(turn), turn.changes.branch], [['a.txt turn'], 'side']);
        await project.undo();
        assert.equal(project.git('-C', cwd, 'status', '--porcelain'), '');
      });
    });
  }

  describe('in more cases', () => {
    beforeEach(() => {
      project = createUndoProject({ files: FILES });
    });

    it('keeps my lines from before and after a script, in the file that it rewrote', async () => {
      await project.turn('Format', async ({ run }) => {
        project.change('a.txt', 'line 1\n', 'before\n');
        await run('sh format.sh');
        project.change('a.txt', 'line 9', 'after');
      });
      await project.undo({ all: true });
      assert.equal(project.read('a.txt'), TEN.replace('line 1\n', 'before\n').replace('line 9', 'after'));
    });

    it('knows my saves in the editor during a script, and blames no rule for them', async () => {
      const turn = await project.turn('Format. Never edit package.json.', ({ run, saveInEditor }) => {
        const meanwhile = () =>
          saveInEditor({ 'package.json': 'mine', 'a.txt': project.read('a.txt').replace('line 2', 'mine') });
        return run('sh format.sh', { meanwhile });
      });
      assert.deepEqual([authors(turn).at(-1), turn.broken], ['package.json user', []]);
      await project.undo({ all: true });
      assert.deepEqual([project.read('a.txt'), project.read('package.json')], [TEN.replace('line 2', 'mine'), 'mine']);
    });

    it('brings back my edit that the turn threw away, though the file is as it began', async () => {
      await project.turn('Clean', async ({ run }) => {
        project.write({ 'notes.md': 'mine\n' });
        await run('git restore notes.md');
      });
      await project.undo({ all: true });
      assert.equal(project.read('notes.md'), 'mine\n');
    });

    it('undoes a turn in two checkouts at once, and refuses once the worktree is gone', async () => {
      const cwd = join(project.root, 'side');
      project.git('worktree', 'add', '-q', cwd);
      const turn = await project.turn('Both', async ({ run }) => {
        await run('echo main > notes.md');
        await run('echo side > notes.md; mkdir new; echo n > new/file', { cwd });
      });
      assert.deepEqual(authors(turn), ['notes.md turn', '../side/new/file turn', '../side/notes.md turn']);
      await project.undo();
      assert.deepEqual(
        [project.read('notes.md'), project.read('notes.md', cwd), existsSync(join(cwd, 'new'))],
        ['notes\n', 'notes\n', false],
      );

      await project.turn('There', ({ run }) => run('echo side > notes.md', { cwd }));
      project.git('worktree', 'remove', '--force', cwd);
      await assert.rejects(project.undo(), /a worktree that is gone/);
    });

    it('brings back an ignored folder that a command removed, or says that it was too large', async () => {
      project.write({ 'dist/a/b.js': 'b' });
      await project.turn('Clean', 'rm -r dist');
      await project.undo();
      assert.equal(project.read('dist/a/b.js'), 'b');
      project.write(Object.fromEntries(Array.from({ length: 501 }, (_, n) => [`dist/${n}`, ''])));
      await project.turn('Clean again', 'rm -r dist');
      await assert.rejects(project.undo(), /“Clean again” cannot be undone\. Not kept for undo: dist\./);
    });

    it('tells pulled files that git wrote with CRLF', async () => {
      project.shell('git config core.autocrlf true; rm a.txt; git checkout -q a.txt');
      teammate("sed -i 's/line 9/theirs/' a.txt; echo t > theirs.txt");
      const turn = await project.turn('Pull', "git pull -q; sed -i 's/line 2/agent/' a.txt");
      assert.deepEqual(authors(turn), ['a.txt turn', 'theirs.txt git']);
      await project.undo();
      assert.equal(project.read('a.txt'), TEN.replace('line 9', 'theirs').replaceAll('\n', '\r\n'));
    });

    it('asks about every change if no step was recorded', async () => {
      const turn = await project.play('Unknown', { work: () => rmSync(join(project.project, 'notes.md')) });
      assert.deepEqual(authors(turn), ['notes.md during a step that was not recorded']);
    });
  });
});
