import assert from 'node:assert/strict';
import { loadPrices } from '../../src/models/prices';
import { rolloverCosts, rolloverFor, warmthChangesAt } from '../../src/session/rollover-rule';
import { settings } from '../telemetry/events';

const now = 1e12;
const ago = (minutes) => now - minutes * 60_000;
const thread = { agent: 'claude', memory: 'auto', rollover: 'offer', lastTurnAt: ago(1), cacheExpiresAt: null, now };

describe('the rollover rule', () => {
  for (const [changes, action, isCacheWarm, limit] of [
    [{ contextTokens: 100_000 }, 'keep', true, 100_000],
    [{ contextTokens: 100_001 }, 'offer', true, 100_000],
    [{ contextTokens: 100_001, rollover: 'auto' }, 'take', true, 100_000],
    [{ contextTokens: 900_000, rollover: 'off' }, 'keep', true, 100_000],
    [{ contextTokens: 61_000, lastTurnAt: ago(30) }, 'keep', null, 100_000],
    [{ contextTokens: 61_000, lastTurnAt: ago(61) }, 'offer', false, 60_000],
    [{ contextTokens: 59_000, lastTurnAt: ago(61) }, 'keep', false, 60_000],
    [{ contextTokens: 61_000, lastTurnAt: ago(6), cacheExpiresAt: ago(1) }, 'offer', false, 60_000],
    [{ contextTokens: 61_000, lastTurnAt: ago(30), cacheExpiresAt: ago(-30) }, 'keep', true, 100_000],
    [{ contextTokens: 61_000, lastTurnAt: ago(-9000) }, 'keep', null, 100_000],
    [{ contextTokens: null, lastTurnAt: null }, 'keep', null, 100_000],
    [{ agent: 'codex', contextTokens: 60_000 }, 'keep', true, 60_000],
    [{ agent: 'codex', contextTokens: 60_001 }, 'take', true, 60_000],
    [{ agent: 'codex', contextTokens: 900_000, rollover: 'off' }, 'keep', true, 60_000],
    [{ agent: 'codex', contextTokens: 61_000, memory: 'native' }, 'keep', true, 100_000],
    [{ contextTokens: 900_000, memory: 'native', rollover: 'auto' }, 'offer', true, 100_000],
    [{ contextTokens: 10, memory: 'bounded', rollover: 'off' }, 'take', true, 60_000],
  ]) {
    it(`says ${action} for ${JSON.stringify(changes)}`, () => {
      assert.deepEqual(rolloverFor({ ...thread, ...changes }), { action, isCacheWarm, limit });
    });
  }

  it('knows when the cache will next be judged differently', () => {
    const at = (minutes, cacheExpiresAt = null) =>
      warmthChangesAt({ lastTurnAt: 0, cacheExpiresAt, now: minutes * 60_000 });
    assert.deepEqual([at(1), at(6), at(61), at(1, 90_000), at(2, 90_000)], [300_000, 3_600_000, null, 90_000, null]);
  });

  it('prices a fresh thread at the one-hour rate for an agent that writes its cache so', async () => {
    const prices = await loadPrices({ m: { input: 4, cacheWrite: 5, cacheWrite1h: 8, output: 20 } }, ['m']);
    const choice = { agent: 'claude', model: 'm', contextTokens: 140_000, carryTokens: 0, isCacheWarm: true };
    const usd = (keepsCacheAnHour) => rolloverCosts({ ...choice, keepsCacheAnHour }, prices).fresh.usd.toFixed(3);
    assert.deepEqual([usd(false), usd(true)], ['0.125', '0.200']);
  });

  it('prices the next request both ways, and says when the fresh thread has paid off', async () => {
    const prices = await loadPrices(settings.prices, ['large']);
    const costs = (changes) => {
      const sizes = { contextTokens: 140_000, carryTokens: 0 };
      const { keep, fresh, paysOffAfter } = rolloverCosts(
        { agent: 'claude', model: 'large', ...sizes, ...changes },
        prices,
      );
      return [keep.tokens, keep.usd?.toFixed(2), fresh.tokens, fresh.usd?.toFixed(2), paysOffAfter];
    };
    assert.deepEqual(costs({ isCacheWarm: true }), [140_000, '0.14', 25_000, '0.50', 8]);
    assert.deepEqual(costs({ isCacheWarm: null }), costs({ isCacheWarm: true }));
    assert.deepEqual(costs({ isCacheWarm: false }), [140_000, '2.80', 25_000, '0.50', 1]);
    assert.equal(costs({ contextTokens: 30_000 })[4], null);
    assert.deepEqual(costs({ model: null, carryTokens: 5000 }), [140_000, undefined, 30_000, undefined, null]);
  });
});
