import assert from 'node:assert/strict';
import { waitFor } from '../../support/wait';
import { seriousAxeFindings } from '../view/support/axe';
import { button, openChat, reaches, routeOf } from './support/chat';
import { useJourney } from './support/journey';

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
  beforeEach(() => journey.chat.box.fill(''));

  it('starts offline, says so, and offers examples', async () => {
    const { chat } = journey;
    await chat.frame.getByText(/^Offline rules\./).waitFor();
    assert.deepEqual(await seriousAxeFindings(chat.frame), []);
    const example = chat.frame.getByRole('list', { name: 'Examples' }).getByRole('button').first();
    await example.click();
    await chat.boxHolds(await example.innerText());
  });

  it('grows with Shift+Enter, and sends nothing on Enter during composition', async () => {
    const { chat, editor } = journey;
    const { height } = await chat.box.boundingBox();
    for (const line of ['a', 'b', 'c']) {
      await chat.box.press(line);
      await chat.box.press('Shift+Enter');
    }
    assert.ok((await chat.box.boundingBox()).height > height);

    const ime = await editor.page.context().newCDPSession(editor.page);
    await ime.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
    await ime.send('Input.dispatchKeyEvent', {
      type: 'rawKeyDown',
      key: 'Enter',
      code: 'Enter',
      windowsVirtualKeyCode: 13,
    });
    await ime.send('Input.insertText', { text: '日本' });
    await chat.boxHolds('a\nb\nc\n日本');
    assert.equal(await chat.turns.count(), 0);
  });

  it('completes files after @, and can undo that', async () => {
    const { chat } = journey;
    const options = chat.frame.getByRole('listbox', { name: 'Files' }).getByRole('option');
    const offers = (text) => waitFor(text, async () => (await options.allInnerTexts()).join() === text);
    await chat.box.pressSequentially('See @retry');
    await offers('retry.ts src');
    assert.equal(await chat.box.getAttribute('aria-activedescendant'), await options.getAttribute('id'));
    assert.deepEqual(await seriousAxeFindings(chat.frame), []);
    await chat.box.press('Enter');
    await chat.boxHolds('See @src/retry.ts ');

    await chat.box.pressSequentially('@notes');
    await offers('my notes.md src');
    await options.click();
    await chat.boxHolds('See @src/retry.ts @"src/my notes.md" ');
    await chat.box.press('ControlOrMeta+Z');
    await chat.boxHolds('See @src/retry.ts @notes');
  });

  it('shows the decision with a Copy button and the next step', async () => {
    const { chat, editor } = journey;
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
    const clipboard = () => editor.page.evaluate(() => navigator.clipboard.readText());
    await waitFor('the task in the clipboard', async () => (await clipboard()).includes('Set delay to 200'));
  });

  it('recalls earlier prompts with Up, but never over typed text', async () => {
    const { chat } = journey;
    await reaches(await chat.send('Delete src/retry.ts'), 'unsent');
    const steps = [
      ['ArrowUp', 'Delete src/retry.ts'],
      ['ArrowUp', 'Set delay to 200 in src/retry.ts'],
      ['ArrowDown', 'Delete src/retry.ts'],
      ['ArrowDown', ''],
      ['x', 'x'],
      ['ArrowUp', 'x'],
    ];
    for (const [key, text] of steps) {
      await chat.box.press(key);
      await chat.boxHolds(text);
    }
  });

  it('adds, edits and drops a standing constraint', async () => {
    const { frame } = journey.chat;
    await button(frame, /^Session: /).click();
    await frame.getByRole('textbox', { name: 'Add a constraint' }).pressSequentially('No new dependencies\n');
    await button(frame, 'Edit: No new dependencies').click();
    await frame.getByRole('textbox', { name: 'Constraint', exact: true }).fill('No new packages');
    await journey.editor.page.keyboard.press('Enter');
    await button(frame, /^Session: 0 turns · 1 constraint$/).waitFor();
    await button(frame, 'Drop: No new packages').click();
    await button(frame, /^Session: 0 turns · 0 constraints$/).click();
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

  it('keeps the draft, its chips and the chat when the view is hidden and the window reloads', async () => {
    const { editor } = journey;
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
      assert.equal(await journey.chat.turns.count(), 2);
    }
  });

  it('is reached by the Focus Prompt key, also while hidden', async () => {
    const { editor } = journey;
    await editor.showView('Explorer');
    await editor.openFile('retry.ts');
    await editor.page.keyboard.press(process.platform === 'darwin' ? 'Control+Meta+P' : 'Control+Alt+P');
    await editor.page.locator('.part.sidebar h2', { hasText: 'PromptPilot' }).waitFor();
    journey.chat = await openChat(editor);
    await waitFor('the box to have the focus', hasFocus);
  });
});
