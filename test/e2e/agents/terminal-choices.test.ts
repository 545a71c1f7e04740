import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '../../support/wait';
import { cleanUp, ESC, setUp } from './set-up';

const DOWN = `${ESC}[B`;
const SHIFT_TAB = `${ESC}[Z`;

/** Moves down a menu until the pointer is on the wanted entry. */
async function moveTo(terminal, entry) {
  const pointed = () =>
    terminal
      .screen()
      .match(/[❯›] \d\. .*/g)
      ?.at(-1);
  await terminal.sees(/[❯›] \d\. /);
  while (!entry.test(pointed())) {
    const before = pointed();
    terminal.press(DOWN);
    await waitFor('the pointer to move', () => pointed() !== before);
  }
}

describe('what the user picks in the terminal', () => {
  afterEach(cleanUp);

  it('outlasts follow-ups in Claude Code, until the terminal is closed', async () => {
    const { box, model, terminals, request, newSlot } = await setUp('claude', { channel: false });
    const slot = newSlot();
    const settings = JSON.stringify({ env: { FROM_SETTINGS: 'kept' } });
    const args = [...request().args, '--model=opus', '--settings', settings];
    await slot.run(request('start here', { args }));
    const terminal = terminals.last();
    await terminal.submit('/model');
    await moveTo(terminal, /Sonnet/);
    terminal.press('s');
    await terminal.answer(/Switch model\?/, '\r');
    await terminal.sees(/Set model to/);
    terminal.press(SHIFT_TAB);
    await terminal.sees(/accept edits/i);

    await slot.run(request('a fresh thread', { args }));
    const write = {
      type: 'tool_use',
      name: 'Write',
      input: { file_path: join(box.project, 'new.txt'), content: 'hi' },
    };
    model.script({ shell: 'echo $FROM_SETTINGS', blocks: [write] });
    await slot.run(request('and another', { args }));
    assert.ok(existsSync(join(box.project, 'new.txt')));
    assert.equal(model.requests.at(-1).toolOutputs[0], 'kept');

    await terminals.closeAll();
    await slot.run(request('in a new terminal', { args }));
    const families = model.requests.map(({ body }) => body.model.split('-')[1]);
    assert.deepEqual(families, ['opus', 'sonnet', 'sonnet', 'sonnet', 'opus']);
  });

  it('outlasts follow-ups in Codex', async () => {
    const { box, model, terminals, request, newSlot } = await setUp('codex');
    const slot = newSlot();
    const args = ['-m', 'gpt-6.3-astra', '-s', 'workspace-write', '--no-daemon'];
    async function run(task) {
      const outcome = await slot.run(request(task, { args }));
      // The terminal learns of the turn's end after its server has recorded it.
      await terminals.last().sees(new RegExp(`${task}[\\s\\S]*Worked for`));
      return outcome;
    }
    async function pickPermissions(entry) {
      await terminals.last().submit('/permissions');
      await moveTo(terminals.last(), entry);
      terminals.last().press('\r');
    }

    await run('start here');
    const terminal = terminals.last();
    await terminal.submit('/model');
    await moveTo(terminal, /6\.2-sol/i);
    terminal.press('\r');
    await terminal.sees(/Select Reasoning Level/);
    await moveTo(terminal, /High/);
    terminal.press('s');
    await terminal.sees(/Model changed/);
    await waitFor('the server to have the model', () => slot.offers()?.model === 'gpt-6.2-sol');
    await pickPermissions(/Read Only/);
    await terminal.sees(/Permission selection requested/);

    await run('a fresh thread');
    model.script({ shell: 'touch new.txt' });
    await run('and another');
    assert.ok(!existsSync(join(box.project, 'new.txt')));
    const { body } = model.requests.at(-1);
    assert.deepEqual([body.model, body.reasoning.effort], ['gpt-6.2-sol', 'high']);

    await pickPermissions(/Full Access/);
    await terminals.last().answer(/Enable full access/, '\r');
    await terminals.last().sees(/Permission selection requested/);
    model.script({ shell: 'touch ~/outside.txt' });
    const { threadId } = await run('with full access');
    assert.ok(existsSync(join(box.home, 'outside.txt')));

    terminals.last().press(SHIFT_TAB);
    await terminals.last().sees(/Plan mode/);
    assert.equal((await run('only plan')).threadId, threadId);
    await terminals.last().sees(/Plan mode/);

    slot.leaveThread();
    assert.notEqual((await run('in a new session')).threadId, threadId);
  });
});
