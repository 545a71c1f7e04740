import assert from 'node:assert/strict';
import { createFeed } from '../../../src/extension/telemetry/feed';
import { PanelMessage } from '../../../src/extension/telemetry/protocol';
import { createUsageFeed } from '../../../src/extension/telemetry/usage-feed';
import { DAY_MS } from '../../../src/text/time';
import { DEFAULT_SHARED_SETTINGS } from '../../../src/workspace/shared-settings';
import { createSandbox } from '../../support/sandbox';
import { claudeThread, codexThread } from '../../support/transcripts';
import { useStateFolder } from '../../telemetry/events';
import { HOSTILE, writeSampleLog } from '../../telemetry/sample-log';
import { assertLooksRight } from './support/looks';
import { openView } from './support/view';

describe('All Projects in the panel', () => {
  const state = useStateFolder();
  let box;
  beforeEach(() => {
    box = createSandbox({ git: false });
  });
  afterEach(() => box.remove());

  async function openPanel() {
    const settings = { ...DEFAULT_SHARED_SETTINGS };
    let usage;
    const view = await openView('telemetry', async (received, post) => {
      const message = PanelMessage.parse(received);
      usage ??= createUsageFeed({ env: box.env, settings: () => settings }, post);
      if (message.type === 'ready') await createFeed(state.folder, () => settings, post).refresh(true);
      if (message.type === 'findUsage') await usage.find(message.query);
      if (message.type === 'switchRolloverOn') {
        settings.rollover = 'auto';
        await usage.refresh();
      }
    });
    return {
      ...view,
      card: (name) => view.page.getByRole('region', { name }),
      button: (name) => view.page.getByRole('button', { name }),
    };
  }

  function work(thread, prompt, turns) {
    for (let step = 0, input = 22_000; step < turns * 6; step++, input += 6000) {
      if (step % 6 === 0) thread.prompt(prompt);
      const command = step % 6 < 5 && `npm test -- cart-${step}`;
      thread.reply({ command, input, cached: step % 30 === 0 ? 0 : input - 6000, output: 400 });
    }
    thread.save();
  }

  it('is a newcomer’s first screen, and leads to one session and to automatic rollover', async () => {
    work(claudeThread(box.home), 'Fix the cart total', 12);
    work(codexThread(box.home, { cwd: '/code/blog', start: Date.now() - 9 * DAY_MS }), HOSTILE, 4);
    const panel = await openPanel();
    const { page, card, button } = panel;
    assert.match(await card('Usage').innerText(), /shop.*Claude Code.*16,920,000.*blog.*Codex.*2,184,000/s);
    assert.match(
      await card('Automatic rollover').innerText(),
      /On your last 30 days .* saved about \$[\d.]+ \(an estimate\)/,
    );
    await page.getByText('Nothing leaves this machine').waitFor();
    await assertLooksRight(panel, 'all-projects', { width: 1100, height: 900 });
    await assertLooksRight(panel, 'all-projects-narrow');

    await card('Dearest sessions').getByRole('button', { name: HOSTILE }).click();
    await page.getByText(/On this session automatic rollover/).waitFor();
    assert.doesNotMatch(await card('Usage').innerText(), /shop/);
    assert.equal(await page.locator('img').count(), 0);
    await button('Turn on automatic rollover').dblclick();
    await page.getByText('Automatic rollover is on.').waitFor();
  });

  it('is a click away from a project that has turns, and shows old work where there is no recent one', async () => {
    writeSampleLog(state.folder);
    work(codexThread(box.home, { model: 'mystery', start: Date.now() - 90 * DAY_MS }), 'Old work', 1);
    const { page, card, button } = await openPanel();
    await card('This session').waitFor();
    await button('All Projects').click();
    await card('Usage').getByText('222,000').waitFor();
    await page.getByText('Estimated shares of the tokens').waitFor();
    await button('Enter the price of mystery').waitFor();
  });
});
