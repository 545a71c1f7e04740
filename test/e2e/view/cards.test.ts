import assert from 'node:assert/strict';
import { png } from '../../support/png';
import { waitFor } from '../../support/wait';
import { seriousAxeFindings } from './support/axe';
import { changes, decision, runningTurn, turn } from './support/cards';
import { openChat } from './support/chat';
import { button, showsThumbnail } from './support/controls';

describe("a turn's card", () => {
  it('keeps HTML, images and command links inert in a prompt, a reply and a file name', async () => {
    const site = 'http://elsewhere.invalid';
    const markup = `<img src="${site}/a.png" onerror="document.title='ran'"> <script>document.title='ran'</script>`;
    const text = `${markup}\n\n![chart](${site}/b.png) [open](command:workbench.action.openSettings)`;
    const chat = await openChat();
    const card = await chat.show(turn({ prompt: text, lastMessage: text, changes: changes('<img src=x>.ts') }));

    await button(card, /^<img src=x>\.ts/).waitFor();
    assert.equal(await card.locator('img, script, a, [role=link]').count(), 0);
    assert.equal(await card.getByText("<script>document.title='ran'</script>").count(), 2);
    assert.deepEqual(chat.fetched, []);
  });

  it('shows the time of a running turn, and moves it on', async () => {
    const { page } = await openChat({ cards: [runningTurn()] });
    const time = await page.getByRole('timer').innerText();
    await waitFor('the time to move on', async () => (await page.getByRole('timer').innerText()) !== time);
  });

  it('shows the image and the selection that went with its prompt', async () => {
    const selection = { id: 'selection', label: 'retry.ts:1', path: 'src/retry.ts', text: 'const delay = 100;' };
    const chat = await openChat();
    chat.images.set('/images/shot.png', new Uint8Array(png(1)));
    const images = [{ name: 'shot.png', path: '/images/shot.png' }];
    const card = await chat.show(turn({ attachments: [selection], images }));
    await showsThumbnail(card, 'shot.png');
    await button(card, selection.label).click();
    assert.equal(await card.locator('.attached-text .verbatim').textContent(), selection.text);
    assert.deepEqual(await seriousAxeFindings(chat.page), []);
  });
});

describe('a question', () => {
  const question = { route: 'clarify', question: 'What is wrong?', options: ['Logins time out', 'A test fails'] };
  const asking = turn({ prompt: 'Fix auth.', phase: 'asking', decision: decision('Fix auth.', question) });

  const ANSWERS = {
    'a click': [({ page }) => button(page, 'Logins time out').click(), 'Logins time out'],
    'a number key': [({ box }) => box.press('2'), 'A test fails'],
    'Send as it is': [({ page }) => button(page, 'Send as it is').click(), null],
  };
  for (const [way, [act, answer]] of Object.entries(ANSWERS)) {
    it(`takes ${way}`, async () => {
      const chat = await openChat({ cards: [asking] });
      await act(chat);
      assert.deepEqual(await chat.next('answer'), { type: 'answer', cardId: asking.id, answer });
      await chat.boxHolds('');
    });
  }

  it('takes typed text that starts with a number', async () => {
    const chat = await openChat({ cards: [asking] });
    await chat.box.focus();
    // In one go, because a pause after the number picks that option.
    await Promise.all([...'2 '].map((key) => chat.page.keyboard.down(key)));
    await chat.box.pressSequentially('logins fail');
    await button(chat.page, 'Answer').waitFor();
    await chat.box.press('Enter');
    const { as, draft } = await chat.next('send');
    assert.deepEqual([as, draft.text, chat.sentOf('answer')], ['answer', '2 logins fail', []]);
  });

  it('is left by Esc or by its button', async () => {
    const chat = await openChat({ cards: [asking] });
    for (const leave of [() => chat.box.press('Escape'), () => button(chat.page, 'Never mind').click()]) {
      await leave();
      assert.equal((await chat.next('cancel')).cardId, asking.id);
    }
  });
});
