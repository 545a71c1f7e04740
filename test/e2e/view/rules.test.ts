import assert from 'node:assert/strict';
import { added } from '../../constraints/typed';
import { chatStatus, turn } from './support/cards';
import { openChat } from './support/chat';
import { button } from './support/controls';
import { assertLooksRight } from './support/looks';

const listed = (text, fields = {}) => ({ ...added(text), effect: 'enforced', hindrance: null, ...fields });
const RULE = listed('Never edit package.json or yarn.lock');
const REFUSAL = { constraintId: RULE.id, constraint: RULE.text, subject: 'package.json', wasAllowed: false };

describe('constraints in the view', () => {
  it('tells the host what was pasted, and not what was pasted and deleted', async () => {
    const chat = await openChat();
    const paste = (text) =>
      chat.box.evaluate((box, text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData('text/plain', text);
        box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
        document.execCommand('insertText', false, text);
      }, text);
    await chat.box.focus();
    await paste('A mistake');
    await chat.box.fill('Never push. Handle this: ');
    await paste('Hi. Never edit a.ts');
    await chat.box.press('Enter');
    assert.deepEqual((await chat.next('send')).draft.pasted, ['Hi.', 'Never edit a.ts']);
    await chat.box.fill('Never edit a.ts');
    await chat.box.press('Enter');
    assert.deepEqual((await chat.next('send')).draft.pasted, []);
  });

  it('shows a pass until it is used or withdrawn, also after a reload', async () => {
    const effects = { adopted: [], suggested: [], retired: [], lifted: [{ ...RULE, only: ['yarn.lock'] }] };
    const card = turn({ effects }, { refusals: [{ ...REFUSAL, wasAllowed: true }, REFUSAL] });
    const pass = { id: 'p', turnId: card.id, subject: 'package.json', after: 1 };
    const constraints = [
      RULE,
      listed('Never read .env'),
      listed('Never commit *.pem', { effect: 'told', hindrance: 'unsaved' }),
    ];
    const task = [listed("Don't change anything", { lasts: 'task' })];
    const status = (state) => chatStatus({ session: { turns: 1, constraints, task, passes: [{ ...pass, state }] } });
    const chat = await openChat({ cards: [card], status: status('open') });
    await chat.reload();
    await chat.cardOf(card).getByText('Allowed once, then refused').waitFor();
    await assertLooksRight(chat, 'pass');
    await button(chat.cardOf(card), 'Withdraw: package.json').click();
    assert.deepEqual((await chat.next('constraint')).change, { kind: 'withdrawPass', id: 'p' });
    await button(chat.page, /^Session:/).click();
    await assertLooksRight(chat, 'pass-in-list');

    await chat.post({ type: 'status', status: status('used') });
    await chat.page.getByText('and it was used').waitFor();
    assert.equal(await button(chat.page, /^(?:Allow once|Withdraw)/).count(), 0);
    await chat.post({ type: 'status', status: status('ended') });
    await button(chat.page, 'Allow once: package.json').waitFor();
  });

  it("offers the earlier session's constraints in a new one", async () => {
    const gone = [RULE, listed('Always run the formatter')].map((each) => ({ ...each, state: 'left' }));
    const chat = await openChat({ status: chatStatus({ session: { gone } }) });
    await assertLooksRight(chat, 'earlier-constraints');
    await button(chat.page, 'Bring them along').click();
    assert.deepEqual((await chat.next('constraint')).change, { kind: 'bringAlong' });
  });
});
