// What the prompt box's words do to constraints, and what is stored of them, on their way through the queue.
import assert from 'node:assert/strict';
import { breachesOf } from '../../../src/constraints/check';
import { enforcedFor } from '../../../src/session/constraints/enforcement';
import { askUser, sendAsTyped } from '../../../src/turn/plan';
import { unenforcedWarning } from '../../../src/turn/unenforced';
import { waitFor } from '../../support/wait';
import { createDesk } from './windows';

describe('words from the prompt box', () => {
  let desk, window;
  beforeEach(async () => {
    desk = await createDesk();
    window = await desk.openWindow();
  });
  afterEach(async () => {
    await desk.remove();
    assert.deepEqual(desk.errors, []);
  });

  async function start(prompt, more) {
    await window.send(prompt, 'prompt', more);
    const run = await desk.run(desk.cards().length);
    await waitFor('the prompt to be taken', () => desk.cards().at(-1).run?.isTaken);
    return run;
  }

  async function steer(run, text, pasted = []) {
    const before = desk.cards()[0].steering.length;
    await window.send(text, 'steering', { pasted });
    run.takeSteering(run.steering.at(-1));
    await waitFor('the steering to be taken', () => desk.cards()[0].steering.length > before);
  }

  async function isRefused({ ids }, path) {
    const { stateFolder, folder: root, env } = desk.project.checkout;
    const { enforced } = await enforcedFor({ ...ids, stateFolder, root, env });
    return breachesOf({ kind: 'edit', paths: [path] }, enforced, { root, cwd: root, env }).length > 0;
  }

  it('hold in the order in which they were sent', async () => {
    const run = await start('Add paging', { pasted: [] });
    const refused = [];
    for (const text of ['Never edit a.ts', 'You may edit a.ts', 'Never edit a.ts']) {
      await steer(run, text);
      refused.push(await isRefused(run, 'a.ts'));
    }
    assert.deepEqual(refused, [true, false, true]);
  });

  it('set and lift nothing where they were pasted, in a prompt or in steering', async () => {
    const run = await start('Never edit a.ts. Never edit b.ts', { pasted: ['Never edit b.ts'] });
    await steer(run, 'Update a.ts. Never edit c.ts', ['Update a.ts.', 'Never edit c.ts']);
    const refused = await Promise.all(['a.ts', 'b.ts', 'c.ts'].map((path) => isRefused(run, path)));
    assert.deepEqual(refused, [true, false, false]);
  });

  it('set nothing where they were pasted into an answer', async () => {
    window.decide = async (turn) => (turn.clarification ? (each) => each : askUser)(sendAsTyped(turn, 'For a test.'));
    await window.send('Fix it', 'prompt', { pasted: [] });
    await window.send('Never edit a.ts', 'answer', { pasted: ['Never edit a.ts'] });
    await waitFor('the prompt to be taken', () => desk.cards()[0].run?.isTaken);
    assert.deepEqual(desk.cards()[0].run.constraints, []);
  });

  it('keep a secret only while they may be sent again', async () => {
    const prompt = 'The admin password is Zq7vKp2mW9';
    (await start(prompt)).end('failed');
    await desk.sees(`${prompt}: failed`);
    const run = await start('Now try Zq7vKp2mW9');
    assert.match(run.request.task, /Zq7vKp2mW9/);
    run.end();
    await desk.sees(`${prompt}: failed`, 'Now try [redacted]: finished');
    assert.doesNotMatch(JSON.stringify([desk.cards()[1], await desk.project.session()]), /Zq7v/);
  });

  it('are said not to have been enforced if no hook saw the turn', async () => {
    (await start('Never edit a.ts')).end();
    await desk.sees('Never edit a.ts: finished');
    assert.match(unenforcedWarning(desk.cards()[0]), /No hook ran in Claude Code/);
  });
});
