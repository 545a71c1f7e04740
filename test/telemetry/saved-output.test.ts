import assert from 'node:assert/strict';
import { existsSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { faultLog, faultsSince, logFault } from '../../src/telemetry/log/faults';
import { pruneSavedOutputs, savedOutputPaths, saveOutput } from '../../src/telemetry/log/saved-output';
import { createSandbox } from '../support/sandbox';

describe("the hook's own files", () => {
  let box;
  beforeEach(() => {
    box = createSandbox({ git: false });
  });
  afterEach(() => box.remove());

  function save(id, { daysOld = 0, megabytes = 0 }) {
    saveOutput(box.home, id, { raw: 'raw', sent: null });
    const { raw } = savedOutputPaths(box.home, id);
    if (megabytes) truncateSync(raw, megabytes * 2 ** 20);
    const time = new Date(Date.now() - daysOld * 86_400_000);
    utimesSync(raw, time, time);
    return raw;
  }

  for (const [retentionDays, kept] of [
    [30, [true, true, false]],
    [2, [true, false, false]],
    [0, [true, false, false]],
  ]) {
    it(`expires saved outputs with a retention of ${retentionDays} days`, () => {
      const paths = [0.5, 3, 8].map((daysOld, index) => save(`a-${index}`, { daysOld }));
      pruneSavedOutputs(box.home, retentionDays);
      assert.deepEqual(paths.map(existsSync), kept);
    });
  }

  it('drops the oldest past the size cap, as soon as a large output is saved', () => {
    save('a-first', {});
    pruneSavedOutputs(box.home, 30);
    const paths = [1, 2, 3, 4].map((daysOld) => save(`a-${daysOld}`, { daysOld, megabytes: 60 }));
    saveOutput(box.home, 'a-large', { raw: Buffer.alloc(2 ** 20), sent: 'short' });
    pruneSavedOutputs(box.home, 30);
    assert.deepEqual(paths.map(existsSync), [true, true, true, false]);
  });

  it('refuses an id that would name another file', () => {
    assert.throws(() => savedOutputPaths(box.home, '../../etc/a-b'), /not the id/);
  });

  it('keeps faults redacted, on one line each and within a bounded size', () => {
    for (let index = 0; index < 400; index++) logFault(box.home, 'x'.repeat(2000));
    logFault(box.home, 'failed with --token=abc123\n\u001b[31mnext line');
    assert.equal(faultsSince(box.home, new Date(0)).at(-1).message, 'failed with --token=[redacted] [31mnext line');
    assert.deepEqual(faultsSince(box.home, new Date(Date.now() + 1000)), []);
    assert.ok(statSync(faultLog(box.home)).size < 70_000);
  });
});
