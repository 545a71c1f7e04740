import assert from 'node:assert/strict';
import { execa } from 'execa';
import { loadPrices } from '../../../src/models/prices';
import { RECENT_PRICES } from '../../../src/models/recent-prices';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';

describe('the table of recent prices', () => {
  let sandbox;
  let model;
  before(async () => {
    sandbox = createSandbox({ agents: ['claude'] });
    model = await startModel();
    sandbox.useModel(model);
  });
  after(() => {
    model.close();
    sandbox.remove();
  });

  for (const name of RECENT_PRICES.keys()) {
    it(`charges what Claude Code does for ${name}`, async () => {
      const usage = {
        input_tokens: 1100,
        cache_read_input_tokens: 70_000,
        cache_creation_input_tokens: 16_000,
        cache_creation: { ephemeral_5m_input_tokens: 3000, ephemeral_1h_input_tokens: 13_000 },
        output_tokens: 900,
      };
      model.script({ text: 'Done.', usage: { input: 0, cached: 0, written: 0, output: 900 }, override: { usage } });
      const options = { cwd: sandbox.project, env: sandbox.env, extendEnv: false, input: '' };
      const { stdout } = await execa('claude', ['-p', 'Hello', '--output-format', 'json', '--model', name], options);
      const ours = (await loadPrices({}, [name])).costOfSum({
        model: name,
        inputTokens: 87_100,
        cachedInputTokens: 70_000,
        cacheWriteTokens: 16_000,
        cacheWrite1hTokens: 13_000,
        outputTokens: 900,
      });
      assert.equal(ours.toFixed(6), JSON.parse(stdout).modelUsage[name].costUSD.toFixed(6));
    });
  }
});
