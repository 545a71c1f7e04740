// What is sent is what the box showed, and a card says no more than it must.
import assert from 'node:assert/strict';
import { decision, notice, turn } from './support/cards';
import { openChat } from './support/chat';
import { button } from './support/controls';
import { assertLooksRight } from './support/looks';

const PASTE = 'a line of the log\n'.repeat(2000);

async function withPaste() {
  const chat = await openChat();
  await chat.box.fill('Why? ');
  await chat.box.evaluate((box, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    box.dispatchEvent(new ClipboardEvent('paste', { bubbles: true, cancelable: true, clipboardData }));
  }, PASTE);
  return chat;
}

describe('a long paste', () => {
  it('goes whole at Backspace, and comes back whole at undo', async () => {
    const chat = await withPaste();
    await chat.box.press('Backspace');
    await chat.boxHolds('Why? ');
    await chat.box.press('ControlOrMeta+Z');
    await chat.box.press('Enter');
    assert.equal((await chat.next('send')).draft.text, `Why? ${PASTE}`);
  });

  it('is not broken by typing inside its marker, or by deleting a part of it', async () => {
    const chat = await withPaste();
    const whole = await chat.box.inputValue();
    await chat.box.press('ArrowLeft');
    await chat.page.keyboard.type('so');
    await chat.boxHolds(`${whole}so`);
    await chat.box.evaluate((box) => box.setSelectionRange(3, 9));
    await chat.page.keyboard.type(' ');
    await chat.boxHolds('Why so');
  });
});

describe('after a reload', () => {
  it('a selection that was removed stays away, until another is made', async () => {
    const chat = await openChat();
    const select = (id, text) =>
      chat.post({
        type: 'box',
        news: { kind: 'selection', selection: text ? { id, label: text, path: 'a.ts', text } : null },
      });
    await select('first', 'one');
    await button(chat.page, 'Remove one').click();
    await chat.reload();
    for (const [id, text] of [
      ['', null],
      ['second', 'one'],
      ['third', 'one'],
    ])
      await select(id, text);
    await chat.box.fill('Explain');
    await chat.box.press('Enter');
    assert.deepEqual((await chat.next('send')).draft.attachments, []);
    await select('fourth', 'two');
    await select('fifth', 'one');
    await button(chat.page, 'Remove one').waitFor();
  });

  it('a brief is as it was edited, also if the editor has not stored that', async () => {
    const chat = await openChat({ cards: [turn({ phase: 'review', agent: null })] });
    const brief = chat.page.getByRole('textbox', { name: 'Brief' });
    await brief.fill('My own words');
    await chat.page.evaluate(() => sessionStorage.removeItem('state'));
    await chat.reload();
    assert.equal(await brief.inputValue(), 'My own words');
  });
});

describe('a quiet chat', () => {
  it('has offers of one line, a route that shows only when it did something, and no empty receipt rows', async () => {
    const receipt = Object.entries({
      Agent: '900 tokens in, 20 out · $0.04',
      'Small model': 'not used',
      'Files changed': 'none',
    });
    const plain = turn({ lastMessage: 'Done.', receipt: receipt.map(([label, value]) => ({ label, value })) });
    const briefed = turn({
      decision: decision('Tidy it', { route: 'act', brief: 'Sort the imports of src/retry.ts.' }),
      warnings: ['This turn is missing from telemetry: the disk is full.'],
    });
    const actions = Object.entries({ installHooks: 'Install Hooks', dismiss: 'Not Now' }).map(([id, label]) => ({
      id,
      label,
    }));
    const offer = notice('Use PromptPilot inside Claude Code too?', {
      lines: ['The hooks record every prompt.'],
      actions,
    });
    const chat = await openChat({
      cards: [plain, notice('Hooks are removed', { lines: ['From here.'] }), briefed, offer],
    });

    await button(chat.cardOf(plain), 'Receipt').click();
    assert.deepEqual(await chat.cardOf(plain).locator('dt').allInnerTexts(), ['Agent']);
    const stress = (card) => chat.cardOf(card).locator('.route.notable').count();
    assert.deepEqual([await stress(plain), await stress(briefed)], [0, 1]);
    assert.equal(await chat.page.getByText(/The hooks record|From here/).count(), 0);
    await assertLooksRight(chat, 'quiet', { height: 800 });
    await assertLooksRight(chat, 'quiet-wide', { width: 420, height: 800 });
    await button(chat.page, offer.title).click();
    await chat.page.getByText('The hooks record every prompt.').waitFor();
    await button(chat.page, 'Not Now').click();
    assert.equal((await chat.next('action')).action, 'dismiss');
  });
});
