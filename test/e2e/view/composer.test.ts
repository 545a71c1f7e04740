import assert from 'node:assert/strict';
import { DRIVERS } from '../../../src/agents/drivers';
import { png } from '../../support/png';
import { waitFor } from '../../support/wait';
import { seriousAxeFindings } from './support/axe';
import { chatStatus, runningTurn, turn } from './support/cards';
import { openChat } from './support/chat';
import { button, giveFile } from './support/controls';

describe('the prompt box', () => {
  it('takes an example of the welcome', async () => {
    const chat = await openChat();
    const example = chat.page.getByRole('list', { name: 'Examples' }).getByRole('button').first();
    await example.click();
    await chat.boxHolds(await example.innerText());
  });

  it('grows with Shift+Enter, and sends nothing on Enter during composition', async () => {
    const chat = await openChat();
    const { height } = await chat.box.boundingBox();
    for (const line of ['a', 'b', 'c']) {
      await chat.box.press(line);
      await chat.box.press('Shift+Enter');
    }
    assert.ok((await chat.box.boundingBox()).height > height);

    const ime = await chat.page.context().newCDPSession(chat.page);
    await ime.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
    const enter = { type: 'rawKeyDown', key: 'Enter', code: 'Enter', windowsVirtualKeyCode: 13 };
    await ime.send('Input.dispatchKeyEvent', enter);
    await ime.send('Input.insertText', { text: '日本' });
    await chat.boxHolds('a\nb\nc\n日本');
    await chat.box.press('Enter');
    assert.equal((await chat.next('send')).draft.text, 'a\nb\nc\n日本');
  });

  it('completes files after @, and can undo that', async () => {
    const chat = await openChat({ files: ['src/retry.ts', 'src/my notes.md'] });
    const options = chat.page.getByRole('listbox', { name: 'Files' }).getByRole('option');
    const offers = (text) => waitFor(text, async () => (await options.allInnerTexts()).join() === text);
    await chat.box.pressSequentially('See @retry');
    await offers('retry.ts src');
    assert.equal(await chat.box.getAttribute('aria-activedescendant'), await options.getAttribute('id'));
    assert.deepEqual(await seriousAxeFindings(chat.page), []);
    await chat.box.press('Enter');
    await chat.boxHolds('See @src/retry.ts ');

    await chat.box.pressSequentially('@notes');
    await offers('my notes.md src');
    await options.click();
    await chat.boxHolds('See @src/retry.ts @"src/my notes.md" ');
    await chat.box.press('ControlOrMeta+Z');
    await chat.boxHolds('See @src/retry.ts @notes');
  });

  it("completes the agent's commands after /", async () => {
    const commands = [{ name: 'greet', description: 'Greets someone' }];
    const chat = await openChat({ status: chatStatus({ offers: { commands } }) });
    await chat.box.pressSequentially('/gre');
    await chat.page.getByRole('option', { name: /^\/greet Greets someone/ }).waitFor();
    assert.deepEqual(await seriousAxeFindings(chat.page), []);
    await chat.box.press('Enter');
    await chat.boxHolds('/greet ');
  });

  it('recalls earlier prompts with Up, but never over typed text', async () => {
    const chat = await openChat({ cards: [turn({ prompt: 'First' }), turn({ prompt: 'Second', phase: 'unsent' })] });
    const steps = [
      ['ArrowUp', 'Second'],
      ['ArrowUp', 'First'],
      ['ArrowDown', 'Second'],
      ['ArrowDown', ''],
      ['x', 'x'],
      ['ArrowUp', 'x'],
    ];
    for (const [key, text] of steps) {
      await chat.box.press(key);
      await chat.boxHolds(text);
    }
  });

  it('says why a file cannot be sent', async () => {
    const { page, box } = await openChat();
    const alert = page.getByRole('alert');
    await giveFile(box, 'paste', 'notes.pdf', Buffer.from('%PDF-1.7'), 'application/pdf');
    await alert.getByText('notes.pdf is not a PNG, JPEG, GIF or WebP image.').waitFor();
    await giveFile(box, 'drop', 'cut.png', png(1).subarray(0, 20));
    await alert.getByText('cut.png is damaged').waitFor();
    const huge = { name: 'huge.png', mimeType: 'image/png', buffer: Buffer.alloc(10 * 2 ** 20 + 1) };
    await page.locator('input[type=file]').setInputFiles(huge);
    await alert.getByText('huge.png is over the limit of 10 MB').waitFor();
    assert.equal(await page.locator('img').count(), 0);
    await button(alert, 'Dismiss').click();
    await alert.waitFor({ state: 'detached' });
  });

  for (const [agent, withMention] of Object.entries({ claude: 'detached', codex: 'visible' })) {
    it(`offers to steer ${agent} only with words that it can take in a turn`, async () => {
      const chat = await openChat({
        cards: [runningTurn({ agent })],
        status: chatStatus({ steers: DRIVERS[agent].steerable }),
      });
      await chat.box.fill('Call it pause instead.');
      await button(chat.page, 'Steer').waitFor();
      await chat.box.fill('Call it pause, as @README.md does.');
      await button(chat.page, 'Steer').waitFor({ state: withMention });
    });
  }

  it('stops waiting for the small model at a second Enter, as Send now does', async () => {
    const card = turn({ phase: 'routing', decision: null });
    const chat = await openChat({ cards: [card] });
    for (const hurry of [() => chat.box.press('Enter'), () => button(chat.cardOf(card), 'Send now').click()]) {
      await hurry();
      assert.equal((await chat.next('sendNow')).cardId, card.id);
    }
  });

  it('offers a large thread a fresh one, with the size and cost of both ways', async () => {
    const offer = { keep: { tokens: 132_000, usd: 0.03 }, fresh: { tokens: 25_000, usd: 0.13 }, paysOffAfter: 5 };
    const size = { threadId: 'thread', tokens: 132_000, limit: 100_000, isCacheWarm: true, changesAt: null };
    const status = chatStatus({
      session: { turns: 1, thread: { ...size, action: 'offer', offer, offersAlways: true } },
    });
    const chat = await openChat({ cards: [turn()], status });
    await chat.page.getByRole('button', { name: /compare a fresh one/ }).click();
    const shown = await chat.page.getByRole('region', { name: 'Rollover offer' }).innerText();
    assert.match(shown, /Go on\s+Enter\s+132k\s+~\$0\.03.*\+Enter\s+~25k\s+~\$0\.13/s);
    await button(chat.page, 'Always').click();
    await chat.next('alwaysRollOver');
    assert.deepEqual(await seriousAxeFindings(chat.page), []);
  });
});
