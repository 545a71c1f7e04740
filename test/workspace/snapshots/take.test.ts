import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DAY_MS, HOUR_MS } from '../../../src/text/time';
import { gitWithoutFilters } from '../../../src/workspace/git';
import { changesBetween } from '../../../src/workspace/snapshots/changes';
import { expireSnapshots } from '../../../src/workspace/snapshots/expire';
import { fileInSnapshot, snapshotState } from '../../../src/workspace/snapshots/read';
import { rewound } from '../../../src/workspace/snapshots/rewind';
import { snapshotProblem, takeSnapshot } from '../../../src/workspace/snapshots/take';
import { createSandbox } from '../../support/sandbox';
import { around, checkoutOf } from '../../support/snapshots';

describe('taking and keeping snapshots', () => {
  let box;
  let checkout;
  beforeEach(() => {
    box = createSandbox({ files: { a: 'a' } });
    checkout = checkoutOf(box);
  });
  afterEach(() => box.remove());

  const problem = (where, options = {}) => takeSnapshot(where, options).catch(snapshotProblem);

  it('names the cause when there is none', async () => {
    for (const folder of [box.home, box.root, '/'])
      assert.match(await problem({ ...checkout, folder }), /home or root/);
    assert.match(await problem(checkout, { signal: AbortSignal.abort() }), /not ready in time/);
    rmSync(box.project, { recursive: true });
    assert.match(await problem(checkout), /my project é no longer exists/);
  });

  it('refuses too large a folder without git before it copies anything', async () => {
    rmSync(join(box.project, '.git'), { recursive: true });
    for (let n = 0; n < 21; n++) {
      box.write({ [n]: '' });
      truncateSync(join(box.project, String(n)), 24 * 2 ** 20);
    }
    assert.match(await problem(checkout), /more than 500 MB/);
  });

  it('works where git is not installed', async () => {
    const { listed } = await around(checkoutOf(box, box.project, { ...box.env, PATH: box.bin }), () =>
      box.write({ a: 'b' }),
    );
    assert.deepEqual(listed, ['modified a']);
  });

  it("never runs a git of the project's own", async () => {
    writeFileSync(join(box.project, 'git'), '#!/bin/sh\necho > "$HOME/ran"\n', { mode: 0o755 });
    await takeSnapshot(checkoutOf(box, box.project, { ...box.env, PATH: `.:${box.env.PATH}` }));
    assert.ok(!readdirSync(box.home).includes('ran'));
  });

  it('keeps git settings that come from the environment', async () => {
    box.git('config', 'filter.x.clean', 'false');
    const env = { ...box.env, GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'safe.directory', GIT_CONFIG_VALUE_0: '*' };
    assert.equal(await gitWithoutFilters(box.project, ['config', 'safe.directory'], env), '*\n');
  });

  it('rewinds one that came after the agent had begun, and keeps edits from before', async () => {
    box.write({ 'deep/gone': 'g' });
    await takeSnapshot(checkout);
    box.write({ mine: 'between turns' });
    await sleep(30);
    const begunAt = Date.now();
    await sleep(30);
    box.write({ a: 'at once', new: 'n' });
    rmSync(join(box.project, 'deep/gone'));
    const late = await takeSnapshot(checkout);
    const { files } = await changesBetween(checkout, rewound(checkout, late, begunAt).earlier, late);
    assert.deepEqual(
      files.map(({ change, path }) => `${change} ${path}`),
      ['modified a', 'deleted deep/gone', 'added new'],
    );
  });

  it('holds a link and not what it points to', async () => {
    box.write({ secret: 'outside' }, box.root);
    symlinkSync('../secret', join(box.project, 'link'));
    assert.equal(await fileInSnapshot(checkout, await takeSnapshot(checkout), 'link'), '../secret');
  });

  it('expires the oldest by size, then by age, and keeps what the latest needs', async () => {
    const snapshots = [];
    for (const text of ['1', '2', '3']) {
      box.write({ b: text.repeat(3000) });
      snapshots.push(await takeSnapshot(checkout));
    }
    const kept = () => snapshots.map((snapshot) => snapshotState(checkout, [snapshot]) === 'kept');
    await expireSnapshots(checkout, { now: Date.now() + 2 * HOUR_MS, maxBytes: 4000 });
    assert.deepEqual(kept(), [false, true, true]);
    assert.equal(await fileInSnapshot(checkout, snapshots[1], 'b'), '2'.repeat(3000));
    await expireSnapshots(checkout, { now: Number.parseInt(snapshots[2], 10) + 14 * DAY_MS });
    assert.deepEqual(kept(), [false, false, true]);
    assert.equal(await fileInSnapshot(checkout, snapshots[2], 'a'), 'a');
    await assert.rejects(fileInSnapshot(checkout, snapshots[1], 'b'), /expired/);
  });

  it('shows a file from a snapshot of version 1.0 until it expires', async () => {
    mkdirSync(join(checkout.stateFolder, 'snapshots', '2020-01-01'), { recursive: true });
    const old = `2020-01-01/${box.git('write-tree').trim()}`;
    assert.equal(await fileInSnapshot(checkout, old, 'a'), 'a');
    await takeSnapshot(checkout);
    await expireSnapshots(checkout);
    assert.equal(snapshotState(checkout, [old]), 'gone');
  });
});
