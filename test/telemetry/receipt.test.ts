import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { logFolder } from '../../src/telemetry/log/files';
import { Receipt, receiptFor } from '../../src/telemetry/report/receipt';
import { receiptLines } from '../../src/telemetry/report/receipt-lines';
import { minutesAgo, output, settings, smallCall, turn, usage, useStateFolder, writeLog } from './events';

describe('the receipt', () => {
  const state = useStateFolder();
  const NET = 'Net effect (estimate)';

  async function linesFor(changes, warn = assert.fail) {
    const receipt = Receipt.parse(await receiptFor(turn(changes), { stateFolder: state.folder, settings }, warn));
    return Object.fromEntries(receiptLines(receipt).map(({ label, value }) => [label, value]));
  }

  it('measures against what the agent would have seen, less our growth and our model', async () => {
    const [confirmed, ignored] = [output(), output()];
    writeLog(state.folder, [confirmed, ignored]);
    const lines = await linesFor({
      tokens: { typed: 10, forwarded: 70, context: 40 },
      smallModelCalls: [smallCall()],
      corrections: ['Put back a path.'],
      replacedOutputs: [confirmed.id, confirmed.id],
    });
    assert.deepEqual(lines, {
      Prompt: '~10 tokens typed, ~70 forwarded (+60) · ~40 of memory',
      'Small model': '500 tokens in, 100 out · $0.0010 · small · 800 ms',
      Agent: '10,000 tokens in (8,000 cached), 200 out · $0.04 · large',
      'Files changed': 'src/retry.ts',
      'Output removed': '~7,000 tokens saved · 1 output shortened',
      'Facts kept': '1 of 1 · 1 correction by the guard',
      [NET]: '~$0.07 saved · before re-sends',
    });
  });

  it('finds an output from the day before', async () => {
    const yesterday = output({ at: minutesAgo(24 * 60) });
    writeLog(state.folder, [yesterday, output()]);
    assert.match((await linesFor({ replacedOutputs: [yesterday.id] }))['Output removed'], /~7,000 tokens saved/);
  });

  it('shows a loss when our text is longer than the agent’s own preview', async () => {
    const longer = output({ baselineBytes: 2000, sentBytes: 5000 });
    writeLog(state.folder, [longer]);
    const lines = await linesFor({ replacedOutputs: [longer.id] });
    assert.equal(lines[NET], '~$0.01 extra · before re-sends');
  });

  it('claims nothing for a shorter prompt', async () => {
    const lines = await linesFor({ tokens: { typed: 900, forwarded: 100, context: 0 } });
    assert.equal(lines.Prompt, '~900 tokens typed, ~100 forwarded (-800)');
    assert.equal(lines[NET], 'none');
  });

  it('claims nothing for an agent that was not started', async () => {
    const lines = await linesFor({ status: 'answered', agent: null, agentUsage: null, smallModelCalls: [smallCall()] });
    assert.equal(lines.Prompt, '~10 tokens typed, nothing forwarded');
    assert.equal(lines.Agent, 'not started');
    assert.equal(lines[NET], '~$0.0010 extra');
  });

  it('says unknown, never 0, and keeps what is known', async () => {
    const lines = await linesFor({
      agentUsage: null,
      filesChanged: null,
      smallModelCalls: [smallCall(), smallCall({ usage: null })],
    });
    assert.equal(lines.Agent, 'tokens unknown · cost unknown');
    assert.equal(
      lines['Small model'],
      '500 tokens in, 100 out · $0.0010 · leaves out a request of unknown size · small · 1.6 s',
    );
    assert.equal(lines['Files changed'], 'unknown');
    assert.equal(lines[NET], '~$0.0010 extra · before re-sends · leaves out the small model');
  });

  it('names a model once, and keeps test failures apart from memory, after a turn was sent back', async () => {
    const lines = await linesFor({
      tokens: { typed: 3, forwarded: 3, context: 70, sentBack: 200 },
      agentUsage: [usage('mystery', 5, 0, 1), usage('mystery', 7, 0, 2)],
    });
    assert.match(lines.Prompt, /~70 of memory · ~200 of test failures$/);
    assert.equal(lines.Agent, '12 tokens in, 3 out · no price for mystery');
    assert.equal(lines[NET], '~270 tokens added · before re-sends');
  });

  it('works with a log that cannot be read, and says why a size is missing', async () => {
    mkdirSync(state.folder, { recursive: true });
    writeFileSync(logFolder(state.folder), '');
    const warnings = [];
    const lines = await linesFor({ replacedOutputs: [output().id] }, (message) => warnings.push(message));
    assert.match(lines.Agent, /^10,000 tokens in/);
    assert.match(warnings.join(), /log cannot be read: ENOTDIR/);
  });

  it('works without a log, where only the size of a shortened output is unknown', async () => {
    const lines = await linesFor({ replacedOutputs: [output().id] });
    assert.match(lines.Agent, /^10,000 tokens in/);
    assert.equal(lines['Output removed'], 'tokens unknown · 1 output shortened');
    assert.equal(lines[NET], 'unknown');
  });

  it('keeps the known cost when a subagent’s model has no price', async () => {
    const lines = await linesFor({ agentUsage: [usage('large', 100, 0, 1), usage('mystery', 50, 0, 2)] });
    assert.equal(lines.Agent, '150 tokens in, 3 out · $0.0010 · no price for mystery · large');
  });

  it('marks dollars on a subscription, and charges nothing for a local model', async () => {
    const local = smallCall({ billing: 'local', usage: usage('llama', 5, 0, 5) });
    const lines = await linesFor({
      agentBilling: 'subscription',
      smallModelCalls: [local],
      tokens: { typed: 1, forwarded: 1, context: 90 },
    });
    assert.match(lines.Agent, /\$0\.04 \(list-price equivalent\)/);
    assert.match(lines['Small model'], /\$0\.00 · llama/);
    assert.equal(lines[NET], '~$0.0009 extra (list-price equivalent) · before re-sends');
  });

  it('counts a saving although the small model failed', async () => {
    const shortened = output({ baselineBytes: 10_000, sentBytes: 1000 });
    writeLog(state.folder, [shortened]);
    const lines = await linesFor({ replacedOutputs: [shortened.id], smallModelCalls: [smallCall({ usage: null })] });
    assert.equal(lines[NET], '~$0.03 saved · before re-sends · leaves out the small model');
  });

  it('counts an output in the tokens of the agent that read it', async () => {
    const shortened = output({ agent: 'codex', baselineBytes: 5100, sentBytes: 1001 });
    writeLog(state.folder, [shortened]);
    assert.match((await linesFor({ replacedOutputs: [shortened.id] }))['Output removed'], /^~1,000 tokens/);
  });

  it('takes the user’s price, then the agent’s own figure, then the list', async () => {
    const costOf = async (model, reportedCostUsd) =>
      (await linesFor({ agentUsage: [usage(model, 100_000, 0, 0)], reportedCostUsd })).Agent.split(' · ')[1];
    assert.equal(await costOf('large', 7), '$1.00');
    assert.equal(await costOf('claude-haiku-4-5', 7), '$7.00');
    assert.equal(await costOf('mystery', 7), '$7.00');
    assert.equal(await costOf('claude-haiku-4-5', null), '$0.10');
    assert.equal(await costOf('mystery', 0), 'no price for mystery');
    assert.equal((await linesFor({ agentUsage: null, reportedCostUsd: 7 })).Agent, 'tokens unknown · $7.00');
  });

  it('marks the one line that lacks a price', async () => {
    const unpriced = turn({ agentUsage: [usage('mystery', 5, 0, 1)], smallModelCalls: [smallCall()] });
    const lines = receiptLines(await receiptFor(unpriced, { stateFolder: state.folder, settings }, assert.fail));
    const marked = lines.filter((line) => line.unpricedModels || /no price/.test(line.value));
    assert.deepEqual(
      marked.map((line) => [line.label, line.unpricedModels]),
      [['Agent', ['mystery']]],
    );
  });

  it('tells of refusals, a compaction, a rollover and the plan’s limits', async () => {
    const lines = await linesFor({
      refusals: [{ constraint: 'never push', target: 'git push' }],
      broken: [{ constraint: 'leave a.ts', file: 'a.ts' }],
      compactions: 1,
      rollover: { tokensBefore: 120_000, tokensCarried: 3000 },
      tokens: { typed: 1, forwarded: 1, context: 3000 },
      quota: { fiveHour: { usedPercent: 41.6, resetsAt: null }, week: null },
    });
    assert.equal(lines.Constraints, '1 action refused · 1 file changed against one');
    assert.match(lines.Compaction, /compacted once/);
    assert.equal(lines.Rollover, 'fresh thread in place of 120,000 tokens · ~3,000 carried');
    assert.equal(lines['Plan limits'], '42% of five hours used');
    assert.equal(lines[NET], 'none');
  });

  it('does not round a small cost to nothing', async () => {
    const lines = await linesFor({ smallModelCalls: [smallCall({ usage: usage('small', 10, 0, 1) })] });
    assert.match(lines['Small model'], /<\$0\.0001/);
  });
});
