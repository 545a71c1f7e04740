import assert from 'node:assert/strict';
import { once } from 'node:events';
import { loadPrices } from '../../../src/models/prices';
import { readLedger } from '../../../src/telemetry/log/ledger';
import { askUser, decide, sendAsTyped } from '../../../src/turn/plan';
import { repriced } from '../../../src/turn/receipt';
import { updateTurn } from '../../../src/turn/turn-store';
import { nineFields } from '../../support/small-model';
import { waitFor } from '../../support/wait';
import { smallCall } from '../../telemetry/events';
import { DEAD } from '../project';
import { createDesk } from './windows';

describe('the queue', () => {
  let desk, window;
  beforeEach(async () => {
    desk = await createDesk();
    window = await desk.openWindow();
  });
  afterEach(async () => {
    await desk.remove();
    assert.deepEqual(desk.errors, []);
  });

  const twice = (click) => Promise.all([click(), click()]).then(click);
  const tasks = () => desk.runs.map(({ request }) => request.task);

  /** The first runs, and the others wait. */
  async function lineUp(first, ...others) {
    await window.send(first);
    const run = await desk.run(1);
    for (const prompt of others) await window.send(prompt);
    await desk.sees(`${first}: running`, ...others.map((prompt) => `${prompt}: queued`));
    return run;
  }

  it('runs prompts in order, in one thread, each with what was picked when it was sent', async () => {
    window.pickers = { agent: 'claude', mode: 'ask', model: 'small' };
    const first = await lineUp('a', 'b');
    window.pickers = { agent: 'codex', mode: 'accept-edits' };
    await window.send('c');
    first.end();
    (await desk.run(2)).end();
    (await desk.run(3)).end();
    await desk.sees('a: finished', 'b: finished', 'c: finished');
    assert.deepEqual(
      desk.runs.map(({ request: { task, agent, mode, model, resume } }) => [task, agent.id, mode, model, resume]),
      [
        ['a', 'claude', 'ask', 'small', null],
        ['b', 'claude', 'ask', 'small', 'thread-0'],
        ['c', 'codex', 'accept-edits', undefined, null],
      ],
    );
  });

  it('holds what is queued at Stop, runs what is sent after it, and sends a held prompt once', async () => {
    await lineUp('a', 'b', 'c');
    await Promise.all([window.prompts.cancel(desk.card('a')), window.send('d')]);
    (await desk.run(2)).end();
    await desk.sees('a: interrupted', 'b: held', 'c: held', 'd: finished');
    await twice(() => window.prompts.askAgent(desk.card('c')));
    await window.prompts.withdraw(desk.card('b'));
    (await desk.run(3)).end();
    await desk.sees('a: interrupted', 'c: finished', 'd: finished');
    assert.deepEqual(tasks(), ['a', 'd', 'c']);
  });

  for (const status of ['interrupted', 'failed']) {
    it(`holds prompts and steering behind a turn that ends as ${status} by itself`, async () => {
      const run = await lineUp('a', 'b');
      await window.send('faster', 'steering');
      run.end(status);
      await desk.sees(`a: ${status}`, 'b: held', 'faster: held');
      await window.prompts.askAgent(desk.card('faster'));
      assert.equal((await desk.run(2)).request.task, 'faster');
    });
  }

  it('carries a failed task whole at Continue, and leaves its follow-up held', async () => {
    const task = `Port it with apiKey = "test_key_1234567890abcdef". ${'Mind each step. '.repeat(550)}End.`;
    (await lineUp(task, 'b')).end('failed');
    await desk.sees(`${task.replace(/test_key\w+/, '[redacted]')}: failed`, 'b: held');
    await window.prompts.continueIn('codex', desk.cards()[0]);
    assert.ok((await desk.run(2)).request.context.includes(`User: ${task}\n`));
    assert.equal(desk.card('b').phase, 'held');
  });

  it('claims no fresh thread, and repeats no dialogue, while the thread must stay in Plan', async () => {
    (await lineUp('a')).end();
    await desk.sees('a: finished');
    window.planningThread = 'thread-0';
    await window.send('b', 'prompt', { wants: { freshThread: true } });
    const { resume, context } = (await desk.run(2)).request;
    assert.deepEqual([resume, context, desk.card('b').rollover], ['thread-0', null, null]);
    assert.match(desk.card('b').notes.join(), /kept while it is in Plan/);
  });

  it('stops a broad task for Plan first, and sends its words and brief again in Plan, once', async () => {
    const text = JSON.stringify(nineFields({ scope: 'broad', downstream_prompt: 'Keep every export.' }));
    const transport = { model: 'small', billing: 'local', send: async () => ({ usage: null, text }) };
    const normalizer = { name: 'slm-openai-v2', transport, timeoutSeconds: 60, problem: null };
    window.decide = (turn, { signal }) => decide(turn, { normalizer, folder: null, files: null, env: {}, signal });
    const first = await lineUp('port it all');
    const card = desk.card('port it all');
    await twice(() => window.prompts.planFirst(card));
    const { request } = await desk.run(2);
    assert.deepEqual([request.task, request.mode], [first.request.task, 'plan']);
    assert.match(request.task, /^port it all.*Keep every export/s);
    await desk.sees('port it all: interrupted', 'port it all: running');
    await window.send('port the rest', 'prompt', { wants: { mode: 'plan' } });
    await desk.sees('port it all: interrupted', 'port it all: running', 'port the rest: queued');
    assert.equal(desk.card('port the rest').decision.offersPlan, undefined);
  });

  it('leaves the others queued when one is sent now', async () => {
    await lineUp('a', 'b', 'c');
    await twice(() => window.prompts.sendNow(desk.card('c')));
    await desk.sees('a: interrupted', 'b: queued', 'c: running');
    (await desk.run(2)).end();
    await desk.sees('a: interrupted', 'b: running', 'c: finished');
  });

  it('keeps steering on a card until the agent takes it, and shows the same words twice', async () => {
    const run = await lineUp('a');
    await window.send('faster', 'steering');
    await window.send('faster', 'steering');
    await desk.sees('a: running', 'faster: steering', 'faster: steering');
    run.steering.forEach(run.takeSteering);
    await desk.sees('a: running');
    await waitFor('both to be on the turn', () => desk.card('a').steering.join() === 'faster,faster');
  });

  it('ends the agent at Stop if it holds steering, so that it cannot start on that', async () => {
    await lineUp('a');
    await window.send('faster', 'steering');
    await window.prompts.cancel(desk.card('a'));
    await desk.sees('a: interrupted', 'faster: held');
    assert.equal(window.endedAgents, 1);
  });

  it('queues steering that the agent can no longer take', async () => {
    const run = await lineUp('a');
    window.takesSteering = false;
    await window.send('faster', 'steering');
    run.end();
    await desk.sees('a: finished', 'faster: running');
  });

  it('takes a prompt once, although a view that reloads sends it again', async () => {
    await twice(() => window.send('a', 'prompt', { sendId: 'enter' }));
    await desk.sees('a: running');
  });

  it('makes one turn of a double click on Try Again or Continue', async () => {
    (await lineUp('a')).end('failed');
    await desk.sees('a: failed');
    const failed = desk.card('a');
    await twice(() => window.prompts.retry(failed));
    (await desk.run(2)).end('failed');
    await desk.sees('a: failed', 'a: failed');
    const again = desk.card('a');
    await twice(() => window.prompts.continueIn('codex', again));
    assert.equal((await desk.run(3)).request.agent.id, 'codex');
    assert.deepEqual([desk.cards().length, desk.runs.length], [3, 3]);
  });

  it('runs once after a double click on an option, on Send in a review, or on Ask the agent instead', async () => {
    window.decide = async (turn) => {
      const decided = sendAsTyped(turn, '');
      if (turn.prompt === 'why')
        return { ...decided, decision: { ...decided.decision, answer: 'Because.', forward: null } };
      return turn.prompt === 'vague' && !turn.clarification ? askUser(decided) : decided;
    };
    await window.send('vague');
    await twice(() => window.prompts.answer(desk.card('vague'), 'the cart'));
    assert.equal(desk.card('vague').clarification.answer, 'the cart');
    await window.send('look', 'prompt', { wants: { review: true } });
    await twice(() => window.prompts.approve(desk.card('look'), 'passthrough', ''));
    await window.send('why');
    const answered = desk.card('why');
    await twice(() => window.prompts.askAgent(answered));
    for (const number of [1, 2, 3]) (await desk.run(number)).end();
    await desk.sees('vague: finished', 'look: finished', 'why: answered', 'why: finished');
    assert.equal(desk.runs.length, 3);
  });

  it('counts the small model once for a preview that is cancelled, and for one that is then sent', async () => {
    window.decide = async (turn) => ({ ...sendAsTyped(turn, ''), smallModelCalls: [smallCall()] });
    const logged = async () =>
      (await readLedger(desk.project.store.stateFolder, 1)).entries.map((entry) => [
        entry.status,
        entry.smallModelCalls.length,
      ]);
    await window.send('look', 'prompt', { wants: { review: true } });
    await window.prompts.cancel(desk.card('look'));
    assert.deepEqual(await logged(), [['unsent', 1]]);
    await window.prompts.askAgent(desk.card('look'));
    (await desk.run(1)).end();
    await desk.sees('look: finished');
    assert.deepEqual(await logged(), [['finished', 1]]);
  });

  it('shows on a card a price that is entered after the turn', async () => {
    await window.send('work');
    (await desk.run(1)).end();
    await desk.sees('work: finished');
    const card = desk.card('work');
    const [usage] = card.run.prompts[0].end.outcome.usage;
    const prices = await loadPrices({ [usage.model]: { input: 0, output: 7e6 / usage.outputTokens } }, []);
    assert.match(repriced(card, prices).receipt.find(({ label }) => label === 'Agent').value, /\$7\.00/);
  });

  it('sends nothing that was cancelled while it was routed, or stopped while it was made ready', async () => {
    window.decide = (turn, { signal }) => once(signal, 'abort').then(() => sendAsTyped(turn, ''));
    const sending = window.send('a');
    await desk.sees('a: routing');
    await Promise.all([window.prompts.cancel(desk.card('a')), sending]);
    window.beforeRun = () => window.prompts.cancel(desk.card('a'));
    await window.prompts.askAgent(desk.card('a'));
    await desk.sees('a: unsent');
    await waitFor('the window to be idle', () => window.dispatcher.state === 'idle');
    assert.deepEqual(desk.runs, []);
  });

  it('holds a prompt that was still being routed at Stop, and sends it when asked', async () => {
    await lineUp('a');
    const routed = new AbortController();
    window.decide = (turn) => once(routed.signal, 'abort').then(() => sendAsTyped(turn, ''));
    const sending = window.send('b');
    await desk.sees('a: running', 'b: routing');
    await window.dispatcher.stop();
    await desk.sees('a: interrupted', 'b: routing');
    routed.abort();
    await sending;
    await desk.sees('a: interrupted', 'b: held');
    await window.prompts.askAgent(desk.card('b'));
    await desk.sees('a: interrupted', 'b: running');
  });

  it('gives the cause when no agent can run, and sends the same turn once that is mended', async () => {
    window.beforeRun = () => Promise.reject(new Error('No agent.'));
    await window.send('a');
    await desk.sees('a: unsent');
    assert.equal(desk.card('a').error, 'No agent.');
    window.beforeRun = null;
    await twice(() => window.prompts.retry(desk.card('a')));
    await desk.sees('a: running');
  });

  it('holds what is queued behind a turn that could not be started', async () => {
    const run = await lineUp('a', 'b', 'c');
    window.beforeRun = () => {
      window.beforeRun = null;
      throw new Error('No agent.');
    };
    run.end();
    await desk.sees('a: finished', 'b: unsent', 'c: held');
  });

  it('does other work between the turns before it and those after it', async () => {
    const run = await lineUp('a', 'b');
    let seen;
    const work = window.dispatcher.betweenTurns(async () => {
      seen = desk.cards().map(({ phase }) => phase);
    });
    await window.send('c');
    run.end();
    (await desk.run(2)).end();
    await work;
    assert.deepEqual(seen, ['finished', 'finished', 'queued']);
    await desk.sees('a: finished', 'b: finished', 'c: running');
  });

  describe('with a second window', () => {
    it('queues, edits, sends now and stops from there, in the agent of the first', async () => {
      const second = await desk.openWindow();
      await lineUp('a');
      for (const prompt of ['b', 'c', 'd']) await second.send(prompt);
      assert.equal((await second.prompts.withdraw(desk.card('b'))).prompt, 'b');
      await second.prompts.sendNow(desk.card('d'));
      await desk.sees('a: interrupted', 'c: queued', 'd: running');
      assert.equal(await second.prompts.withdraw(desk.card('d')), null);
      await second.prompts.cancel(desk.card('d'));
      await desk.sees('a: interrupted', 'c: held', 'd: interrupted');
      assert.ok(desk.runs.every((run) => run.window === window));
    });

    it('moves an agent that needs the user into its own terminal, in the same turn and thread', async () => {
      const second = await desk.openWindow();
      const run = await lineUp('a', 'b');
      await window.close();
      await desk.sees('a: running', 'b: queued');
      await waitFor('the take-over', () => second.dispatcher.steers);
      run.wait();
      await waitFor('the move', () => second.dispatcher.look().then(() => desk.runs[1]));
      const moved = desk.runs[1];
      assert.deepEqual([moved.window, moved.request.resume], [second, 'thread-0']);
      assert.match(moved.request.task, /Make it again/);
      moved.end();
      await desk.sees('a: finished', 'b: running');
    });

    it('leaves no agent behind in a terminal that nobody sees', async () => {
      const second = await desk.openWindow();
      const run = await lineUp('a');
      await window.close();
      run.end();
      await desk.sees('a: finished');
      await waitFor('the agent to be ended', () => second.endedAgents === 1);
    });
  });

  describe('after a reload', () => {
    it('goes on with the turn and its queue', async () => {
      const run = await lineUp('a', 'b');
      await window.close();
      const reloaded = await desk.openWindow({ hasOldTerminals: true });
      run.end();
      await desk.sees('a: finished', 'b: running');
      await desk.run(2);
      assert.deepEqual([tasks(), reloaded.endedAgents], [['a', 'b'], 0]);
    });

    it('keeps steering that Stop then cuts off', async () => {
      await lineUp('a');
      await window.send('faster', 'steering');
      await window.close();
      const reloaded = await desk.openWindow({ hasOldTerminals: true });
      await reloaded.prompts.cancel(desk.card('a'));
      await desk.sees('a: interrupted', 'faster: held');
    });
  });

  for (const next of ['the editor', 'prpt']) {
    it(`holds the queue of a killed editor when ${next} comes next`, async () => {
      const run = await lineUp('a', 'b');
      await window.close();
      run.end('interrupted');
      await updateTurn(desk.project.store, desk.card('a'), ({ run }) => ({ run: { ...run, agentProcess: DEAD } }));
      await (next === 'prpt' ? desk.recover() : desk.openWindow());
      await desk.sees('a: interrupted', 'b: held');
    });
  }
});
