import assert from 'node:assert/strict';
import { changes, runningTurn, turn } from './support/cards';
import { openChat } from './support/chat';
import { button } from './support/controls';
import { assertLooksRight } from './support/looks';

const run = (command, status, fields = {}) => {
  const usual = { detail: '', by: 'agent', isPartial: false, output: '', at: 1, endedAt: 2 };
  return { command, status, ...usual, ...fields };
};
const checked = (state, ...runs) =>
  turn({ lastMessage: 'All tests pass.', changes: changes('src/retry.ts'), checks: { state, runs } });

describe("a turn's verdict", () => {
  it('is in the status whatever the reply says, with the failure and the offer one click away', async () => {
    const cards = [
      checked('passed', run('npx mocha test/retry.test.ts', 'passed', { isPartial: true })),
      checked('failed', run('npm test', 'failed', { detail: 'exit code 1', output: '<b>200</b> is not 100' })),
      checked('unchecked', run('npm test | grep ok', 'unknown', { detail: 'had its exit code hidden' })),
    ];
    const chat = await openChat({ cards });
    const [passed, failed, unchecked] = cards.map(chat.cardOf);
    const errors = { cardId: cards[2].id, errors: ['src/retry.ts:3: Colon expected'], notAnalysed: ['src/pay.ts'] };
    const view = { commands: ['npm run build'], offered: ['npm test', 'npm run lint'], running: null, errors };
    await chat.post({ type: 'checks', view });

    await passed.getByText('passed, on selected tests only').waitFor();
    await failed.getByRole('heading', { name: /checks failed$/ }).waitFor();
    await button(failed, 'Show the failure').click();
    await failed.getByText('<b>200</b> is not 100').waitFor();
    await button(unchecked, '1 new error in the editor').click();
    await button(unchecked, 'Run now').waitFor();
    assert.equal(await button(chat.page, 'Send back to the agent').count(), 1);
    await button(chat.page, /^Session: /).click();
    await button(chat.page, 'Remove npm run build').waitFor();
    await assertLooksRight(chat, 'checks', { height: 1500 });
  });
});

describe('prompts that wait', () => {
  it('show where they stand, and what can be done with them', async () => {
    const cards = [runningTurn(), ...['steering', 'queued', 'held'].map((phase) => turn({ phase, prompt: phase }))];
    const chat = await openChat({ cards });
    await chat.cardOf(cards[3]).getByRole('button', { name: /^Send/ }).waitFor();
    await assertLooksRight(chat, 'waiting-prompts', { height: 900 });
  });
});
