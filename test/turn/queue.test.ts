import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setImmediate as tick } from 'node:timers/promises';
import { Queue } from '../../src/turn/queue';

describe('the line of turns', () => {
  function lineOf(...ids) {
    const line = new Queue();
    const events = [];
    const jobs = ids.map((id) =>
      line.run(id, async (signal) => {
        events.push(signal.aborted ? `${id} skipped` : `${id} started`);
        if (id === 'slow') await once(signal, 'abort');
        if (id === 'broken') throw new Error('broken');
      }),
    );
    return { line, events, ended: Promise.allSettled(jobs) };
  }

  it('runs in order, also after a job that throws', async () => {
    const { line, events, ended } = lineOf('a', 'broken', 'b');
    await ended;
    assert.deepEqual([events, line.isEmpty], [['a started', 'broken started', 'b started'], true]);
  });

  it('lets a cancelled job leave without starting the ones behind it', async () => {
    const { line, events } = lineOf('slow', 'a', 'b');
    line.cancel('a');
    await tick();
    assert.deepEqual(events, ['slow started', 'a skipped']);
  });

  it('stops the running job for one that jumps ahead', async () => {
    const { line, events, ended } = lineOf('slow', 'a', 'b');
    await tick();
    line.jumpAhead('b');
    await ended;
    assert.deepEqual(events, ['slow started', 'b started', 'a started']);
  });
});
