import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { loadPrices } from '../../src/models/prices';
import { readLedger } from '../../src/telemetry/log/ledger';
import { csvExport, jsonExport } from '../../src/telemetry/report/export';
import { summarize } from '../../src/telemetry/report/summary';
import { totalLines } from '../../src/telemetry/report/totals';
import { leftAlone, output, restart, settings, turn, usage, useStateFolder, writeLog } from './events';

describe('the summary of a log', () => {
  const state = useStateFolder();

  async function summaryOf(events) {
    writeLog(state.folder, events);
    return summarize(await readLedger(state.folder, 30), await loadPrices(settings.prices));
  }
  const worded = ({ totals }) =>
    Object.fromEntries(totalLines(totals).map(({ label, value, detail }) => [label, `${value} | ${detail}`]));

  it('keeps unconfirmed outputs out of every saving', async () => {
    const confirmed = output();
    const summary = await summaryOf([
      confirmed,
      leftAlone(),
      turn({ replacedOutputs: [confirmed.id] }),
      output({ sentBytes: 7500 }),
    ]);
    const lines = worded(summary);
    assert.equal(lines['Output removed'], '~7,000 tokens saved | 1 output shortened · 1 left alone');
    assert.equal(summary.account.net.tokens, 7000);
    assert.match(lines.Unconfirmed, /^~5,000 tokens saved \| 1 output/);
    assert.deepEqual(summary.families, [
      { family: 'passing-tests', outputs: 1, savedTokens: 7000, unconfirmedOutputs: 1, unconfirmedTokens: 5000 },
    ]);
  });

  it('says what a partial total leaves out', async () => {
    const summary = await summaryOf([
      turn(),
      turn({ agentUsage: null }),
      turn({ agentUsage: [usage('mystery', 5, 0, 5)] }),
    ]);
    assert.equal(
      worded(summary).Agent,
      '10,005 tokens in | 8,000 of them cached · 205 out · $0.04 · tokens unknown for 1 of 3 · cost unknown for 2 of 3',
    );
  });

  it('has no total when nothing is known', async () => {
    const summary = await summaryOf([turn({ agentUsage: null }), turn({ agentUsage: null })]);
    assert.equal(summary.totals.agent.inputTokens.sum, null);
    assert.equal(worded(summary).Agent, 'unknown | cost unknown');
  });

  it('counts each request once in the route mix, a clarified one under clarify', async () => {
    const { routes } = await summaryOf([
      turn({ route: 'act' }),
      turn({ route: 'act', clarification: { question: 'Which?', answer: 'That.' } }),
      turn({ route: 'clarify', status: 'asked' }),
      turn({ source: 'terminal' }),
    ]);
    assert.deepEqual(routes, { act: 1, passthrough: 0, clarify: 2, answer: 0, direct: 1 });
  });

  it('exports one JSON document, oldest first, across slices', async () => {
    const turns = Array.from({ length: 1100 }, () => turn());
    const exported = JSON.parse(await text(jsonExport(await summaryOf([...turns, restart()]))));
    assert.deepEqual(
      exported.turns.map(({ id }) => id),
      turns.map(({ id }) => id),
    );
    assert.deepEqual(Object.keys(exported), [
      'version',
      'costs',
      'account',
      'context',
      'constraints',
      'limits',
      'totals',
      'routes',
      'families',
      'warnings',
      'turns',
      'sessions',
      'outputs',
    ]);
    assert.equal(exported.totals.agent.inputTokens.sum, 11_000_000);
  });

  it('exports CSV in which text stays text, a loss stays a number and unknown stays empty', async () => {
    const prompts = ['=HYPERLINK("x")', '+1', '- item', '@src/a.ts', '\t=1', ' =1', '\n=1', '＝1'];
    const grown = { tokens: { typed: 1, forwarded: 8, context: 0 }, agentUsage: null, filesChanged: ['=cmd.txt'] };
    const csv = await text(csvExport(await summaryOf(prompts.map((prompt) => turn({ prompt, ...grown })))));
    const rows = csv.split('\r\n').slice(1, -1);
    assert.equal(rows.length, prompts.length);
    for (const [index, prompt] of prompts.entries()) {
      assert.ok(rows[index].includes(`,"'${prompt.replaceAll('"', '""')}",`), rows[index]);
      assert.match(rows[index], /,,,,,false,1,"'=cmd\.txt",0,0,1,0,-7,,"session",10000,-\d+,$/);
    }
  });
});
