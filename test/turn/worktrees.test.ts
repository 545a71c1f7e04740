import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { appendToProjectFile, readProjectFile } from '../../src/constraints/project-file';
import { deleteSession } from '../../src/session/history';
import { currentId, openCurrent, openStore } from '../../src/session/store';
import { checkoutOfSession, deleteExpiredFiles } from '../../src/session/worktrees';
import { DAY_MS } from '../../src/text/time';
import { busySessions, rivalIn, sessionDescriber } from '../../src/turn/at-work';
import { discardSession, expireWorktrees, mergeSession, restoreSession } from '../../src/turn/worktrees/end';
import { startWorktreeSession } from '../../src/turn/worktrees/start';
import { checkoutIdOf } from '../../src/workspace/checkouts';
import { sidesOf } from '../../src/workspace/worktrees/merge';
import { heedCase, ignoreCase } from '../support/disk';
import { createProject } from './project';

const LINES = 'one\ntwo\nthree\nfour\nfive\n';
const FILES = { 'a.txt': LINES, 'b.txt': 'b\n', 'logo.bin': '\0start', '.gitignore': '.env\nnode_modules/\n*.big\n' };

describe('a session in a worktree', () => {
  let project, checkout;
  beforeEach(() => {
    project = createProject({ files: FILES, git: true });
    ({ checkout } = project);
  });
  afterEach(() => project.remove());

  const read = (path, folder = project.project) =>
    existsSync(join(folder, path)) ? readFileSync(join(folder, path), 'utf8') : null;
  const status = () => project.git('status', '--porcelain');
  const branches = () => project.git('branch', '--format=%(refname:short)').trim().split('\n');
  async function start({ withChanges = false } = {}) {
    const { worktree, copied } = await startWorktreeSession(checkout, { withChanges, earlierId: null });
    const { folder, sessionId: id, branch } = worktree;
    const git = (...args) => project.git('-C', folder, ...args);
    const write = (files) => project.write(files, folder);
    function commit(files, subject) {
      write(files);
      git('add', '--all');
      git('commit', '--quiet', '--message', subject);
    }
    return {
      id,
      folder,
      branch,
      copied,
      git,
      write,
      commit,
      read: (path) => read(path, folder),
      merge: () => mergeSession(checkout, id),
    };
  }

  describe('starting', () => {
    it('branches from HEAD, copies small ignored files, and runs no hook', async () => {
      project.write({
        'a.txt': 'mine\n',
        '.env': 'A=1',
        'api/.env': 'B=2',
        'node_modules/x': '',
        'x.big': 'x'.repeat(2 ** 21),
      });
      project.write({ '.git/hooks/post-checkout': '#!/bin/sh\ntouch ran\n' });
      chmodSync(join(project.project, '.git/hooks/post-checkout'), 0o755);
      const [before, current] = [status(), await openCurrent(project.store)];
      const session = await start();
      assert.deepEqual(session.copied, ['.env', 'api/.env']);
      assert.deepEqual(['a.txt', '.env', 'ran'].map(session.read), [LINES, 'A=1', null]);
      const there = openStore(checkout.stateFolder, { warn: assert.fail, root: session.folder });
      assert.deepEqual([status(), currentId(project.store), currentId(there)], [before, current, session.id]);
    });

    it('copies uncommitted changes on request, and does not merge them back', async () => {
      project.write({ 'a.txt': LINES.replace('one', 'ONE'), 'new é.txt': 'new\n' });
      rmSync(join(project.project, 'b.txt'));
      project.git('init', '--quiet', 'nested');
      const session = await start({ withChanges: true });
      assert.deepEqual(['a.txt', 'new é.txt', 'b.txt'].map(session.read), [read('a.txt'), 'new\n', null]);
      project.write({ 'a.txt': LINES });
      session.write({ 'new é.txt': 'newer\n' });
      assert.deepEqual((await session.merge()).files, ['new é.txt']);
      assert.deepEqual([read('a.txt'), read('new é.txt')], [LINES, 'newer\n']);
    });

    it("holds the project's rules, also those that are not committed", async () => {
      project.write({ '.promptpilot/constraints.md': '- Never edit b.txt\n' });
      const { folder } = await start();
      await appendToProjectFile(folder, 'Never push');
      for (const root of [folder, project.project]) {
        assert.deepEqual(
          (await readProjectFile(root)).constraints.map(({ text }) => text),
          ['Never edit b.txt', 'Never push'],
        );
      }
    });

    it('is listed beside the others with its state and lines, and is no rival of theirs', async () => {
      const [session, main] = [await start(), await openCurrent(project.store)];
      await project.play('Grow b', { work: () => project.write({ 'b.txt': 'B\nC\n' }) });
      await project.begin('Go on');
      const listed = sessionDescriber(project.store)(busySessions(project.store));
      assert.deepEqual(
        listed.map(({ id, state, added, removed }) => [id, state, added, removed]),
        [
          [session.id, 'new', 0, 0],
          [main, 'running', 2, 1],
        ],
      );
      assert.equal(rivalIn(project.store, session.folder, session.id), undefined);
      assert.equal(rivalIn(project.store, project.project, 'another').sessionId, main);
    });

    it('says why not without a repository or a commit', async () => {
      rmSync(join(project.project, '.git'), { recursive: true });
      await assert.rejects(start(), /needs a git repository/);
      project.git('init', '--quiet');
      await assert.rejects(start(), /has no commit yet/);
    });
  });

  describe('merging', () => {
    it("brings uncommitted work, and leaves the user's edits and index alone", async () => {
      const session = await start();
      session.write({ 'a.txt': LINES.replace('five', 'FIVE'), 'new/run.sh': 'run\n', '.env': 'A=2' });
      chmodSync(join(session.folder, 'new/run.sh'), 0o755);
      symlinkSync('a.txt', join(session.folder, 'link'));
      rmSync(join(session.folder, 'logo.bin'));
      project.write({ 'a.txt': LINES.replace('one', 'ONE'), 'b.txt': 'staged\n', 'mine.txt': '' });
      project.git('add', 'b.txt');
      const { files, leftBehind } = await session.merge();
      assert.deepEqual([files, leftBehind], [['a.txt', 'link', 'logo.bin', 'new/run.sh'], ['.env']]);
      assert.equal(read('link'), 'ONE\ntwo\nthree\nfour\nFIVE\n');
      assert.ok(statSync(join(project.project, 'new/run.sh')).mode & 0o100);
      assert.equal(status(), ' M a.txt\nM  b.txt\n D logo.bin\n?? link\n?? mine.txt\n?? new/\n');
      assert.deepEqual([existsSync(session.folder), branches()], [false, ['main']]);
      assert.equal(checkoutOfSession(project.store, project.project, session.id), null);
    });

    for (const hasMoved of [false, true]) {
      it(`brings commits as commits${hasMoved ? ', beside the user’s' : ''}`, async () => {
        const session = await start();
        session.commit({ 'a.txt': LINES.replace('five', 'FIVE') }, 'Shout five');
        session.write({ 'later.txt': '' });
        if (hasMoved) project.git('commit', '--quiet', '--allow-empty', '--message', 'Mine');
        project.write({ 'a.txt': LINES.replace('one', 'ONE'), 'b.txt': 'staged\n' });
        project.git('add', 'b.txt');
        const { commits, keptBranch } = await session.merge();
        assert.deepEqual([commits, keptBranch, branches()], [1, null, ['main']]);
        assert.equal(project.git('rev-list', '--count', 'HEAD'), hasMoved ? '4\n' : '2\n');
        assert.equal(project.git('show', 'HEAD:a.txt'), LINES.replace('five', 'FIVE'));
        assert.deepEqual(
          [read('a.txt'), status()],
          ['ONE\ntwo\nthree\nfour\nFIVE\n', ' M a.txt\nM  b.txt\n?? later.txt\n'],
        );
      });
    }

    it('keeps the branch when its commits meet staged work, or the origin is on an older branch', async () => {
      project.git('branch', 'older');
      project.write({ 'base.txt': '' });
      project.git('add', '--all');
      project.git('commit', '--quiet', '--message', 'Base');
      const [first, second] = [await start(), await start()];
      first.commit({ 'a.txt': LINES.replace('five', 'FIVE') }, 'Five');
      second.commit({ 'b.txt': 'B\n' }, 'B');
      project.write({ 'a.txt': LINES.replace('one', 'ONE') });
      project.git('add', 'a.txt');
      assert.deepEqual([(await first.merge()).keptBranch, status()], [first.branch, 'MM a.txt\n']);
      project.git('checkout', '--quiet', '--force', 'older');
      assert.deepEqual([(await second.merge()).keptBranch, status()], [second.branch, ' M b.txt\n']);
      assert.equal(branches().length, 4);
    });

    it('writes a conflict only into the worktree, and merges once it is resolved', async () => {
      const session = await start();
      session.write({ 'a.txt': LINES.replace('two', 'session'), 'logo.bin': '\0session', 'b.txt': 'B\n' });
      project.write({ 'a.txt': LINES.replace('two', 'user'), 'logo.bin': '\0user' });
      const before = status();
      for (const _ of ['once', 'a double click']) {
        assert.deepEqual((await session.merge()).conflicts, ['a.txt', 'logo.bin']);
        assert.deepEqual([status(), read('b.txt')], [before, 'b\n']);
      }
      assert.match(session.read('a.txt'), /<<<<<<<.*\nsession\n=======\nuser\n>>>>>>>/);
      const sides = Object.values(await sidesOf(session.folder, 'logo.bin', checkout.env));
      assert.deepEqual(
        sides.map((path) => readFileSync(path, 'utf8')),
        ['\0start', '\0session', '\0user'],
      );
      session.git('add', '--all');
      assert.deepEqual((await session.merge()).conflicts, ['a.txt']);
      session.write({ 'a.txt': LINES.replace('two', 'both') });
      project.write({ 'a.txt': LINES.replace('two', 'user').replace('five', 'FIVE') });
      assert.equal((await session.merge()).status, 'merged');
      assert.deepEqual(
        ['a.txt', 'b.txt', 'logo.bin'].map((path) => read(path)),
        ['one\nboth\nthree\nfour\nFIVE\n', 'B\n', '\0session'],
      );
    });

    it('does not overwrite one whose name differs only in case, where the disk ignores that', async () => {
      project.write({ '.env': 'mine' });
      const session = await start();
      session.write({ '.ENV': 'theirs' });
      ignoreCase(project);
      project.git('config', 'core.ignoreCase', 'false');
      await assert.rejects(session.merge().finally(heedCase), /\.ENV would replace something that git ignores/);
      await session.merge();
      assert.deepEqual([read('.env'), read('.ENV')], ['mine', 'theirs']);
    });

    it('does not overwrite an ignored file of the user', async () => {
      project.write({ '.env': 'mine' });
      const session = await start();
      session.write({ '.gitignore': '', '.env': 'theirs' });
      await assert.rejects(session.merge(), /\.env would replace something that git ignores/);
      assert.deepEqual([read('.env'), status(), session.read('.env')], ['mine', '', 'theirs']);
    });

    it('takes effect once, and never under a running turn', async () => {
      const [session, busy] = [await start(), await start()];
      session.write({ 'b.txt': 'B\n' });
      const results = await Promise.allSettled([session.merge(), session.merge()]);
      assert.deepEqual(results.map(({ value, reason }) => value?.status ?? reason.message).sort(), [
        'That session was already merged.',
        'merged',
      ]);
      await project.begin('Work', { sessionId: busy.id, cwd: busy.folder });
      for (const end of [mergeSession, discardSession]) await assert.rejects(end(checkout, busy.id), /at work/);
    });

    it('works after the project was renamed', async () => {
      const session = await start();
      session.write({ 'b.txt': 'B\n' });
      const folder = join(project.root, 'renamed');
      renameSync(project.project, folder);
      await mergeSession({ ...checkout, folder }, session.id);
      assert.equal(read('b.txt', folder), 'B\n');
    });
  });

  describe('discarding', () => {
    it('names what would be lost, and can be taken back whole, also after git has cleaned up', async () => {
      project.write({ '.env': 'A=1', 'api/.env': 'B=1' });
      const session = await start();
      session.commit({ 'a.txt': 'committed\n' }, 'Rewrite a');
      session.write({ 'b.txt': 'staged\n', 'new.txt': '', '.env': 'A=2', 'nested/x': '' });
      session.git('add', 'b.txt');
      session.git('init', '--quiet', 'nested');
      const look = () => [
        session.git('status', '--porcelain', '--branch'),
        session.git('log'),
        session.read('.env'),
        checkoutIdOf(session.folder),
      ];
      const before = look();
      await assert.rejects(deleteSession(project.store, session.id), /Merge or discard it first/);

      const losses = await discardSession(checkout, session.id);
      assert.deepEqual(losses, {
        files: ['a.txt', 'b.txt', 'new.txt'],
        commits: ['Rewrite a'],
        outsideGit: ['nested/', '.env'],
      });
      assert.deepEqual([existsSync(session.folder), branches(), status()], [false, ['main'], '']);
      assert.doesNotMatch(project.git('worktree', 'list'), /promptpilot\//);
      assert.throws(() => checkoutOfSession(project.store, project.project, session.id), /was discarded\. Restore it/);

      project.git('gc', '--quiet', '--prune=now');
      await expireWorktrees(checkout, Date.now() + 13 * DAY_MS);
      await restoreSession(checkout, session.id);
      assert.deepEqual(look(), before);
      assert.equal(session.git('show', ':b.txt'), 'staged\n');
    });

    it('leaves nothing once snapshots would have expired', async () => {
      const session = await start({ withChanges: true });
      await discardSession(checkout, session.id);
      await deleteExpiredFiles(project.store, Date.now() + 15 * DAY_MS);
      assert.equal(existsSync(join(checkout.stateFolder, 'put-away', session.id)), false);
      await expireWorktrees(checkout, Date.now() + 15 * DAY_MS);
      await assert.rejects(restoreSession(checkout, session.id), /kept for 14 days/);
      assert.equal(project.git('for-each-ref', '--format=%(refname)'), 'refs/heads/main\n');
    });

    it('removes no branch that it did not make, no locked worktree, and not the branch of a lost one', async () => {
      const [switched, locked, lost] = [await start(), await start(), await start()];
      switched.git('switch', '--quiet', '--create', 'feature');
      project.git('worktree', 'lock', locked.folder);
      lost.commit({ 'b.txt': 'B\n' }, 'B');
      rmSync(lost.folder, { recursive: true });
      for (const { id } of [switched, lost]) await discardSession(checkout, id);
      await assert.rejects(discardSession(checkout, locked.id), /is locked/);
      assert.deepEqual(branches(), ['feature', 'main', locked.branch, lost.branch].sort());
      assert.equal(checkoutOfSession(project.store, project.project, locked.id), locked.folder);
    });
  });
});
