import assert from 'node:assert/strict';
import { runHeadless } from '../../../src/agents/headless';
import { loadPrices } from '../../../src/models/prices';
import { RECENT_PRICES } from '../../../src/models/recent-prices';
import { agentSpending } from '../../../src/telemetry/report/spending';
import { cleanUp, setUp } from './set-up';

const CACHED = {
  cache_read_input_tokens: 70_000,
  cache_creation_input_tokens: 16_000,
  cache_creation: { ephemeral_5m_input_tokens: 3000, ephemeral_1h_input_tokens: 13_000 },
};
const FAST = { ...CACHED, speed: 'fast' };
const CASES = [
  ...[...RECENT_PRICES.keys()].map((name) => ['both cache lives', name, CACHED]),
  ...['claude-opus-5-6', 'claude-opus-5', 'claude-opus-4-8', 'claude-opus-4-6'].map((name) => [
    'fast mode',
    name,
    FAST,
  ]),
  ['a region', 'claude-opus-5-6', { ...FAST, inference_geo: 'us', server_tool_use: { web_search_requests: 1 } }],
  ['server tools', 'claude-sonnet-5-6', { server_tool_use: { web_search_requests: 3, web_fetch_requests: 2 } }],
  ['a tier', 'claude-opus-5-6', { service_tier: 'priority' }],
  ['a long context', 'claude-opus-5-6', { input_tokens: 300_000 }],
];

const reply = (more) => ({
  text: 'Done.',
  usage: { input: 0, cached: 0, written: 0, output: 900 },
  override: { usage: { input_tokens: 1100, output_tokens: 900, ...more } },
});

async function ourCost({ usage }) {
  return agentSpending({ agentUsage: usage, agentBilling: 'api' }, await loadPrices({})).costUsd.toFixed(6);
}

describe('our price of a turn', () => {
  afterEach(cleanUp);

  for (const [what, name, usage] of CASES) {
    it(`is what Claude Code reports for ${what} on ${name}`, async () => {
      const { box, model, request } = await setUp('claude');
      model.script(reply(usage));
      const outcome = await runHeadless(request('Hello', { model: name }), box);
      assert.equal(await ourCost(outcome), outcome.reportedCostUsd.toFixed(6));
    });
  }

  it('is what Claude Code reports for each turn of a resumed thread, and for a compaction', async () => {
    const { box, model, request } = await setUp('claude');
    model.script(reply(CACHED), reply(FAST));
    const first = await runHeadless(request('Hello'), box);
    for (const task of ['Again', '/compact', 'Go on']) {
      const outcome = await runHeadless(request(task, { resume: first.threadId, slashCommand: task[0] === '/' }), box);
      assert.equal(await ourCost(outcome), outcome.reportedCostUsd?.toFixed(6), task);
    }
  });

  for (const [what, args, inputs, expected] of [
    ['one long request', [], [300_000], 1.5],
    ['requests that are long only in sum', [], [150_000, 150_000], 0.75],
    ['the priority tier', ['-c', 'service_tier="priority"'], [100_000], 0.5],
  ]) {
    it(`is OpenAI's list price for ${what} in Codex`, async () => {
      const { box, model, request } = await setUp('codex');
      for (const [index, input] of inputs.entries()) {
        const says = index === inputs.length - 1 ? { text: 'Done.' } : { shell: 'true' };
        model.script({ ...says, usage: { input, cached: 0, written: 0, output: 0 } });
      }
      const outcome = await runHeadless(request('Hello', { model: 'gpt-5.4', args }), box);
      assert.equal(await ourCost(outcome), expected.toFixed(6));
    });
  }
});
