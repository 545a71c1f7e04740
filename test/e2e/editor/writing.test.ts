import assert from 'node:assert/strict';
import { waitFor } from '../../support/wait';
import { seriousAxeFindings } from '../view/support/axe';
import { button, openChat, reaches, routeOf } from './support/chat';
import { useJourney } from './support/journey';
import { THEMES } from './support/workbench';

const FILES = {
  'src/retry.ts': 'export const delay = 100;\n',
  'src/my notes.md': 'Notes\n',
  'broken.json': '{ "a": 1 "b": 2 }\n',
  '.gitignore': 'retry.log\n',
  'retry.log': '',
};

describe('writing a prompt, with no key and no agent', () => {
  const journey = useJourney({ files: FILES });
  const hasFocus = () => journey.chat.box.evaluate((box) => document.hasFocus() && document.activeElement === box);

  it('starts offline, completes files, and shows the decision with a Copy button and the next step', async () => {
    const { chat, editor } = journey;
    await chat.frame.getByText(/^Offline rules\./).waitFor();
    const options = chat.frame.getByRole('listbox', { name: 'Files' }).getByRole('option');
    for (const [query, offered] of Object.entries({ retry: 'retry.ts src', notes: 'my notes.md src' })) {
      await chat.box.fill(`See @${query}`);
      await waitFor(offered, async () => (await options.allInnerTexts()).join() === offered);
    }

    const card = await chat.send('Set delay to 200 in src/retry.ts');
    await reaches(card, 'unsent');
    assert.equal(await routeOf(card), 'Act');
    await button(chat.frame, 'How to Install').first().click();
    await editor.page
      .locator('.quick-input-list')
      .getByText(/npm .*codex/)
      .waitFor();
    await editor.page.keyboard.press('Escape');
    await button(card, 'Copy').click();
    await waitFor('the task in the clipboard', async () => (await editor.clipboard()).includes('Set delay to 200'));
  });

  it('attaches a diagnostic by quick fix, as a chip that can be removed', async () => {
    const { editor, chat } = journey;
    await editor.openFile('broken.json');
    await editor.page.locator('.squiggly-error').waitFor({ state: 'attached' });
    await editor.page.keyboard.press('F8');
    await editor.page.keyboard.press('ControlOrMeta+.');
    await editor.page
      .locator('.action-widget')
      .getByText(/PromptPilot/)
      .waitFor();
    await editor.page.keyboard.press('Enter');
    assert.match(await button(chat.frame, /^(?!Remove).*broken\.json/).getAttribute('title'), /Expected comma/);
    await button(chat.frame, /^Remove .*broken\.json/).click();
    await button(chat.frame, /broken\.json/).waitFor({ state: 'detached' });
  });

  it('keeps the draft, its chips and the chat while hidden and after a reload, and comes back at its key', async () => {
    const { editor } = journey;
    await reaches(await journey.chat.send('Set delay to 200 in src/retry.ts'), 'unsent');
    await editor.openFile('retry.ts');
    await editor.page.keyboard.press('ControlOrMeta+A');
    await editor.palette('PromptPilot: Add Selection to Prompt');
    await button(journey.chat.frame, /^Remove .*retry\.ts/).waitFor();
    await journey.chat.box.fill('half a\nthought 漢');

    for (const leave of [() => editor.showView('Explorer'), editor.reload]) {
      await leave();
      journey.chat = await openChat(editor);
      await journey.chat.boxHolds('half a\nthought 漢');
      await button(journey.chat.frame, /^Remove .*retry\.ts/).waitFor();
      assert.equal(await journey.chat.turns.count(), 1);
    }

    await editor.showView('Explorer');
    await editor.openFile('retry.ts');
    await editor.page.keyboard.press(process.platform === 'darwin' ? 'Control+Meta+P' : 'Control+Alt+P');
    await editor.page.locator('.part.sidebar h2', { hasText: 'PromptPilot' }).waitFor();
    journey.chat = await openChat(editor);
    await waitFor('the box to have the focus', hasFocus);
  });

  it("takes each theme's colours from the editor", async () => {
    const { chat, editor } = journey;
    await reaches(await chat.send('Set delay to 200 in src/retry.ts'), 'unsent');
    const colours = new Set();
    for (const theme of Object.keys(THEMES)) {
      await editor.setTheme(theme);
      colours.add(await chat.box.evaluate((box) => getComputedStyle(box).color));
      assert.deepEqual(await seriousAxeFindings(chat.frame), [], theme);
    }
    assert.equal(colours.size, Object.keys(THEMES).length);
  });
});
