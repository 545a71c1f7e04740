import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '../../support/wait';
import { ASKS, startAsking } from './asking';
import { AGENTS, cleanUp, startSession } from './set-up';

for (const id of AGENTS) {
  describe(`answering ${id} from outside its terminal`, () => {
    afterEach(cleanUp);
    const asks = ASKS[id];

    it('allows an edit, denies a command with a reason, and takes no late answer', async () => {
      const { box, model, slot, terminals, nextRequest, outcome } = await startAsking(id, [
        asks.edit('a.txt', 'one', 'two'),
        asks.command('touch denied.txt'),
        asks.command('touch typed.txt && until [ -e go ]; do sleep 0.1; done'),
      ]);
      const edit = await nextRequest();
      assert.match(edit.edits[0].diff, /^-one\n\+two$/m);
      assert.match(edit.edits[0].path, /a\.txt$/);
      await terminals.last().sees(asks.dialog);
      await slot.answer(edit.id, { kind: 'allow' });

      const command = await nextRequest();
      assert.match(command.code, /touch denied\.txt/);
      assert.equal(readFileSync(join(box.project, 'a.txt'), 'utf8'), 'two\n');
      await slot.answer(edit.id, { kind: 'allow' });
      const denial = { kind: 'deny', reason: 'Use the fixture instead.' };
      await Promise.all([slot.answer(command.id, denial), slot.answer(command.id, denial)]);

      const typed = await nextRequest();
      assert.equal(model.requests.at(-1).raw.split(denial.reason).length, 2);
      await terminals.last().answer(asks.dialog, '\r');
      await waitFor('the request to close while its command runs', () => !slot.isWaiting());
      await slot.answer(typed.id, denial);
      box.write({ go: '' });
      assert.equal((await outcome).status, 'finished');
      assert.deepEqual(
        ['denied.txt', 'typed.txt'].map((name) => existsSync(join(box.project, name))),
        [false, true],
      );
      assert.equal(model.requests.at(-1).raw.split(denial.reason).length, 2);
    });

    it('keeps a request through a reload, and allows always what the agent offers', async () => {
      const asked = await startAsking(id, [asks.edit('a.txt', 'one', 'two'), asks.edit('a.txt', 'two', 'three')]);
      await asked.nextRequest();
      const { slot, nextRequest, outcome } = asked.reload();
      const edit = await nextRequest();
      assert.match(edit.edits[0].diff, /^\+two$/m);
      assert.match(edit.always, id === 'claude' ? /all edits during this session/ : /these files/);
      await slot.answer(edit.id, { kind: 'always' });
      assert.equal((await outcome).status, 'finished');
      assert.equal(readFileSync(join(asked.box.project, 'a.txt'), 'utf8'), 'three\n');
    });

    it('gives the model a typed answer to its question', async () => {
      const script = [asks.question('Which store?', ['Redis', 'Files'])];
      const { model, slot, nextRequest, outcome } = await startAsking(id, script, { mode: 'plan' });
      const { id: requestId, questions } = await nextRequest();
      assert.deepEqual(
        questions.map(({ question, options }) => [question, options.map(({ label }) => label)]),
        [['Which store?', ['Redis', 'Files']]],
      );
      await slot.answer(requestId, { kind: 'reply', answers: [['SQLite, please']] });
      await outcome;
      assert.match(model.requests.at(-1).toolOutputs.at(-1), /SQLite, please/);
    });
  });
}

describe("Claude Code's mode and plan", () => {
  afterEach(cleanUp);

  it('go into Plan and back in one process, and the model sees nothing of how', async () => {
    const { model, terminals, slot, send } = await startSession('claude', { files: { 'a.txt': 'one\n' } });
    await send('think', { mode: 'plan' }).outcome;
    assert.match(model.requests.at(-1).raw, /Plan mode is active/);

    model.script(ASKS.claude.edit('a.txt', 'one', 'two'));
    await send('ask me', { mode: 'ask' }).shows(({ waiting }) => waiting?.request?.edits.length === 1);
    assert.match(model.requests.at(-1).raw, /exited plan mode/i);
    assert.doesNotMatch(model.requests.at(-1).raw, /User has approved exiting/);
    assert.deepEqual([terminals.opened.length, slot.offers().mode, slot.typed], [1, 'ask', []]);
  });

  it('let a plan be sent back, wait past the time of a hook, and be approved as amended', async () => {
    const { plan } = ASKS.claude;
    const script = [...plan('1. First draft'), ...plan('1. Second draft').slice(1)];
    const { model, slot, terminals, nextRequest, outcome } = await startAsking('claude', script, { mode: 'plan' });
    const first = await nextRequest();
    assert.equal(first.text, '1. First draft');
    await slot.answer(first.id, { kind: 'deny', reason: 'Add a test.' });
    const second = await nextRequest();
    assert.match(model.requests.at(-1).toolOutputs.at(-1), /Add a test\./);
    await new Promise((resolve) => setTimeout(resolve, 11_000));
    await slot.answer(second.id, { kind: 'approve', text: '1. Amended by the user', mode: 'accept-edits' });
    await outcome;
    assert.match(model.requests.at(-1).toolOutputs.at(-1), /approved[\s\S]*Amended by the user/);
    await waitFor('the mode to follow', () => slot.offers().mode === 'accept-edits');
    assert.equal(terminals.opened.length, 1);
  });
});
