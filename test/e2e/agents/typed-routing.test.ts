// The small model reads prompts that are typed in an agent which was started by hand.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readSession } from '../../../src/session/store';
import { inAskedForm, specReply } from '../../support/small-model';
import { waitFor } from '../../support/wait';
import { count, withHooks } from './by-hand';
import { cleanUp, codexScript } from './set-up';

const RULE = 'ayarlar.json dosyasına dokunma';
const PROMPT = `Sürümü yükselt ama ${RULE}`;
const BRIEF = 'Sürüm package.json içinde.';
const reading = (lasts = 'task') =>
  specReply({
    downstream_prompt: BRIEF,
    memory_record: 'Sürümü yükselt',
    constraints: [{ quote: RULE, lasts, paths: ['ayarlar.json'], commands: [], lifts: '' }],
  });
const WRITE = {
  claude: (path) => ({ blocks: [{ type: 'tool_use', name: 'Write', input: { file_path: path, content: 'new\n' } }] }),
  codex: (path) =>
    codexScript(`apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${path}\n+new\n*** End Patch`)})`),
};

async function routed(agent) {
  const parts = await withHooks(agent, { rule: null });
  await parts.prpt('install-hook', '--route');
  return { ...parts, has: (name) => existsSync(join(parts.box.project, name)) };
}

/** The agent is asked before the small model replies, and writes as soon as the small model has been asked. */
function race(model, small, ...replies) {
  const asked = () =>
    waitFor('both models to be asked', () => model.requests.length > 0 && model.smallRequests.length > 0);
  model.scriptSmall(async () => {
    await asked();
    await new Promise((resolve) => setTimeout(resolve, 1500));
    return small;
  });
  model.script(() => asked().then(() => replies[0]), ...replies.slice(1));
}

describe('a prompt typed in the agent', () => {
  afterEach(cleanUp);

  for (const [agent, way, lasts] of [
    ['claude', 'terminal', 'task'],
    ['claude', 'protocol', 'always'],
    ['codex', 'headless', 'maybe'],
  ]) {
    it(`has its Turkish rule stop an edit of the same turn, in ${agent} (${way})`, async () => {
      const { model, start, ended, store, has } = await routed(agent);
      race(model, reading(lasts), WRITE[agent]('ayarlar.json'), WRITE[agent]('other.txt'));
      const thread = await start(way);
      await thread.say(PROMPT);
      const [turn] = await ended(1);

      assert.deepEqual([has('ayarlar.json'), has('other.txt')], [false, true]);
      assert.ok(model.requests[0].raw.includes(PROMPT) && !model.requests[0].raw.includes(BRIEF));
      assert.ok(model.requests[1].raw.includes('PromptPilot refused this'));
      assert.deepEqual(
        [model.requests[1], model.requests[2]].map(({ raw }) => count(raw, BRIEF)),
        [1, 1],
      );
      assert.deepEqual([turn.prompt, turn.smallModelCalls.length, model.smallRequests.length], [PROMPT, 1, 1]);
      assert.equal(readSession(store, turn.sessionId).records[0].summary, 'Sürümü yükselt');
      if (agent === 'claude') assert.match(thread.shown(), /found a rule/);
    });
  }

  it('has the verdict say that the test which its brief names did not run', async () => {
    const { box, model, start, ended } = await routed('claude');
    box.write({ 'test/cart.test.js': '' });
    race(model, specReply({ downstream_prompt: 'Done when test/cart.test.js passes.' }), WRITE.claude('cart.js'));
    await (await start('protocol')).say('Round the prices in the cart');
    const [turn] = await ended(1);
    assert.deepEqual(turn.checks.named, [{ test: 'test/cart.test.js', ran: 'no' }]);
  });

  it('is not read until that is asked for, nor after the hooks were removed', async () => {
    const { model, start, prpt, ended, has } = await routed('claude');
    await prpt('uninstall-hook');
    assert.match((await prpt('install-hook')).stdout, /spends your quota.*--route/);
    model.script(WRITE.claude('ayarlar.json'));
    await (await start('headless')).say(PROMPT);
    await ended(1);
    assert.deepEqual([has('ayarlar.json'), model.smallRequests.length], [true, 0]);
  });

  for (const [fault, small, said] of [
    ['fails', { status: 500 }, /did not read this prompt.*server error/],
    ['stalls', { stall: true }, /still reading/],
  ]) {
    it(`goes on, and says so, when the small model ${fault}`, async () => {
      const { model, start, has } = await routed('claude');
      race(model, small, WRITE.claude('ayarlar.json'));
      const thread = await start('protocol');
      await thread.say(PROMPT);
      assert.ok(has('ayarlar.json'));
      assert.match(thread.shown(), said);
    });
  }

  it("is read on the agent's login, which records no turn of its own", async () => {
    const { box, model, start, turns } = await routed('claude');
    box.write({ '.promptpilot/settings.json': '{"normalizer": "slm-subscription-v2"}' }, box.home);
    const reply = (request) => inAskedForm(request, reading('always'));
    // If the agent exits before the reply, a new process asks again.
    model.scriptSmall(reply, reply);
    await (await start('headless')).say(PROMPT);
    await waitFor('the reading', () => turns()[0].effects.adopted.length > 0);
    assert.deepEqual(
      turns().map(({ effects }) => effects.adopted[0].text),
      [RULE],
    );
  });
});
