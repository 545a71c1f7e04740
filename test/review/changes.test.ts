import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { diffLines } from 'diff';
import { draftMessage } from '../../src/review/commit';
import { withoutOwnLines } from '../../src/review/own-lines';
import { markSeen, readReview, seenAmong } from '../../src/review/record';
import { addTyped } from '../../src/session/constraints/edits';
import { makeCurrent } from '../../src/session/store';
import { readLedger } from '../../src/telemetry/log/ledger';
import { storeOf } from '../../src/workspace/snapshots/reference';
import { numbered } from '../undo/stand-in';
import { createReviewProject } from './project';

describe("a session's changes", () => {
  let project;
  beforeEach(() => {
    project = createReviewProject({ 'b.txt': 'b\n' });
  });
  afterEach(() => project.remove());

  async function shown() {
    const { files } = await project.changes();
    return files.flatMap(({ before, now }) =>
      diffLines(`${before?.content ?? ''}`, `${now?.content ?? ''}`).flatMap(({ added, removed, value }) =>
        added || removed ? `${added ? '+' : '-'}${value.trim()}` : [],
      ),
    );
  }
  const refusals = ({ refused }) => refused.map(({ path, reason }) => `${path} ${reason}`);

  it("show and stage no work from before, between or after its turns, and keep the user's index", async () => {
    project.byHand('line 1', 'staged');
    project.git('add a.txt');
    project.byHand('line 4', 'before');
    await project.rewrite(['line 5', 'first']);
    project.byHand('line 15', 'between');
    await project.rewrite(['line 20', 'second'], ['line 22', '']);
    project.byHand('line 21', 'after');
    project.write({ 'b.txt': 'mine\n' });
    const own = ['-line 5', '+first', '-line 20', '+second', '-line 22'];
    assert.deepEqual(await shown(), own);

    const [onDisk, head] = [project.read('a.txt'), project.git('rev-parse HEAD')];
    for (const _ of ['once', 'again']) {
      assert.deepEqual(refusals(await project.commit()), []);
      assert.deepEqual(project.diff('--cached'), ['-line 1', '+staged', ...own]);
    }
    assert.deepEqual([project.read('a.txt'), project.git('rev-parse HEAD')], [onDisk, head]);
    project.git('commit -qm work');
    assert.deepEqual(await shown(), []);
  });

  it("take in the user's reverts and corrections, and the agent hears of the reverts", async () => {
    await project.rewrite(['line 2', 'a\nb'], ['line 5', 'wrong'], ['line 10', ''], ['line 20', 'typo']);
    project.byHand('wrong', 'line 5');
    project.byHand('line 9', 'line 9\nline 10');
    project.byHand('typo', 'mended');
    assert.deepEqual(await shown(), ['-line 2', '+a\nb', '-line 20', '+mended']);
    const { context } = await project.begin('Go on');
    assert.match(context, /a\.txt: at line 6 “wrong” is gone and “line 5” is back.* at line 11 “line 10” is back/);
    assert.doesNotMatch(context, /typo/);
  });

  it('that git or a deletion took back are told once, but not my own lines, nor what Undo took', async () => {
    await project.rewrite(['line 5', 'first']);
    project.byHand('line 15', 'mine');
    await project.turn('Add a file', 'echo fresh > c.txt');
    await project.turn('Change another', 'echo undone > b.txt');
    await project.undo();
    project.shell('git restore a.txt; rm c.txt');
    const { context } = await project.rewrite(['line 20', 'second']);
    assert.match(
      context,
      /a\.txt: at line 5 “first” is gone and “line 5” is back; and to c\.txt: at line 1 “fresh” is gone\. /,
    );
    assert.doesNotMatch((await project.begin('Go on')).context ?? '', /reverted/);
  });

  it('start again from a commit, also from a partial one', async () => {
    await project.rewrite(['line 5', 'one']);
    project.git('commit -qam one');
    await project.rewrite(['one', 'line 5']);
    assert.deepEqual(await shown(), ['-one', '+line 5']);
    await project.commit();
    await project.rewrite(['line 20', 'later']);
    project.git('commit -qm two');
    assert.deepEqual(await shown(), ['-line 20', '+later']);
  });

  it("show that the agent removed the user's uncommitted line", async () => {
    project.byHand('line 5', 'line 5\nprecious');
    await project.turn('Tidy', (agent) => agent.replace('a.txt', 'precious\n', ''));
    assert.deepEqual(await shown(), ['-precious']);
  });

  it("leave out an undone turn and another session's work, and say when snapshots are gone", async () => {
    const first = await project.rewrite(['line 5', 'kept']);
    await project.rewrite(['line 10', 'undone']);
    await project.undo();
    const other = await project.startBeside('Other');
    await other.replace('a.txt', 'line 20\n', 'other\n');
    await other.end();
    assert.deepEqual(await shown(), ['-line 20', '+other']);
    await makeCurrent(project.store, first.sessionId);
    assert.deepEqual(await shown(), ['-line 5', '+kept']);
    rmSync(storeOf(project.checkout), { recursive: true });
    assert.match((await project.changes()).notes.join(), /1 turn are left out/);
  });

  it('stage new, deleted, binary, linked and executable files, whatever their names', async () => {
    const work = String.raw`printf '\0\377' > ':é *.bin'; rm b.txt; ln -s a.txt link; chmod +x a.txt; echo k > .env`;
    await project.turn('Do it', work);
    assert.deepEqual(refusals(await project.commit()), ['.env is ignored by git']);
    assert.equal(project.git('status --porcelain -z'), 'A  :é *.bin\0M  a.txt\0D  b.txt\0A  link\0');
    project.git('commit -qm all');
    assert.deepEqual(
      (await project.changes()).files.map(({ path }) => path),
      ['.env'],
    );
  });

  it('stage part of a file whose line endings git converts', async () => {
    project.git('config core.autocrlf true');
    project.write({ 'a.txt': numbered(30).replace('line 1\n', 'mine\n').replaceAll('\n', '\r\n') });
    await project.turn('Edit', (agent) => agent.replace('a.txt', 'line 20', 'own'));
    await project.commit();
    assert.equal(project.git('show :a.txt'), numbered(30).replace('line 20', 'own'));
    project.git('commit -qm own');
    assert.deepEqual(await shown(), []);
  });

  it('refuse by name what cannot be staged alone, and leave the index as it was', async () => {
    project.shell('git init -q inner; echo "*.key filter=crypt" > .gitattributes; echo mine > notes');
    project.byHand('line 5', 'uncommitted');
    project.write({ 'b.txt': 'staged\n' });
    project.git('add b.txt');
    const index = project.git('ls-files --stage');
    await project.turn(
      'Edit',
      'sed -i s/uncommitted/own/ a.txt; echo own > b.txt; echo x >> notes; echo x > a.key; echo x > inner/x',
    );
    assert.deepEqual(refusals(await project.commit()), [
      'a.key goes through a git filter',
      "a.txt has other uncommitted work on the session's lines",
      'b.txt has staged changes that this would replace',
      'inner/x is in another repository',
      'notes was there before the session, and is not tracked',
    ]);
    assert.equal(project.git('ls-files --stage'), index);
  });

  it('are not staged after one edit of both own and other lines, under a lock or while a turn runs', async () => {
    await project.rewrite(['line 5', 'own']);
    project.write({ '.git/index.lock': '' });
    await assert.rejects(project.commit(), /Nothing was staged.*index\.lock/);
    project.shell('rm .git/index.lock');
    project.byHand('own\nline 6', 'both');
    assert.match((await project.commit()).warnings.join(), /Not staged, since it has other uncommitted work.*a\.txt/);
    await project.start('More');
    await assert.rejects(project.commit(), /still running/);
    assert.deepEqual(project.diff('--cached'), []);
  });

  it('get a warning without checks, and a message from the small model or else the prompts', async () => {
    await project.turn('Add the sum. Keep it short.', 'echo "sum()" > sum.js; echo TOKEN=hush > .env');
    await project.rewrite(['line 5', 'more']);
    assert.match((await project.commit()).warnings[0], /not checked/);
    const [changes, inputs] = [await project.changes(), []];
    const draft = (reply) => {
      const send = async ({ input }) => inputs.push(input) && { usage: null, ...reply };
      const transport = reply && { model: 'small', billing: 'api', send };
      return draftMessage(project.checkout, changes, { transport, timeoutSeconds: 5 }, new AbortController().signal);
    };
    assert.equal((await draft({ text: '```\nfeat: add sum\n```' })).message, 'feat: add sum');
    assert.match(inputs[0], /feat: begin.*Add the sum.*5\t\+more.*sum\(\)/s);
    assert.doesNotMatch(inputs[0], /hush|\.env/);
    const sessionId = await project.sessionId();
    const { checkout } = project;
    await addTyped(
      { ...checkout, sessionId, root: checkout.folder, cwd: checkout.folder },
      'Never read sum.js',
      'session',
    );
    await draft({ text: 'feat: more' });
    assert.doesNotMatch(inputs[1], /sum\(\)/);
    for (const reply of [null, { failure: 'Down.' }])
      assert.equal((await draft(reply)).message, 'Add the sum\n\n- Write more');
    const calls = (await readLedger(checkout.stateFolder, 30)).entries.filter(({ type }) => type === 'call');
    assert.deepEqual(
      calls.map((each) => [each.purpose, each.sessionId]),
      Array(3).fill(['commit', sessionId]),
    );
  });

  it('are seen until they change', async () => {
    await project.rewrite(['line 5', 'own']);
    const id = await project.sessionId();
    const seen = async () => [...seenAmong(readReview(project.store, id), (await project.changes()).files)];
    await markSeen(project.store, id, (await project.changes()).files[0], true);
    assert.deepEqual(await seen(), ['a.txt']);
    await project.rewrite(['own', 'changed']);
    assert.deepEqual(await seen(), []);
  });
});

describe("a file without the session's lines", () => {
  it("holds exactly the others' edits, in whatever order the two took turns", () => {
    let seed = 7;
    const random = (below) => {
      seed = (seed * 48271) % 2147483647;
      return seed % below;
    };
    for (let round = 0; round < 300; round++) {
      // Each party has every second slot, with a line between them that neither touches.
      const start = Array.from({ length: 8 }, (_, slot) => `slot ${slot}\n`);
      const [all, others] = [[...start], [...start]];
      const join = (slots) => Buffer.from(slots.map((text, slot) => `${text}fixed ${slot}\n`).join(''));
      const versions = Array.from({ length: 10 }, (_, step) => {
        const slot = random(8);
        all[slot] = Array.from({ length: random(3) }, (_, line) => `new ${step}.${line}\n`).join('');
        if (slot % 2) others[slot] = all[slot];
        return { content: join(all), isOwn: slot % 2 === 0, mayBeCommitted: false };
      });
      const { content, isMixed } = withoutOwnLines(join(start), versions, Buffer.alloc(0));
      assert.deepEqual([`${content}`, isMixed], [`${join(others)}`, false]);
    }
  });
});
