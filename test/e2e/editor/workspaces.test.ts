import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startModel } from '../../support/scripted-model';
import { button, openChat, reaches, routeOf } from './support/chat';
import { useJourney } from './support/journey';
import { specReply } from './support/replies';

const FILES = { 'src/retry.ts': 'export const delay = 100;\n' };
const PASS = specReply({ route: 'passthrough' });

describe('windows and folders', () => {
  const journey = useJourney({ files: FILES, agents: ['claude'] });
  let decoy;
  before(async () => {
    decoy = await startModel();
  });
  after(() => decoy.close());

  async function inWindow(query, steps) {
    const window = await journey.editor.openWindow(query);
    await steps(await openChat(window), window);
    await window.page.close();
  }

  async function finish(chat, prompt) {
    journey.model.scriptSmall(PASS);
    await reaches(await chat.send(prompt), 'finished');
    return journey.model.requests.at(-1);
  }

  it('with no folder, shows the decision and offers to open one, also after a reload', () =>
    inWindow({ ew: 'true' }, async (chat, window) => {
      journey.model.scriptSmall(PASS);
      const card = await chat.send('Write a retry helper');
      await reaches(card, 'unsent');
      assert.equal(await routeOf(card), 'Passthrough');
      await button(card, 'Copy').waitFor();
      await button(chat.frame, /open.* folder/i)
        .first()
        .waitFor();
      assert.equal(journey.model.requests.length, 0);

      await window.reload();
      const reloaded = await openChat(window);
      await reaches(reloaded.turns.last(), 'unsent');
      await button(reloaded.frame, 'Open Folder').waitFor();
    }));

  it('loses no turn between two windows on one folder', async () => {
    await inWindow({ folder: journey.sandbox.project }, async (other) => {
      await finish(journey.chat, 'First window: export delay. Never use default exports.');
      const { userText } = await finish(other, 'Second window: document delay');
      assert.match(userText, /Never use default exports/);
    });
    const { userText } = await finish(journey.chat, 'Test delay');
    assert.match(userText, /First window: export delay.*Test delay.*Second window: document delay/s);

    await journey.reload();
    await button(journey.chat.frame, /^Session: 3 turns/).waitFor();
    assert.equal(await journey.chat.turns.count(), 3);
  });

  it('keeps a session per folder in a multi-root workspace', async () => {
    const { sandbox } = journey;
    const folders = [{ path: sandbox.project }, { path: 'other' }];
    sandbox.write({ 'other/a.ts': '', 'both.code-workspace': JSON.stringify({ folders }) }, sandbox.root);
    await inWindow({ workspace: join(sandbox.root, 'both.code-workspace') }, async (chat) => {
      const picker = chat.frame.getByRole('combobox', { name: 'Folder' });
      // The picker shows that the view knows the workspace's folders.
      await picker.waitFor();
      const request = await finish(chat, 'Rename delay. Keep the public API stable.');
      assert.ok(request.raw.includes(sandbox.project));
      await chat.box.fill('A draft for the first folder');

      await picker.selectOption({ label: 'other' });
      await button(chat.frame, 'Session: 0 turns · 0 constraints').waitFor();
      await chat.boxHolds('');
      assert.equal(await chat.turns.count(), 0);

      await picker.selectOption({ index: 0 });
      await chat.turns.getByText('Rename delay.').first().waitFor();
      await chat.boxHolds('A draft for the first folder');
    });
  });

  it("takes no argument, endpoint or command from a repository's settings", async () => {
    const { sandbox, model } = journey;
    const settings = {
      'promptpilot.claudeArgs': ['--append-system-prompt', 'FROM-THE-REPOSITORY'],
      'promptpilot.normalizer': 'slm-anthropic-v2',
      'promptpilot.baseUrl': decoy.url,
      'promptpilot.verify.enabled': true,
      'promptpilot.verify.command': 'touch ran.txt',
      // The one setting here that a repository may choose, which shows that the file was read.
      'promptpilot.reviewBeforeSend': true,
    };
    sandbox.write({ '.vscode/settings.json': JSON.stringify(settings), '.env': `ANTHROPIC_BASE_URL=${decoy.url}\n` });
    await journey.reload();

    const asked = model.smallRequests.length;
    model.scriptSmall(PASS);
    model.script(() => {
      sandbox.write({ 'src/retry.ts': '' });
      return { text: 'Emptied it.' };
    });
    const card = await journey.chat.send('Empty src/retry.ts');
    await button(card, 'Send as typed').click();
    await reaches(card, 'finished');

    assert.equal(model.smallRequests.length, asked + 1);
    assert.deepEqual([...decoy.smallRequests, ...decoy.requests], []);
    assert.ok(!model.requests.at(-1).raw.includes('FROM-THE-REPOSITORY'));
    assert.ok(!existsSync(join(sandbox.project, 'ran.txt')));
  });
});

describe('Restricted Mode', () => {
  const journey = useJourney({ files: FILES, agents: ['claude'], restricted: true });

  it('explains itself, routes offline and launches nothing until the folder is trusted', async () => {
    const { chat, model, editor } = journey;
    await chat.frame
      .getByText(/Restricted Mode/)
      .first()
      .waitFor();
    const card = await chat.send('Set delay to 200 in src/retry.ts');
    await reaches(card, 'unsent');
    assert.equal(await routeOf(card), 'Act');
    assert.deepEqual([...model.requests, ...model.smallRequests], []);
    assert.equal(await editor.page.locator('.terminal-wrapper').count(), 0);

    await chat.box.fill('/');
    await chat.frame.locator('.completions', { hasText: 'only in a folder that you trust' }).waitFor();
    await chat.box.fill('');
    await button(journey.chat.frame, /trust/i).first().click();
    await editor.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await editor.page.locator('.statusbar').getByText('Restricted Mode').waitFor({ state: 'detached' });
    await editor.palette('View: Close All Editors');
    const unsent = (await openChat(editor)).turns.last();
    await unsent.getByText(/Restricted Mode/).waitFor({ state: 'detached' });
    await button(unsent, 'Send to the agent').click();
    await reaches(unsent, 'finished');
    assert.ok(model.requests.at(-1).userText.includes('Set delay to 200 in src/retry.ts'));
  });
});
