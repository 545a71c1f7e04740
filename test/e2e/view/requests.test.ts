import assert from 'node:assert/strict';
import { approvalOf } from '../../../src/agents/requests';
import { chatStatus, runningTurn, turn } from './support/cards';
import { openChat } from './support/chat';
import { button } from './support/controls';
import { assertLooksRight } from './support/looks';

const asking = (request, card = runningTurn({ phase: 'waiting' })) => ({
  ...card,
  request: { id: 'first', ...request },
});
const COMMAND = approvalOf({ code: 'npm publish', notes: ['Publish it'], always: "Don't ask again for Bash(npm *)" });
const question = (text, isMultiple = false) => ({
  question: text,
  options: ['Redis', 'Files'].map((label) => ({ label, description: `Keep them in ${label}.` })),
  isMultiple,
  isSecret: false,
});
const answerOf = async (chat) => (await chat.next('decide')).answer;

describe('a request on a card', () => {
  it('takes no key from the prompt box, and is answered by keyboard', async () => {
    const chat = await openChat();
    const { keyboard } = chat.page;
    await chat.box.focus();
    const card = await chat.show(asking(COMMAND));
    await button(card, 'Allow').click({ trial: true });
    await keyboard.type('1 more');
    await chat.boxHolds('1 more');
    assert.deepEqual(chat.sentOf('decide'), []);

    await keyboard.press('Shift+Tab');
    await keyboard.press('Enter');
    await keyboard.press('2');
    assert.deepEqual(await answerOf(chat), { kind: 'always' });
    await keyboard.type('!');
    await chat.boxHolds('1 more!');
    await card.getByRole('textbox', { name: 'Deny with a reason' }).focus();
    await keyboard.type('1 step at a time\n');
    assert.deepEqual(await answerOf(chat), { kind: 'deny', reason: '1 step at a time' });
  });

  it('is not answered by the second click on the one before it', async () => {
    const first = asking(COMMAND);
    const chat = await openChat({ cards: [first] });
    const { mouse } = chat.page;
    await button(chat.page, 'Allow').click();
    await chat.show(asking({ ...COMMAND, id: 'second' }, first));
    await button(chat.page, 'Allow').click({ trial: true });
    await mouse.down({ clickCount: 2 });
    await mouse.up({ clickCount: 2 });
    await button(chat.page, 'Deny').click();
    const sent = [await chat.next('decide'), await chat.next('decide')];
    assert.deepEqual(
      sent.map(({ requestId, answer }) => `${requestId} ${answer.kind}`),
      ['first allow', 'second deny'],
    );
  });

  it('shows a whole command with its hidden characters, and an edit as a diff', async () => {
    const code = `${'echo line\n'.repeat(60)}rm \u202egnp.a`;
    const edits = [{ path: 'src/retry.ts', diff: '@@ -1 +1 @@\n-delay = 100;\n+delay = 200;' }];
    const chat = await openChat({ cards: [asking(approvalOf({ code }))] });
    await chat.page.getByText('rm \\u{202e}gnp.a').waitFor();
    assert.equal(await button(chat.page, 'Always allow').count(), 0);
    const cards = [asking(COMMAND), asking(approvalOf({ edits, always: 'Allow all edits during this session' }))];
    await assertLooksRight(await openChat({ cards }), 'request-approval', { height: 900 });
  });

  it('takes a chosen or a typed answer to each of several questions', async () => {
    const questions = [question('Which stores?', true), question('And for the cache?')];
    const chat = await openChat({ cards: [asking({ kind: 'question', questions })] });
    const stores = chat.page.getByRole('group', { name: 'Which stores?' });
    await button(stores, /^Redis/).click();
    await chat.page.keyboard.press('2');
    assert.equal(await button(chat.page, 'Answer').isDisabled(), true);
    await assertLooksRight(chat, 'request-questions', { height: 700 });
    await chat.page.getByRole('textbox', { name: 'Type an answer' }).last().fill('None');
    await chat.page.keyboard.press('Enter');
    assert.deepEqual(await answerOf(chat), { kind: 'reply', answers: [['Redis', 'Files'], ['None']] });
  });

  it('answers a plan with the edits that it shows, and only while it is the latest', async () => {
    const editedPlan = '# Retry\n\n1. Add a **test**\n2. Raise the delay';
    const planned = { ...asking({ kind: 'plan', text: '# Retry' }, turn()), editedPlan };
    const chat = await openChat({ cards: [planned], status: chatStatus({ session: { plan: '# Cache the tokens' } }) });
    await button(chat.page, 'Approve').click();
    assert.deepEqual(await answerOf(chat), { kind: 'approve', text: editedPlan, mode: 'ask' });
    await button(chat.page, 'Request changes').click();
    assert.deepEqual(await answerOf(chat), { kind: 'deny', reason: '', editedPlan });
    await assertLooksRight(chat, 'request-plan', { height: 700 });
    await chat.show(turn());
    await button(chat.page, 'Approve').waitFor({ state: 'detached' });
  });

  it('leads to the terminal where it cannot be answered here', async () => {
    const chat = await openChat({ cards: [asking({ kind: 'question', questions: [question('Which?')], id: null })] });
    assert.equal(await button(chat.page, /^Redis/).isDisabled(), true);
    await assertLooksRight(chat, 'request-elsewhere', { height: 500 });
    await button(chat.page, 'Show terminal').click();
    assert.equal((await chat.next('action')).action, 'showTerminal');
  });
});
