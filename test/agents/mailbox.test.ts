import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createMailbox, post } from '../../src/agents/claude/channel/mailbox';
import { newSigningKey, signerFor } from '../../src/agents/signing';
import { createSandbox } from '../support/sandbox';
import { waitFor } from '../support/wait';

describe("a prompt for Claude Code's mod that is stopped", () => {
  let box, stop, answer, letter;
  beforeEach(async () => {
    box = createSandbox({ git: false });
    await createMailbox(box.project);
    stop = new AbortController();
    answer = post(
      { folder: box.project, signer: await signerFor(newSigningKey()) },
      'start',
      { id: 'one' },
      stop.signal,
    );
    letter = join(box.project, 'inbox', 'one.start');
    await waitFor('the letter', () => existsSync(letter));
  });
  afterEach(() => box.remove());

  it('is withdrawn if the mod has not taken it', async () => {
    stop.abort();
    assert.deepEqual([await answer, readdirSync(join(box.project, 'inbox'))], [null, []]);
  });

  it('still gives its turn if the mod has, so that the turn can be stopped', async () => {
    rmSync(letter);
    stop.abort();
    const state = {
      publicKey: '',
      status: 'busy',
      mode: null,
      text: '',
      calls: {},
      asking: null,
      retries: 0,
      limit: null,
    };
    setTimeout(
      () => box.write({ 'state.json': JSON.stringify({ ...state, receipts: { one: { promptId: 'p' } } }) }),
      100,
    );
    assert.deepEqual(await answer, { promptId: 'p' });
  });
});
