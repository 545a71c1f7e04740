import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isAlive, ownerOf } from '../../src/workspace/owner';

describe('an owner', () => {
  for (const platform of new Set([process.platform, 'darwin'])) {
    it(`that was named as on ${platform} is alive until it ends, and is not a later process with its id`, async () => {
      const child = spawn('sleep', ['60']);
      const owner = ownerOf(child.pid, platform);
      const earlier = owner.replace(/\d+$/, (mark) => `${Math.max(1, mark - 60_000)}`);
      const before = [isAlive(owner), isAlive(earlier)];
      child.kill();
      await once(child, 'exit');
      assert.deepEqual([...before, isAlive(owner)], [true, false, false]);
    });
  }

  it('that was named long ago is alive if its process is older still', () => {
    const now = Date.now;
    const owner = ownerOf(process.ppid, 'darwin');
    Date.now = () => now() + 3_600_000;
    try {
      assert.equal(isAlive(owner), true);
    } finally {
      Date.now = now;
    }
  });
});
