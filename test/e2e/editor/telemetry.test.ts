import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stateFolder } from '../../../src/workspace/state-folder';
import { repositoryRoot } from '../../support/sandbox';
import { claudeThread } from '../../support/transcripts';
import { waitFor } from '../../support/wait';
import { settings } from '../../telemetry/events';
import { HOSTILE, writeSampleLog, writeUnpricedTurns } from '../../telemetry/sample-log';
import { seriousAxeFindings } from '../view/support/axe';
import { openChat } from './support/chat';
import { useJourney } from './support/journey';

describe('the telemetry panel in the editor', () => {
  const journey = useJourney({
    files: { 'src/retry.ts': 'export const delay = 1;\n' },
    hasKey: true,
    opensChat: false,
    settings: {
      'promptpilot.normalizer': 'heuristic',
      'promptpilot.telemetry.prices': settings.prices,
      'window.dialogStyle': 'custom',
    },
  });
  let panel;
  const state = () => stateFolder(journey.sandbox.project, journey.sandbox.env);
  const button = (name) => panel.getByRole('button', { name });
  const row = (name) => panel.getByRole('row').getByRole('button', { name });

  /** The events come after the panel has opened, so it has to notice them. */
  async function openAndFill() {
    await journey.editor.palette('PromptPilot: Show Telemetry');
    panel = await journey.editor.webview('.telemetry .empty');
    writeSampleLog(state());
    await row(HOSTILE).waitFor();
  }

  async function enterPrice() {
    const { page } = journey.editor;
    await button('Enter the price of mystery').click();
    for (const [index, amount] of ['$2', '0,5', '8'].entries()) {
      await page.getByText(`Price of mystery (${index + 1}/3)`).waitFor();
      await page.locator('.quick-input-box input').fill(amount);
      await page.keyboard.press('Enter');
    }
  }

  async function expectDiff(title, removed, added) {
    const { page } = journey.editor;
    await page.locator('.tab.active', { hasText: title }).waitFor();
    const diff = page.locator('.monaco-diff-editor');
    for (const text of [removed, added]) await diff.getByText(text).filter({ visible: true }).first().waitFor();
    await page.locator('.tab.active .codicon-close').click();
  }

  it("opens a turn's two diffs, comes back after a reload, and its gear opens our own settings", async () => {
    const { editor } = journey;
    await openAndFill();
    await panel.getByLabel('Filter turns').fill('plz');
    await panel.getByText('1–1 of 1').waitFor();
    await row('plz fix').press('Enter');
    await button('Compare raw and compressed output of npm test').click();
    await expectDiff('Raw ↔ Compressed', 'RAWLINE', 'PromptPilot');
    await button('Compare with the prompt').click();
    await expectDiff('Typed ↔ Forwarded', 'plz', 'Repair');
    await button('All turns').press('Escape');
    await panel.locator('.row-opener:focus', { hasText: 'plz fix' }).waitFor();

    await editor.reload();
    panel = await editor.webview('.telemetry .turns');
    await button('Telemetry settings').click();
    await editor.page.locator('.settings-editor').getByText('How many days the log keeps.').waitFor();
  });

  it("leads from the welcome view to an agent's earlier work, and opens that thread as cards", async () => {
    const { editor, sandbox } = journey;
    const thread = claudeThread(sandbox.home, { cwd: sandbox.project, model: 'mystery' });
    thread.prompt('Describe the animal');
    thread.reply({ edit: join(sandbox.project, 'src/stripes.ts'), input: 30_000 });
    thread.reply({ text: 'It is a zebra.', input: 40_000 });
    thread.save();
    const { frame: chat } = await openChat(editor);
    await chat.getByRole('button', { name: 'See where your agents’ quota went' }).click();
    panel = await editor.webview('.telemetry .usage');
    await panel.getByRole('region', { name: 'Usage' }).getByText('70,000').waitFor();
    await button('Turn on automatic rollover').click();
    await panel.getByText('Automatic rollover is on.').waitFor();

    await editor.palette('PromptPilot: Session History');
    await editor.page.locator('.quick-input-titlebar').getByRole('button', { name: 'All Projects' }).click();
    await editor.page.locator('.quick-input-title', { hasText: 'All Projects' }).waitFor();
    await editor.pickSession('stripes.ts');
    await chat.getByText('It is a zebra.').waitFor();
    await chat.getByText('its turns cannot be undone').waitFor();
    assert.equal(await chat.getByRole('button', { name: 'Undo turn' }).count(), 0);

    await enterPrice();
    await chat.getByText('$0.14').first().waitFor();
    await panel.getByRole('region', { name: 'Usage' }).getByText('$0.14').waitFor();
    await editor.page.screenshot({ path: join(repositoryRoot, 'out', 'screens', 'opened-thread.png') });
  });

  it('replays, asks before a replay spends on a model, and cancels it', async () => {
    const { editor, model } = journey;
    await openAndFill();
    await panel.getByRole('tab', { name: 'Turns' }).press('End');
    await button('Replay').click();
    await button('Compare recorded and replayed: plz fix').waitFor();
    await panel.getByText('now left alone: it is short').waitFor();
    assert.deepEqual(await seriousAxeFindings(panel), []);

    model.scriptSmall({ stall: true });
    await panel.getByLabel('Normalizer').selectOption('slm-anthropic-v2');
    await panel.getByRole('button', { name: 'Replay', exact: true }).click();
    const dialog = editor.page.locator('.monaco-dialog-box', { hasText: 'Send 2 recorded prompts' });
    await dialog.waitFor();
    assert.equal(model.smallRequests.length, 0);
    await dialog.getByRole('button', { name: 'Replay' }).click();
    await waitFor('the model call', () => model.smallRequests.length === 1);
    await panel.getByRole('progressbar').waitFor();
    await button('Cancel').click();
    await panel.getByText('after 0 of 3').waitFor();
  });

  it("takes a model's price, exports CSV, and clears after asking", async () => {
    const { editor, sandbox } = journey;
    const input = editor.page.locator('.quick-input-box input');
    await openAndFill();
    writeUnpricedTurns(state());
    await enterPrice();
    await panel.getByRole('region', { name: 'Today' }).getByText('$2.54').waitFor();
    assert.equal(await panel.getByText(/no price/i).count(), 0);

    await button('Export CSV').click();
    const path = join(sandbox.home, 'promptpilot-telemetry.csv');
    await waitFor('the suggested file', async () => (await input.inputValue()) === path);
    await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await editor.page.getByText('Exported telemetry to').first().waitFor();
    assert.match(readFileSync(path, 'utf8'), /,"'=1\+1 <img/);
    await editor.page.locator('.notification-toast').getByRole('button', { name: 'Open' }).click();
    await editor.page
      .locator('.tab.active', { hasText: 'promptpilot-telemetry.csv' })
      .locator('.codicon-close')
      .click();

    await button('Clear telemetry').click();
    await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Clear' }).click();
    await panel.getByText('Nothing recorded yet').waitFor();
    assert.equal(existsSync(join(state(), 'outputs')), false);
  });
});
