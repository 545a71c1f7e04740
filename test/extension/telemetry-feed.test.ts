import assert from 'node:assert/strict';
import { createFeed } from '../../src/extension/telemetry/feed';
import { clearTelemetry } from '../../src/telemetry/log/clear';
import { leftAlone, minutesAgo, output, restart, settings, turn, useStateFolder, writeLog } from '../telemetry/events';

describe('what the telemetry panel is sent', () => {
  const state = useStateFolder();
  let current;
  let messages;
  let feed;
  const shown = () => Object.assign({}, ...messages);
  const texts = () => shown().turns.rows.map((row) => row.text);

  beforeEach(() => {
    current = settings;
    messages = [];
    feed = createFeed(
      state.folder,
      () => current,
      (message) => messages.push(message),
    );
  });

  it('follows the log and the settings, and is silent while neither changes', async () => {
    await feed.refresh();
    assert.equal(shown().overview.isEmpty, true);
    writeLog(state.folder, [turn()]);
    await feed.refresh();
    assert.equal(shown().turns.rows[0].cells.cost, '$0.04');

    messages = [];
    await feed.refresh();
    assert.deepEqual(messages, []);
    current = { ...settings, prices: {} };
    await feed.refresh();
    assert.equal(shown().turns.rows[0].cells.cost, '–');
    assert.deepEqual(shown().overview.unpricedModels, ['large']);

    await clearTelemetry(state.folder);
    await feed.refresh();
    assert.equal(shown().overview.isEmpty, true);
  });

  it('shows the newest turns of a long log first, and never more than a page', async () => {
    writeLog(
      state.folder,
      Array.from({ length: 3000 }, (_, index) => turn({ prompt: `turn ${index}` })),
    );
    await feed.refresh();
    assert.equal(messages[0].overview.isPartial, true);
    assert.equal(messages[1].turns.rows[0].text, 'turn 2999');
    assert.equal(shown().overview.isPartial, false);
    assert.equal(shown().turns.total, 3000);
    assert.ok(messages.every((message) => JSON.stringify(message).length < 20_000));

    await feed.findTurns({ text: '', route: null, page: 999 });
    assert.equal(texts().at(-1), 'turn 0');
  });

  it('filters by words and by route, and keeps the filter as turns arrive', async () => {
    writeLog(state.folder, [
      turn({ prompt: 'Añade caché', route: 'act' }),
      turn({ prompt: 'other', filesChanged: ['CACHÉ.md'] }),
      restart(),
    ]);
    await feed.refresh();
    await feed.findTurns({ text: ' Caché ', route: null, page: 0 });
    assert.deepEqual(texts(), ['other', 'Añade caché']);
    await feed.findTurns({ text: 'caché', route: 'act', page: 0 });
    writeLog(state.folder, [turn({ prompt: 'más caché', route: 'act' }), turn({ route: 'act' })]);
    await feed.refresh();
    assert.deepEqual(texts(), ['más caché', 'Añade caché']);
  });

  it('charts cached input apart, unknown as unknown, and marks restarts, rollovers and compactions', async () => {
    const asked = turn({ status: 'asked', agent: null });
    writeLog(state.folder, [
      turn(),
      restart({ action: 'checkpoint' }),
      turn({ agentUsage: null, compactions: 1, rollover: { tokensBefore: 90_000, tokensCarried: 900 } }),
      restart(),
      asked,
      turn(),
    ]);
    await feed.refresh();
    const known = { cached: 8000, fullPrice: 2000, output: 200 };
    assert.deepEqual(
      shown().overview.bars.map(({ tokens, marks }) => [tokens, marks]),
      [
        [known, []],
        [null, ['rollover', 'compaction']],
        [known, ['restart']],
      ],
    );
  });

  it('opens a turn that has only just been logged, with its own outputs and no others', async () => {
    await feed.refresh();
    const confirmed = output();
    const others = [leftAlone({ at: minutesAgo(5) }), output({ threadId: 'started by hand' })];
    const events = [...others, leftAlone(), confirmed, turn({ replacedOutputs: [confirmed.id] })];
    writeLog(state.folder, events);
    assert.equal(await feed.open(events.at(-1).id), true);
    assert.deepEqual(
      shown().detail.outputs.map(({ effect, reason, size }) => [effect, reason, size]),
      [
        ['left alone', 'it is short', '~100'],
        ['confirmed', 'shortened by rules', '~7,500 → ~500'],
      ],
    );
    assert.equal(await feed.open('missing'), false);
  });

  it('shows a rewrite that the guard refused', async () => {
    const refused = turn({ route: 'passthrough', spec: { route: 'act', downstream_prompt: 'Delete it all.' } });
    writeLog(state.folder, [refused]);
    await feed.open(refused.id);
    assert.deepEqual(shown().detail.spec.at(-1), { label: 'proposed text', value: 'Delete it all.' });
  });
});
