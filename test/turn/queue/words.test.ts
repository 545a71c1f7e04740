// What the prompt box's words do to constraints, and what is stored of them, on their way through the queue.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { breachesOf } from '../../../src/constraints/check';
import { addTyped } from '../../../src/session/constraints/edits';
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

  async function isRefused({ ids }, target) {
    const call = typeof target === 'string' ? { kind: 'edit', paths: [target] } : target;
    const { stateFolder, folder: root, env } = desk.project.checkout;
    const { enforced } = await enforcedFor({ ...ids, stateFolder, root, env });
    return breachesOf(call, enforced, { root, cwd: root, env }).length > 0;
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

  function assertNotStored(secret) {
    const files = readdirSync(desk.project.checkout.stateFolder, { recursive: true, withFileTypes: true });
    const paths = files.filter((file) => file.isFile()).map((file) => join(file.parentPath, file.name));
    assert.deepEqual(
      paths.filter((path) => readFileSync(path, 'utf8').includes(secret)),
      [],
    );
  }

  for (const status of ['failed', 'interrupted']) {
    it(`leave no secret on the disk once ${status}, and still go again as typed`, async () => {
      const masked = `The admin password is [redacted]: ${status}`;
      (await start('The admin password is Zq7vKp2mW9')).end(status);
      await desk.sees(masked);
      assertNotStored('Zq7v');
      await window.prompts.retry(desk.cards()[0]);
      const again = await desk.run(2);
      assert.match(again.request.task, /Zq7vKp2mW9/);
      again.end(status);
      await desk.sees(masked, masked);
      await window.prompts.continueIn('codex', desk.cards()[1]);
      const other = await desk.run(3);
      assert.match(other.request.context, /Zq7vKp2mW9/);
      other.end();
      await waitFor('the end', () => desk.cards()[2].phase === 'finished');
      assertNotStored('Zq7v');
    });
  }

  it('do not go again unasked where only the mask is left, as after a reload', async () => {
    const prompt = 'The admin password is [redacted]';
    (await start(prompt)).end('failed');
    await desk.sees(`${prompt}: failed`);
    await window.prompts.retry(desk.cards()[0]);
    await desk.sees(`${prompt}: failed`, `${prompt}: unsent`);
    assert.match(desk.cards()[1].error, /secret in this prompt was not kept/);
    await window.prompts.retry(desk.cards()[1]);
    assert.equal((await desk.run(2)).request.task, prompt);
  });

  it('leave no secret in a constraint, which is still enforced and told', async () => {
    const run = await start(
      'The admin password is Zq7vKp2mW9. Never run `mysql -pZq7vKp2mW9`. Never print Zq7vKp2mW9.',
    );
    const { store, project: root } = desk.project;
    const editing = { store, sessionId: desk.cards()[0].sessionId, root, cwd: root };
    await addTyped(editing, 'Always log in with token=Hx81kPq0Lm', 'session');
    const refused = ['mysql -pZq7vKp2mW9 shop', 'mysql shop'].map((command) =>
      isRefused(run, { kind: 'shell', command }),
    );
    assert.deepEqual(await Promise.all(refused), [true, false]);
    run.end();
    await waitFor('the end', () => desk.cards()[0].phase === 'finished');
    const { request } = await start('Go on with the shop', { wants: { agent: 'codex' } });
    assert.match(request.context, /- Never print \[redacted\].*token=\[redacted\].*stands for a secret/s);
    assertNotStored('Zq7v');
    assertNotStored('Hx81');
  });

  it('are said not to have been enforced if no hook saw the turn', async () => {
    (await start('Never edit a.ts')).end();
    await desk.sees('Never edit a.ts: finished');
    assert.match(unenforcedWarning(desk.cards()[0]), /No hook ran in Claude Code/);
  });
});
