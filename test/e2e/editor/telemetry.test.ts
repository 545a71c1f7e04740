import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { noticeFor } from '../../../src/compress/notice';
import { savedOutputPaths, saveOutput } from '../../../src/telemetry/log/saved-output';
import { stateFolder } from '../../../src/workspace/state-folder';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { waitFor } from '../../support/wait';
import {
  leftAlone,
  minutesAgo,
  output,
  restart,
  settings,
  smallCall,
  turn,
  usage,
  writeLog,
} from '../../telemetry/events';
import { seriousAxeFindings } from '../view/support/axe';
import { startEditor } from './support/editor';

const HOSTILE = '=1+1 <img src=x onerror="document.title=1">';

describe('the telemetry panel', function () {
  this.bail(true);
  let sandbox;
  let state;
  let editor;
  let panel;
  let model;
  const button = (name) => panel.getByRole('button', { name });
  const card = (name) => panel.getByRole('region', { name });
  const row = (name) => panel.getByRole('row').getByRole('button', { name });

  async function expectDiff(title, removed, added) {
    await editor.page.locator('.tab.active', { hasText: title }).waitFor();
    const diff = editor.page.locator('.monaco-diff-editor');
    for (const text of [removed, added]) await diff.getByText(text).filter({ visible: true }).first().waitFor();
    await editor.page.locator('.tab.active .codicon-close').click();
  }

  before(async () => {
    sandbox = createSandbox({ files: { 'src/retry.ts': 'export const delay = 1;\n' } });
    model = await startModel();
    sandbox.useModel(model);
    state = stateFolder(sandbox.project, sandbox.env);
    editor = await startEditor(sandbox, {
      settings: {
        'promptpilot.normalizer': 'heuristic',
        'promptpilot.telemetry.prices': settings.prices,
        'window.dialogStyle': 'custom',
      },
    });
  });

  after(async () => {
    await editor?.close();
    model.close();
    sandbox.remove();
  });

  it('says what will appear, then fills as events arrive', async () => {
    await editor.palette('PromptPilot: Show Telemetry');
    panel = await editor.webview('.telemetry .empty');
    assert.deepEqual(await seriousAxeFindings(panel), []);

    const shortened = output();
    const notice = noticeFor(savedOutputPaths(state, shortened.id).raw);
    saveOutput(state, shortened.id, { raw: 'RAWLINE\n1 passing\n', sent: `1 passing\n${notice}` });
    writeLog(state, [
      turn({ at: minutesAgo(9), prompt: HOSTILE, agentUsage: null, status: 'failed' }),
      restart({ at: minutesAgo(5) }),
      leftAlone(),
      shortened,
      turn({
        prompt: 'plz fix src/retry.ts',
        route: 'act',
        forward: 'Repair src/retry.ts',
        smallModelCalls: [smallCall()],
        replacedOutputs: [shortened.id],
        refusals: [{ constraint: 'Never edit .env', target: '.env' }],
        quota: { fiveHour: { usedPercent: 42, resetsAt: null }, week: null },
      }),
    ]);
    await row(HOSTILE).waitFor();
    assert.match(await card('This session').innerText(), /\$0\.0390.*leaves out 1 unknown cost.*Claude Code · large/s);
    assert.match(await card('Saved and added').innerText(), /~\$0\.0690 saved.*\+\$0\.0700.*-\$0\.0010/s);
    assert.match(await card('What constraints stopped').innerText(), /Never edit \.env.*1 action refused/s);
    assert.match(await card('Plan limits').innerText(), /five-hour limit: 42% used/);
    assert.equal(await panel.locator('img').count(), 0);
    assert.deepEqual(await seriousAxeFindings(panel), []);
  });

  it('opens a turn from the keyboard, and its two diffs', async () => {
    await panel.getByLabel('Filter turns').fill('plz');
    await panel.getByText('1–1 of 1').waitFor();
    await row('plz fix').press('Enter');
    await panel.getByText('10,000 tokens in (8,000 cached), 200 out · $0.0380 · large').waitFor();
    assert.deepEqual(await seriousAxeFindings(panel), []);

    await button('Compare raw and compressed output of npm test').click();
    await expectDiff('Raw ↔ Compressed', 'RAWLINE', 'PromptPilot');
    await button('Compare with the prompt').click();
    await expectDiff('Typed ↔ Forwarded', 'plz', 'Repair');

    await button('All turns').press('Escape');
    await panel.locator('.row-opener:focus', { hasText: 'plz fix' }).waitFor();
  });

  it('shows what a restart kept and left behind', async () => {
    await panel.getByLabel('Filter turns').fill('');
    await row('Restart').click();
    assert.match(
      await panel.locator('.timeline').innerText(),
      /Kept\s+Keep the public API\s+Left behind\s+The agent’s thread/,
    );
    await button('All turns').click();
  });

  it('replays', async () => {
    await panel.getByRole('tab', { name: 'Turns' }).press('End');
    await button('Replay').click();
    await button('Compare recorded and replayed: plz fix').waitFor();
    await panel.getByText('now left alone: it is short').waitFor();
    assert.deepEqual(await seriousAxeFindings(panel), []);
  });

  it('asks before a replay spends on a model, and cancels it', async () => {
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

  it('says once that a model has no price, and takes one', async () => {
    const unpriced = () => turn({ agent: 'codex', agentUsage: [usage('mystery', 1_000_000, 500_000, 0)] });
    writeLog(state, [unpriced(), unpriced()]);
    await panel.getByText('leaves out 3 unknown costs').first().waitFor();
    assert.equal(await panel.getByText(/no price/i).count(), 1);
    await button('Enter the price of mystery').click();
    for (const [index, amount] of ['$2', '0,5', '8'].entries()) {
      await editor.page.getByText(`Price of mystery (${index + 1}/3)`).waitFor();
      await editor.page.locator('.quick-input-box input').fill(amount);
      await editor.page.keyboard.press('Enter');
    }
    await card('This session').getByText('$2.54').waitFor();
    assert.equal(await panel.getByText(/no price/i).count(), 0);
  });

  it('comes back after a reload, and its gear opens our own settings', async () => {
    await editor.reload();
    panel = await editor.webview('.telemetry .turns');
    await button('Telemetry settings').click();
    await editor.page.locator('.settings-editor').getByText('How many days the log keeps.').waitFor();
    await editor.page.keyboard.press('Escape');
    await editor.palette('PromptPilot: Show Telemetry');
  });

  it('exports CSV, and clears after asking', async () => {
    await button('Export CSV').click();
    const path = join(sandbox.home, 'promptpilot-telemetry.csv');
    const input = editor.page.locator('.quick-input-box input');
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
    assert.equal(existsSync(join(state, 'outputs')), false);
  });
});
