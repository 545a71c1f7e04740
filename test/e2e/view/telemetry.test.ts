import assert from 'node:assert/strict';
import { createFeed } from '../../../src/extension/telemetry/feed';
import { PanelMessage } from '../../../src/extension/telemetry/protocol';
import { createUsageFeed } from '../../../src/extension/telemetry/usage-feed';
import { settings, useStateFolder } from '../../telemetry/events';
import { HOSTILE, writeSampleLog, writeUnpricedTurns } from '../../telemetry/sample-log';
import { seriousAxeFindings } from './support/axe';
import { openView, THEMES } from './support/view';

describe('the telemetry panel', () => {
  const state = useStateFolder();

  /** The product's own feed answers the panel, from a log on disk. */
  async function openPanel(...writers) {
    for (const write of writers) write(state.folder);
    let feed;
    const view = await openView('telemetry', (received, post) => {
      const message = PanelMessage.parse(received);
      feed ??= createFeed(state.folder, () => settings, post);
      if (message.type === 'ready') return feed.refresh(true).then(() => {});
      const noTranscripts = { env: { HOME: state.folder }, settings: () => settings };
      if (message.type === 'findUsage') return createUsageFeed(noTranscripts, post).find(message.query);
      if (message.type === 'findTurns') return feed.findTurns(message.query);
      if (message.type === 'open') return feed.open(message.id);
    });
    const card = (name) => view.page.getByRole('region', { name });
    const row = (name) => view.page.getByRole('row').getByRole('button', { name });
    return { ...view, card, row };
  }

  it('says what will appear', async () => {
    const { page } = await openPanel();
    await page.getByText('Nothing recorded yet').waitFor();
    assert.deepEqual(await seriousAxeFindings(page), []);
  });

  it('shows the costs, savings, refusals and limits, with a prompt as text, in every theme', async () => {
    const { page, card, row, setTheme } = await openPanel(writeSampleLog);
    await row(HOSTILE).waitFor();
    assert.match(await card('This session').innerText(), /\$0\.0390.*leaves out 1 unknown cost.*Claude Code · large/s);
    assert.match(await card('Saved and added').innerText(), /~\$0\.0690 saved.*\+\$0\.0700.*-\$0\.0010/s);
    assert.match(await card('What constraints stopped').innerText(), /Never edit \.env.*1 action refused/s);
    assert.match(await card('Plan limits').innerText(), /five-hour limit: 42% used/);
    assert.equal(await page.locator('img').count(), 0);
    for (const theme of Object.keys(THEMES)) {
      await setTheme(theme);
      assert.deepEqual(await seriousAxeFindings(page), [], theme);
    }
  });

  it('opens a turn from the keyboard, and comes back to its row', async () => {
    const { page, row } = await openPanel(writeSampleLog);
    await page.getByLabel('Filter turns').fill('plz');
    await page.getByText('1–1 of 1').waitFor();
    await row('plz fix').press('Enter');
    await page.getByText('10,000 tokens in (8,000 cached), 200 out · $0.04 · large').waitFor();
    assert.deepEqual(await seriousAxeFindings(page), []);
    await page.getByRole('button', { name: 'All turns' }).press('Escape');
    await page.locator('.row-opener:focus', { hasText: 'plz fix' }).waitFor();
  });

  it('shows what a restart kept and left behind', async () => {
    const { page, row } = await openPanel(writeSampleLog);
    await row('Restart').click();
    assert.match(
      await page.locator('.timeline').innerText(),
      /Kept\s+Keep the public API\s+Left behind\s+The agent’s thread/,
    );
  });

  it('follows the session that the sidebar shows, with no new event', async () => {
    writeSampleLog(state.folder);
    let shown;
    const feed = createFeed(
      state.folder,
      () => settings,
      () => {},
      () => shown,
    );
    assert.ok((await feed.refresh()).costs.session.turns > 0);
    shown = 'a new one';
    assert.equal((await feed.refresh()).costs.session.turns, 0);
  });

  it('says once that a model has no price', async () => {
    const { page } = await openPanel(writeSampleLog, writeUnpricedTurns);
    await page.getByText('leaves out 3 unknown costs').first().waitFor();
    assert.equal(await page.getByText(/no price/i).count(), 1);
  });
});
