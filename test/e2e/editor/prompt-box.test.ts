import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { imagesIn, noisyPng, png } from '../../support/png';
import { waitFor } from '../../support/wait';
import { giveFile, showsThumbnail } from '../view/support/controls';
import { button, reaches } from './support/chat';
import { useJourney } from './support/journey';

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
  const { finish, lastRequest } = journey;
  const inBox = () => journey.chat.frame.getByRole('group', { name: 'Prompt box' });
  const picker = (name) => journey.chat.frame.getByRole('combobox', { name, exact: true });
  const shows = (name, value) => waitFor(`${name}: ${value}`, async () => (await picker(name).inputValue()) === value);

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

  it('takes a picture from the clipboard and files from the Explorer, and keeps them through a reload', async () => {
    const { chat, editor, sandbox } = journey;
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

    await journey.reload();
    await showsThumbnail(inBox(), 'shot.png');
    for (const name of ['image.png', 'shot.png']) await button(inBox(), `Remove ${name}`).click();
    assert.equal(await inBox().locator('img').count(), 0);
  });

  for (const agent of ['claude', 'codex']) {
    describe(agent, () => {
      beforeEach(() => journey.chat.chooseAgent(agent));

      it('sends images, and the model and the mode that were last picked in the view or the terminal', async () => {
        await picker('Model').focus();
        const offered = picker('Model').locator('option:enabled');
        await offered.nth(1).waitFor({ state: 'attached' });
        const model = agent === 'claude' ? 'sonnet' : await offered.nth(1).getAttribute('value');
        await picker('Model').selectOption(model);
        await picker('Mode').selectOption('plan');
        await shows('Mode', 'plan');
        await giveFile(journey.chat.box, 'paste', 'image.png', png(1));
        await showsThumbnail(inBox(), 'image.png');

        const card = await finish('Make the header in src/retry.ts match the screenshot.');
        assert.deepEqual(imagesIn(lastRequest().body), [png(1).toString('base64')]);
        assert.ok(lastRequest().body.model.includes(model), lastRequest().body.model);
        assert.match(lastRequest().raw, agent === 'claude' ? /Plan mode is active/ : /<collaboration_mode># Plan Mode/);
        await showsThumbnail(card, 'image.png');
        assert.equal(await inBox().locator('img').count(), 0);

        await picker('Mode').selectOption('accept-edits');
        await shows('Mode', 'accept-edits');
        const choosing = journey.editor.page.waitForEvent('filechooser');
        await button(inBox(), 'Add an image').click();
        await (await choosing).setFiles({ name: 'my shot é.png', mimeType: 'image/png', buffer: png(2) });
        await showsThumbnail(inBox(), 'my shot é.png');
        // Enter does not wait for this thumbnail.
        await giveFile(journey.chat.box, 'drop', 'photo.png', noisyPng(600, 400));

        await finish('Now match these two as well.');
        const sent = imagesIn(lastRequest().body);
        assert.equal(sent.length, 3);
        assert.ok(sent.includes(png(2).toString('base64')));
        assert.ok(lastRequest().body.model.includes(model), lastRequest().body.model);
        assert.match(lastRequest().raw, agent === 'claude' ? /Exited Plan Mode/ : /Collaboration Mode: Default/);

        await journey.editor.pressInTerminal('Shift+Tab');
        await shows('Mode', 'plan');
        await picker('Mode').selectOption('ask');
        await shows('Mode', 'ask');

        const { editor } = journey;
        await editor.pressInTerminal('/');
        await editor.page.keyboard.type('model');
        await editor.terminalShows(/[❯›] \/model/);
        await editor.pressInTerminal('Enter');
        await editor.terminalShows(/Select model/i);
        await editor.pressInTerminal('ArrowDown');
        const other = await waitFor('another model', async () => {
          // Next, Codex asks for the effort, and Claude Code whether to give up its cache.
          const isAsking = /Select (model|reasoning)|Switch model\?/i.test(await editor.terminalText());
          if (isAsking) await editor.pressInTerminal('Enter');
          const shown = await picker('Model').inputValue();
          return shown !== model && shown;
        });
        await finish('Go on with that.');
        assert.ok(lastRequest().body.model.includes(other), `${lastRequest().body.model} for ${other}`);
      });

      it('sends the selection once and shows exactly what went, or only names the file if it is removed', async () => {
        await selectLines('retry.ts', 2);
        await button(inBox(), 'retry.ts:1-2').waitFor();
        const card = await finish('Why does this function grow so slowly?');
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

        await selectLines('retry.ts', 1);
        await button(inBox(), 'Remove retry.ts:1').click();
        const without = await finish('What calls this function?');
        assert.ok(!lastRequest().raw.includes('src/retry.ts:1\\n'));
        assert.match(
          lastRequest().userText,
          /What calls this function\?\n\nOpen in my editor: src\/retry\.ts, at line 2/,
        );
        await button(without, 'retry.ts').waitFor();
      });

      it("completes and runs the project's command, and gives no model one that does not exist", async () => {
        const { chat, model } = journey;
        await chat.box.pressSequentially('/gre');
        await chat.frame.getByRole('option', { name: /^\/greet Greets someone/ }).waitFor();
        await chat.box.press('Enter');
        await chat.boxHolds('/greet ');
        await finish('/greet Ada');
        assert.match(lastRequest().userText, /Say a warm hello/);
        assert.match(lastRequest().userText, /Ada/);

        const before = model.requests.length;
        await (await chat.send('/nonesuch now')).getByText(/(no|unknown) (command|skill)/i).waitFor();
        await chat.newSession();
        await (await chat.send('/nonesuch now')).getByText(/(no|unknown) (command|skill)/i).waitFor();
        assert.equal(model.requests.length, before);
      });

      it('steers the running turn, or queues behind it, as the button says', async () => {
        const { chat, model } = journey;
        const { card, release } = await journey.sendHeld('Rename delay in src/retry.ts to backoff.');
        await chat.box.fill('Call it pause instead.');
        if (agent === 'codex') await giveFile(journey.chat.box, 'paste', 'steered.png', png(6));
        await reaches(await chat.newCardAfter(() => button(inBox(), 'Steer').click()), 'steering');
        await chat.boxHolds('');
        await chat.box.fill('Then document it.');
        const queued = await chat.newCardAfter(() => button(inBox(), 'Queue').click());
        await reaches(queued, 'queued');
        await chat.frame.getByText('Call it pause instead.').waitFor();
        release();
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
    await editor.terminalShows(/[$#] *$/m);
    await editor.typeInTerminal('echo $((6 * 7)) failing\n');
    await editor.terminalShows(/42 failing/);
    await editor.page.evaluate(() => navigator.clipboard.writeText('mine'));
    await editor.palette('Terminal: Select All');
    await editor.palette('PromptPilot: Add Terminal Selection to Prompt');
    await button(inBox(), /^bash: \d+ lines$/).waitFor();
    assert.equal(await editor.clipboard(), 'mine');

    sandbox.write({ 'broken.json': '{ "a": }\n' });
    await editor.openFile('broken.json');
    await editor.page.locator('.squiggly-error').waitFor();
    await editor.palette('PromptPilot: Add Problems to Prompt');
    await editor.page.locator('.quick-input-list').getByText('Value expected').waitFor();
    await editor.page.keyboard.press('Enter');
    await button(inBox(), /^broken\.json:1 Error/).waitFor();

    await finish('Explain both failures.');
    assert.match(
      lastRequest().userText,
      /From my terminal \(bash\)\n```\n.*42 failing.*broken\.json:1\nError.*Value expected/s,
    );
  });
});
