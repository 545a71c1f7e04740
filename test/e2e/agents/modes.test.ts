import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '../../support/wait';
import { cleanUp, ESC, lastUserText, startSession } from './set-up';

const SHIFT_TAB = `${ESC}[Z`;
const PLANNING = /Plan mode is active|Plan mode still active|# Plan Mode \(/;
const NOT_PLANNING = /Exited Plan Mode|Collaboration Mode: Default/;

/** Whether the last word on Plan mode in the latest request is that it is on. Null if there is none. */
function isToldToPlan(model) {
  const { body } = model.requests.at(-1);
  const words = JSON.stringify(body.messages ?? body.input).match(
    new RegExp(`${PLANNING.source}|${NOT_PLANNING.source}`, 'g'),
  );
  return words && PLANNING.test(words.at(-1));
}

async function start(id, mode, options = {}) {
  const session = await startSession(id, { firstRequest: { mode }, ...options });
  const { slot, terminals, send } = session;
  /** Gives how the message went. */
  async function say(task, more) {
    const sent = send(task, { resume: slot.live().threadId, ...more });
    assert.equal((await sent.outcome).status, 'finished');
    assert.equal(lastUserText(session.model.requests.at(-1)).trim(), task);
    return sent.routes.at(-1).how;
  }
  async function shiftTab(to) {
    await waitFor('the offers', slot.offers);
    terminals.last().press(SHIFT_TAB);
    await waitFor(`mode ${to}`, () => slot.offers().mode === to);
  }
  return { ...session, say, shiftTab };
}

describe('the mode that the model is told', () => {
  afterEach(cleanUp);

  it('is Plan in a fresh thread of Claude Code, and after /clear', async () => {
    const { box, model, slot, terminals, say } = await start('claude', 'plan');
    const odd = 'keep !`touch ran` and $ARGUMENTS and ${CLAUDE_SESSION_ID}\n```!\ntouch ran\n```';
    assert.deepEqual([await say(odd, { resume: null, mode: 'plan' }), isToldToPlan(model)], ['channel', true]);
    assert.ok(model.requests.at(-1).raw.includes('# Environment') && !existsSync(join(box.project, 'ran')));

    const before = slot.live().threadId;
    await terminals.last().submit('/clear');
    await waitFor('the new thread', () => slot.live().threadId !== before && !slot.isBusy());
    assert.deepEqual([await say('after clear', { mode: 'plan' }), isToldToPlan(model)], ['channel', true]);
  });

  it('follows Shift+Tab in Claude Code, into Plan and out of it', async () => {
    const { model, terminals, say, shiftTab } = await start('claude', 'accept-edits');
    await say('as before', { mode: 'accept-edits' });
    assert.deepEqual([isToldToPlan(model), model.requests.at(-1).raw.includes('promptpilot:message<')], [null, false]);
    await shiftTab('plan');
    await say('plan it', { mode: 'plan' });
    assert.equal(isToldToPlan(model), true);
    await shiftTab(null);
    await shiftTab('ask');
    await say('do it', { mode: 'ask' });
    assert.deepEqual([isToldToPlan(model), terminals.opened.length], [false, 1]);
  });

  for (const [id, leaving] of [
    ['claude', 'restart'],
    ['codex', 'channel'],
  ]) {
    it(`is the message's own in ${id}, which restarts only where it must`, async () => {
      const { model, say } = await start(id, 'ask');
      assert.deepEqual([await say('plan it', { mode: 'plan' }), isToldToPlan(model)], ['channel', true]);
      assert.deepEqual([await say('plan more', { mode: 'plan' }), isToldToPlan(model)], ['channel', true]);
      assert.deepEqual([await say('do it', { mode: 'accept-edits' }), isToldToPlan(model)], [leaving, false]);
      await say('plan afresh', { mode: 'plan', resume: null });
      assert.equal(isToldToPlan(model), true);
      await say('only ask', { mode: 'ask' });
      assert.equal(isToldToPlan(model), false);
    });
  }

  it('is no longer Plan after a restart of Claude Code without its channel', async () => {
    const { model, say } = await start('claude', 'plan', { channel: false });
    await say('do it', { mode: 'accept-edits' });
    assert.equal(isToldToPlan(model), false);
  });

  it("comes with the message's model, although the terminal has another by then", async () => {
    const { model, slot, terminals, say } = await start('claude', 'ask');
    const shown = (await waitFor('the offers', slot.offers)).model;
    assert.equal(await say('the same', { model: shown, mode: 'ask' }), 'channel');
    await terminals.last().submit('/model haiku');
    await terminals.last().answer(/Switch model\?/, '\r');
    await waitFor('the other model', () => slot.offers()?.model === 'haiku' && !slot.isBusy());
    assert.equal(await say('as picked', { model: shown, mode: 'ask' }), 'restart');
    assert.match(model.requests.at(-1).body.model, new RegExp(shown));
  });
});
