import assert from 'node:assert/strict';
import { calcPrice } from '@pydantic/genai-prices';
import { loadPrices } from '../../src/models/prices';
import { usage } from '../telemetry/events';

const assertDollars = (actual, expected) => assert.equal(actual.toFixed(9), expected.toFixed(9));

describe('prices', () => {
  for (const model of ['claude-haiku-4-5-20251001', 'claude-haiku-5-5', 'gpt-6-luna', 'gpt-5.4']) {
    it(`agrees with the price package on one request to ${model}`, async () => {
      const prices = await loadPrices({});
      for (const input of [5000, 100_000, 100_001, 900_000]) {
        const theirs = calcPrice(
          { input_tokens: input, cache_read_tokens: 3000, cache_write_tokens: 1000, output_tokens: 70 },
          model,
        );
        assertDollars(
          prices.costOfRequest({ ...usage(model, input, 3000, 70), cacheWriteTokens: 1000 }),
          theirs.total_price,
        );
      }
    });
  }

  it('does not let a turn’s summed tokens trigger a per-request tier', async () => {
    const prices = await loadPrices({});
    const [request, turn] = [1, 20].map((times) => usage('claude-haiku-5-5', 50_000 * times, 0, 100 * times));
    assertDollars(prices.costOfSum(turn), 20 * prices.costOfRequest(request));
    assert.ok(prices.costOfRequest(turn) > prices.costOfSum(turn));
  });

  it('has no price for an unknown model', async () => {
    const prices = await loadPrices({});
    for (const model of ['my-model', '', 'constructor', '__proto__'])
      assert.equal(prices.costOfSum(usage(model, 1, 0, 1)), null);
  });

  it('prefers the user’s price, also for a dated id, and charges cached input in full unless told', async () => {
    const prices = await loadPrices({ 'claude-haiku-4-5': { input: 2, output: 8 } });
    assertDollars(prices.costOfSum(usage('claude-haiku-4-5-20251001', 1e6, 5e5, 1e6)), 10);
  });

  it('names an override that is mistyped, and does not fall back to the list', async () => {
    for (const price of [
      { input: '2', output: 8 },
      { input: 2, output: 8, cached: 1 },
      { input: -1, output: 1 },
      null,
    ]) {
      const prices = await loadPrices({ 'gpt-5.4': price });
      assert.equal(prices.costOfSum(usage('gpt-5.4', 1, 0, 1)), null);
      assert.match(prices.problems.join(), /gpt-5\.4 is not used/);
    }
  });
});
