import assert from 'node:assert/strict';
import { changes, decision, runningTurn, turn } from './support/cards';
import { openChat } from './support/chat';
import { button } from './support/controls';
import { assertLooksRight } from './support/looks';

describe("the small model's spec on a card", () => {
  it('offers Plan first, marks stray files with their undo, and says whether the named test ran', async () => {
    const smallModel = { model: 'small', usage: null, billing: 'local', milliseconds: 1 };
    const read = (prompt, spec, more) => ({ prompt, decision: decision(prompt, { smallModel, spec, ...more }) });
    const checks = { state: 'unchecked', runs: [], named: [{ test: 'test/retry.test.ts', ran: 'no' }] };
    const pinpoint = { scope: 'pinpoint', target_files: ['src/retry.ts'] };
    const cards = [
      turn({ ...read('Why is it slow?', { intent: 'explain' }), changes: changes('src/cache.ts') }),
      turn({ ...read('Double the delay', pinpoint), changes: changes('src/retry.ts', 'infra/main.tf'), checks }),
      runningTurn(read('Port it all to Rust', { scope: 'broad' }, { offersPlan: true })),
    ];
    const chat = await openChat({ cards });
    await button(chat.page, 'Restore src/cache.ts').waitFor();
    await chat.page.getByText(/test\/retry.test.ts was not seen to run/).waitFor();
    assert.equal(await button(chat.page, /^Restore /).count(), 2);
    await assertLooksRight(chat, 'spec', { height: 900 });

    await button(chat.page, 'Restore infra/main.tf').click();
    assert.deepEqual(await chat.next('undo'), { type: 'undo', cardId: cards[1].id, path: 'infra/main.tf' });
    await button(chat.page, 'Plan first').click();
    assert.deepEqual(await chat.next('action'), { type: 'action', action: 'planFirst', cardId: cards[2].id });
  });
});
