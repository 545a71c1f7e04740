import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { imagesIn, noisyPng, png } from '../../support/png';
import { waitFor } from '../../support/wait';
import { seriousAxeFindings } from '../view/support/axe';
import { button, openChat, reaches } from './support/chat';
import { useJourney } from './support/journey';
import { assertLooksRight } from './support/looks';
import { heldReply } from './support/replies';

const FUNCTION = 'export function delay(attempt) {\n  return 100 * attempt;\n';
const FILES = {
  'src/retry.ts': `${FUNCTION}}\n`,
  'shot.png': png(4),
  '.env': 'TOKEN=made-up\n',
  '.claude/commands/greet.md': '---\ndescription: Greets someone\n---\nSay a warm hello to $ARGUMENTS.\n',
  '.agents/skills/greet/SKILL.md': '---\nname: greet\ndescription: Greets someone\n---\nSay a warm hello.\n',
};

describe('the prompt box, with the real agents', () => {
  const journey = useJourney({
    files: FILES,
    agents: ['claude', 'codex'],
    settings: { 'promptpilot.normalizer': 'heuristic', 'promptpilot.autonomous': true },
  });
  const lastRequest = () => journey.model.requests.at(-1);
  const inBox = () => journey.chat.frame.getByRole('group', { name: 'Prompt box' });
  const picker = (name) => journey.chat.frame.getByRole('combobox', { name, exact: true });
  const shows = (name, value) => waitFor(`${name}: ${value}`, async () => (await picker(name).inputValue()) === value);

  async function finished(prompt) {
    const card = await journey.chat.send(prompt);
    await reaches(card, 'finished');
    return card;
  }

  /** A page cannot be handed files by the system's clipboard or a real drag, so the event is made in it. */
  function give(how: 'paste' | 'drop', name: string, bytes: Buffer, type = 'image/png') {
    return journey.chat.box.evaluate(
      (box, { how, name, base64, type }) => {
        const data = new DataTransfer();
        data.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type }));
        const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
        box.dispatchEvent(how === 'paste' ? new ClipboardEvent(how, init) : new DragEvent(how, init));
      },
      { how, name, base64: bytes.toString('base64'), type },
    );
  }

  async function showsThumbnail(scope, name) {
    const image = button(scope, name).locator('img');
    await waitFor(`the thumbnail of ${name}`, () => image.evaluate(({ naturalWidth }) => naturalWidth === 96));
  }

  async function selectLines(file, count) {
    const { openFile, page } = journey.editor;
    await openFile(file);
    // The list of files keeps this key for a moment after it has closed.
    await waitFor('the cursor at the start', async () => {
      await page.keyboard.press('Control+Home');
      return page.locator('.statusbar').getByText('Ln 1, Col 1', { exact: true }).isVisible();
    });
    for (let line = 0; line < count; line++) await page.keyboard.press('Shift+ArrowDown');
  }

  it('takes a picture from the clipboard and files from the Explorer, and looks right with them', async () => {
    const { chat, editor, sandbox } = journey;
    await selectLines('retry.ts', 2);
    await editor.page.evaluate(async (base64) => {
      const blob = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], { type: 'image/png' });
      await navigator.clipboard.write([new ClipboardItem({ 'image/png': blob })]);
    }, png(5).toString('base64'));
    await chat.box.click();
    await chat.box.press('Control+V');
    await showsThumbnail(inBox(), 'image.png');
    const uris = ['shot.png', 'src/retry.ts'].map((file) => pathToFileURL(join(sandbox.project, file)).href);
    await chat.box.evaluate((box, uris) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.setData('application/vnd.code.uri-list', uris.join('\r\n'));
      box.dispatchEvent(new DragEvent('drop', { bubbles: true, cancelable: true, dataTransfer }));
    }, uris);
    await showsThumbnail(inBox(), 'shot.png');
    await chat.boxHolds('@src/retry.ts ');
    await assertLooksRight(journey, 'prompt-box');

    await editor.reload();
    journey.chat = await openChat(editor);
    await showsThumbnail(inBox(), 'shot.png');
    for (const name of ['image.png', 'shot.png']) await button(inBox(), `Remove ${name}`).click();
    await journey.chat.box.fill('');
    await editor.palette('View: Close All Editors');
  });

  it('says what is ready, and what is one click away', async () => {
    const setUp = journey.chat.frame.getByRole('list', { name: 'Set-up' });
    await setUp.getByText('Claude Code is installed.').waitFor();
    await button(setUp, 'Set API Key').waitFor();
    await button(setUp, 'Install Hooks').click();
    await setUp.getByText('Installed for Claude Code.').waitFor();
    await journey.editor.palette('PromptPilot: Remove Hooks');
    await button(setUp, 'Install Hooks').waitFor();
  });

  it('does not store a key with spaces, and says why', async () => {
    const { editor, chat } = journey;
    await button(chat.frame, 'Set API Key').click();
    await editor.page.getByPlaceholder('Provider of the small model').waitFor();
    await editor.pick('Anthropic');
    const input = editor.page.locator('.quick-input-box input[type=password]');
    await input.fill('export KEY=made-up');
    await input.press('Enter');
    await editor.page.locator('.quick-input-message').getByText('This holds a space').waitFor();
    await input.press('Escape');
  });

  it('says why a file cannot be sent', async () => {
    const alert = journey.chat.frame.getByRole('alert');
    await give('paste', 'notes.pdf', Buffer.from('%PDF-1.7'), 'application/pdf');
    await alert.getByText('notes.pdf is not a PNG, JPEG, GIF or WebP image.').waitFor();
    await give('drop', 'cut.png', png(1).subarray(0, 20));
    await alert.getByText('cut.png is damaged').waitFor();
    const huge = { name: 'huge.png', mimeType: 'image/png', buffer: Buffer.alloc(10 * 2 ** 20 + 1) };
    await inBox().locator('input[type=file]').setInputFiles(huge);
    await alert.getByText('huge.png is over the limit of 10 MB').waitFor();
    assert.equal(await inBox().locator('img').count(), 0);
    await button(alert, 'Dismiss').click();
  });

  for (const agent of ['claude', 'codex']) {
    describe(agent, () => {
      let model: string;

      before(async () => {
        await journey.chat.chooseAgent(agent);
        await journey.chat.newSession();
      });

      it('launches with a pasted image, and with the model and the mode picked beforehand', async () => {
        await picker('Model').focus();
        const offered = picker('Model').locator('option:enabled');
        await offered.nth(1).waitFor({ state: 'attached' });
        model = agent === 'claude' ? 'sonnet' : await offered.nth(1).getAttribute('value');
        await picker('Model').selectOption(model);
        await picker('Mode').selectOption('plan');
        await shows('Mode', 'plan');
        await give('paste', 'image.png', png(1));
        await showsThumbnail(inBox(), 'image.png');

        const card = await finished('Make the header in src/retry.ts match the screenshot.');
        assert.deepEqual(imagesIn(lastRequest().body), [png(1).toString('base64')]);
        assert.ok(lastRequest().body.model.includes(model), lastRequest().body.model);
        assert.match(lastRequest().raw, agent === 'claude' ? /Plan mode is active/ : /<collaboration_mode># Plan Mode/);
        await showsThumbnail(card, 'image.png');
        assert.equal(await inBox().locator('img').count(), 0);
      });

      it('follows up with a picked image and a large dropped one, in another mode', async () => {
        await picker('Mode').selectOption('accept-edits');
        await shows('Mode', 'accept-edits');
        const choosing = journey.editor.page.waitForEvent('filechooser');
        await button(inBox(), 'Add an image').click();
        await (await choosing).setFiles({ name: 'my shot é.png', mimeType: 'image/png', buffer: png(2) });
        await showsThumbnail(inBox(), 'my shot é.png');
        // Enter does not wait for this thumbnail.
        await give('drop', 'photo.png', noisyPng(600, 400));

        await finished('Now match these two as well.');
        const sent = imagesIn(lastRequest().body);
        assert.equal(sent.length, 3);
        assert.ok(sent.includes(png(2).toString('base64')));
        assert.ok(lastRequest().body.model.includes(model), lastRequest().body.model);
        assert.match(lastRequest().raw, agent === 'claude' ? /Exited Plan Mode/ : /Collaboration Mode: Default/);
      });

      it('shows a mode that is picked in the terminal', async () => {
        await journey.editor.pressInTerminal('Shift+Tab');
        await shows('Mode', 'plan');
        await picker('Mode').selectOption('ask');
        await shows('Mode', 'ask');
      });

      it('shows a model that is picked in the terminal, and keeps to it', async () => {
        const { editor } = journey;
        await editor.pressInTerminal('/');
        await editor.page.keyboard.type('model');
        await waitFor('the command', async () => /[❯›] \/model/.test(await editor.terminalText()));
        await editor.pressInTerminal('Enter');
        await waitFor('the menu', async () => /Select model/i.test(await editor.terminalText()));
        await editor.pressInTerminal('ArrowDown');
        const other = await waitFor('another model', async () => {
          // Next, Codex asks for the effort, and Claude Code whether to give up its cache.
          const isAsking = /Select (model|reasoning)|Switch model\?/i.test(await editor.terminalText());
          if (isAsking) await editor.pressInTerminal('Enter');
          const shown = await picker('Model').inputValue();
          return shown !== model && shown;
        });
        await finished('Go on with that.');
        assert.ok(lastRequest().body.model.includes(other), `${lastRequest().body.model} for ${other}`);
      });

      it('sends the selection once, and shows exactly what went', async () => {
        // In two steps, because the editor may first restore the same two lines from an earlier test.
        await selectLines('retry.ts', 1);
        await button(inBox(), 'retry.ts:1').waitFor();
        await journey.editor.page.keyboard.press('Shift+ArrowDown');
        await button(inBox(), 'retry.ts:1-2').waitFor();
        const card = await finished('Why does this function grow so slowly?');
        await button(card, 'retry.ts:1-2').click();
        const shown = await card.locator('.attached-text .verbatim').textContent();
        assert.equal(shown, `src/retry.ts:1-2\n\`\`\`plaintext\n${FUNCTION}\`\`\``);
        assert.ok(lastRequest().userText.includes(shown), lastRequest().userText);
        assert.equal(await button(inBox(), 'retry.ts:1-2').count(), 0);
        // An agent's edit moves the selection, which does not make it a new one.
        for (const heading of ['// moved\n', '']) {
          journey.sandbox.write({ 'src/retry.ts': heading + FILES['src/retry.ts'] });
          const moved = journey.editor.page.locator('.view-line').getByText('moved');
          await moved.waitFor({ state: heading ? 'visible' : 'detached' });
          assert.equal(await inBox().locator('.chip').count(), 0);
        }
        assert.deepEqual(await seriousAxeFindings(journey.chat.frame), []);
      });

      it('leaves out a selection that is removed, and still names the file that the card names', async () => {
        await selectLines('retry.ts', 1);
        await button(inBox(), 'Remove retry.ts:1').click();
        const card = await finished('What calls this function?');
        assert.ok(!lastRequest().raw.includes('src/retry.ts:1\\n'));
        assert.match(
          lastRequest().userText,
          /What calls this function\?\n\nOpen in my editor: src\/retry\.ts, at line 2/,
        );
        await button(card, 'retry.ts').waitFor();
      });

      it("completes and runs the project's command", async () => {
        const { chat } = journey;
        await chat.box.pressSequentially('/gre');
        await chat.frame.getByRole('option', { name: /^\/greet Greets someone/ }).waitFor();
        assert.deepEqual(await seriousAxeFindings(chat.frame), []);
        await chat.box.press('Enter');
        await chat.boxHolds('/greet ');
        await finished('/greet Ada');
        assert.match(lastRequest().userText, /Say a warm hello/);
        assert.match(lastRequest().userText, /Ada/);
      });

      it('steers the running turn, or queues behind it, as the button says', async () => {
        const { chat, model } = journey;
        const held = heldReply({ text: 'First step done.' });
        model.script(held.respond);
        const card = await chat.send('Rename delay in src/retry.ts to backoff.');
        await waitFor('the request', () => lastRequest().userText.includes('to backoff'));
        await chat.box.fill('Call it pause instead.');
        await button(inBox(), 'Steer').waitFor();
        await chat.box.fill('Call it pause, as @README.md does.');
        await button(inBox(), 'Steer').waitFor({ state: agent === 'claude' ? 'detached' : 'visible' });
        await chat.box.fill('Call it pause instead.');
        if (agent === 'codex') await give('paste', 'steered.png', png(6));
        await button(inBox(), 'Steer').click();
        await chat.boxHolds('');
        await chat.box.fill('Then document it.');
        const queued = await chat.newCardAfter(() => button(inBox(), 'Queue').click());
        await reaches(queued, 'queued');
        await chat.frame.getByText('Call it pause instead.').waitFor();
        held.release();
        await reaches(queued, 'finished');
        // Claude Code takes steering only between tool calls. After the last request it starts a turn with it.
        const steered = agent === 'codex' ? card : chat.turns.filter({ hasText: 'became a turn of its own' });
        await steered.getByText('Call it pause instead.').waitFor();
        await reaches(steered, 'finished');
        assert.equal(await chat.turns.filter({ hasText: 'Then document it.' }).count(), 1);
        const first = model.requests.find(({ raw, url }) => url === lastRequest().url && raw.includes('pause instead'));
        assert.ok(!first.raw.includes('Then document it.'));
        if (agent === 'claude') return;
        assert.ok(imagesIn(first.body).includes(png(6).toString('base64')));
        await showsThumbnail(card, 'steered.png');
      });

      it('says that a command cannot be sent, to a live agent and on a launch, and no model gets it', async () => {
        const { chat, model } = journey;
        const before = model.requests.length;
        await (await chat.send('/nonesuch now')).getByText(/(no|unknown) (command|skill)/i).waitFor();
        await chat.newSession();
        await (await chat.send('/nonesuch now')).getByText(/(no|unknown) (command|skill)/i).waitFor();
        assert.equal(model.requests.length, before);
      });
    });
  }

  it('does not offer a selection in a file of secrets', async () => {
    await selectLines('retry.ts', 2);
    await button(inBox(), 'retry.ts:1-2').waitFor();
    await selectLines('.env', 1);
    await button(inBox(), 'retry.ts:1-2').waitFor({ state: 'detached' });
    await journey.editor.palette('PromptPilot: Add Selection to Prompt');
    await button(inBox(), 'Remove .env:1').click();
    assert.equal(await inBox().locator('.chip').count(), 0);
  });

  it("attaches a terminal's selection and a file's problems, and leaves the clipboard as it was", async () => {
    const { editor, sandbox } = journey;
    await editor.palette('Terminal: Create New Terminal');
    await waitFor('the shell', async () => /[$#] *$/m.test(await editor.terminalText()));
    await editor.typeInTerminal('echo $((6 * 7)) failing\n');
    await waitFor('the output', async () => (await editor.terminalText()).includes('42 failing'));
    await editor.page.evaluate(() => navigator.clipboard.writeText('mine'));
    await editor.palette('Terminal: Select All');
    await editor.palette('PromptPilot: Add Terminal Selection to Prompt');
    await button(inBox(), /^bash: \d+ lines$/).waitFor();
    assert.equal(await editor.page.evaluate(() => navigator.clipboard.readText()), 'mine');

    sandbox.write({ 'broken.json': '{ "a": }\n' });
    await editor.openFile('broken.json');
    await editor.page.locator('.squiggly-error').waitFor();
    await editor.palette('PromptPilot: Add Problems to Prompt');
    await editor.page.locator('.quick-input-list').getByText('Value expected').waitFor();
    await editor.page.keyboard.press('Enter');
    await button(inBox(), /^broken\.json:1 Error/).waitFor();

    await finished('Explain both failures.');
    assert.match(
      lastRequest().userText,
      /From my terminal \(bash\)\n```\n.*42 failing.*broken\.json:1\nError.*Value expected/s,
    );
  });
});

describe('the prompt box, while a prompt is routed', () => {
  const journey = useJourney({ agents: ['claude'], settings: { 'promptpilot.normalizer': 'slm-anthropic-v2' } });

  it('sends the typed words at a second Enter', async () => {
    const { chat, model } = journey;
    model.scriptSmall({ stall: true });
    const card = await chat.send('Add a limit to the retries.');
    await waitFor('the small model to be asked', () => model.smallRequests.length === 1);
    await chat.box.press('Enter');
    await reaches(card, 'finished');
    assert.match(model.requests.at(-1).userText, /Add a limit to the retries\./);
    await button(card, 'Route: Passthrough').click();
    await card.getByText('You sent it without waiting.').waitFor();
  });

  it('leaves a question for a new prompt', async () => {
    const { chat, model, editor } = journey;
    await editor.palette('PromptPilot: Choose Small Model');
    await editor.page.getByPlaceholder(/^The normalizer/).waitFor();
    await editor.pick('Offline rules');
    await chat.newSession();
    const asked = await chat.send('Make it faster.');
    await reaches(asked, 'asking');
    await chat.box.fill('Explain how this project is organised.');
    await button(chat.frame, 'Answer').waitFor();
    await reaches(await chat.newCardAfter(() => button(chat.frame, 'New prompt').click()), 'finished');
    await reaches(asked, 'unsent');
    assert.doesNotMatch(model.requests.at(-1).userText, /Clarification/);
  });
});
