import assert from 'node:assert/strict';
import fc from 'fast-check';
import { loadPrices } from '../../src/models/prices';
import { readLedger } from '../../src/telemetry/log/ledger';
import { accountStatement, costStatements, limitLines } from '../../src/telemetry/report/overview-wording';
import { summarize } from '../../src/telemetry/report/summary';
import { minutesAgo, output, restart, settings, smallCall, turn, usage, useStateFolder, writeLog } from './events';

const state = { folder: '' };

async function summaryOf(events, scope = {}) {
  writeLog(state.folder, events);
  return summarize(await readLedger(state.folder, 1e6), await loadPrices(settings.prices), scope);
}

function useLog() {
  const fresh = useStateFolder();
  beforeEach(() => Object.assign(state, fresh));
}

const rowsOf = ({ rows }) => Object.fromEntries(rows.map(({ label, amount }) => [label, amount]));
const figureIn = (text) => Number(text.replace(/[^\d.-]/g, ''));
const added = (context) => ({ tokens: { typed: 10, forwarded: 10, context } });

// The model `large` costs $10 for a million tokens sent, and $1 for a million read from the cache.
describe('the account of what was saved and added', () => {
  useLog();
  const accountOf = async (events) => accountStatement((await summaryOf(events)).account);

  it('counts each later re-send in the same thread at the cached price', async () => {
    const shortened = output();
    const account = await accountOf([
      shortened,
      turn({ replacedOutputs: [shortened.id], requests: 2, ...added(1000) }),
      turn({ requests: 10 }),
      turn({ requests: 50, threadId: 'another' }),
    ]);
    assert.deepEqual(rowsOf(account), { 'Shortened output': '+$0.1400', 'Memory and constraints': '-$0.0210' });
    assert.equal(account.headline, '~$0.1190 saved');
    assert.equal(account.rows[0].detail, '~7,000 tokens · ~77,000 with re-sends');
  });

  it('counts no re-send past a compaction', async () => {
    const events = [turn(added(1000)), turn({ requests: 9, compactions: 1 }), turn({ requests: 9 })];
    assert.equal((await accountOf(events)).headline, '~$0.0100 added');
  });

  it('keeps the known figures of a turn whose small model failed', async () => {
    const shortened = output({ baselineBytes: 10_500 });
    const failed = turn({ replacedOutputs: [shortened.id], smallModelCalls: [smallCall({ usage: null })] });
    const account = await accountOf([turn({ smallModelCalls: [smallCall()] }), shortened, failed]);
    assert.equal(account.headline, '~$0.0290 saved');
    assert.match(account.note, /leaves out the cost of 1 small-model call$/);
  });

  it('counts the output of an interrupted turn that reported no usage', async () => {
    const shortened = output();
    const stopped = turn({ status: 'interrupted', agentUsage: null, replacedOutputs: [shortened.id] });
    assert.equal((await accountOf([turn(), shortened, stopped])).headline, '~$0.0700 saved');
  });

  it('charges a handoff’s model call', async () => {
    const account = await accountOf([turn(), restart({ smallModelCalls: [smallCall()] })]);
    assert.deepEqual([account.headline, rowsOf(account)], ['~$0.0010 added', { 'Small model': '-$0.0010' }]);
  });

  it('charges a rollover in mid-turn what it writes again, and credits each later request', async () => {
    const rolled = (requests) => turn({ rolloversInPlace: [{ tokensBefore: 145_000, tokensAfter: 30_000, requests }] });
    assert.deepEqual(rowsOf(await accountOf([rolled(1), turn({ requests: 10 })])), {
      'Rollovers (estimate)': '+$0.6950',
    });
  });

  it('leaves out a second opinion, which the costs hold under its agent', async () => {
    const call = { v: 1, type: 'call', id: 'c', at: minutesAgo(0), purpose: 'review', sessionId: 's', agent: 'codex' };
    const { costs, account, history } = await summaryOf([{ ...call, call: smallCall() }], { sessionId: 's' });
    assert.deepEqual([costs.session.costUsd, costs.session.models[0].agent, costs.session.turns], [0.001, 'codex', 0]);
    assert.deepEqual([account.net.usd, history], [0, []]);
  });

  describe('of a rollover from 145,000 tokens to 45,000', () => {
    const rollover = { tokensBefore: 145_000, tokensCarried: 5000 };
    const fresh = { rollover, threadId: 'fresh', contextTokens: 50_000, ...added(5000) };

    it('is a loss at first, and a marked estimate', async () => {
      const account = await accountOf([turn(), turn({ ...fresh, requests: 1 })]);
      assert.deepEqual(rowsOf(account), { 'Rollovers (estimate)': '-$0.3050' });
    });

    it('gains with each later request', async () => {
      const events = [turn(), turn({ ...fresh, requests: 1 }), turn({ threadId: 'fresh', requests: 10 })];
      assert.equal((await accountOf(events)).headline, '~$0.6950 saved');
    });

    it('gains at once when the cache had expired', async () => {
      const events = [turn({ at: minutesAgo(90) }), turn({ ...fresh, requests: 1 })];
      assert.equal((await accountOf(events)).headline, '~$1.00 saved');
    });
  });

  it('is in tokens when most turns have no price, and else says what it leaves out', async () => {
    const unpriced = () => turn({ ...added(9), agentUsage: [usage('mystery', 5, 0, 5)], threadId: null });
    assert.equal((await accountOf([turn({ threadId: null }), unpriced()])).headline, '~9 tokens added');
    const account = await accountOf([turn(added(1000))]);
    assert.equal(account.headline, '~$0.0100 added');
    assert.match(account.note, /1 unpriced turn$/);
  });

  it('has rows, and a column of turns, that add up to the headline', async () => {
    const prices = await loadPrices(settings.prices);
    const size = fc.nat(90_000);
    const anyTurn = fc.record({
      tokens: fc.record({ typed: size, forwarded: size, context: size, sentBack: size }),
      requests: fc.option(fc.nat(40)),
      compactions: fc.nat(1),
      threadId: fc.constantFrom('a', 'b', null),
      rollover: fc.option(fc.record({ tokensBefore: fc.nat(300_000), tokensCarried: fc.nat(8000) })),
      agentUsage: fc.constantFrom([usage('large', 999, 7, 1)], [usage('mystery', 5, 0, 5)], null),
      smallModelCalls: fc.constantFrom([], [smallCall()], [smallCall({ usage: null })]),
    });
    const addsUp = fc.asyncProperty(fc.array(anyTurn), async (turns) => {
      const { account, history } = await summarize({ entries: turns.map(turn), damagedLines: 0 }, prices);
      const { headline, rows } = accountStatement(account);
      const shown = figureIn(headline) * (headline.endsWith('added') ? -1 : 1);
      assert.ok(Math.abs(rows.reduce((sum, { amount }) => sum + figureIn(amount), 0) - shown) < 1e-6, headline);
      for (const unit of ['usd', 'tokens']) {
        assert.ok(Math.abs(history.reduce((sum, { saved }) => sum + saved[unit], 0) - account.net[unit]) < 1e-6);
      }
    });
    await fc.assert(addsUp, { seed: 18 });
  });
});

describe('what was spent', () => {
  useLog();
  // A Wednesday.
  const local = (day, hour, minute = 0) => new Date(2026, 2, day, hour, minute).toISOString();
  const now = Date.parse(local(11, 12));

  it('is split by local day, week and session, and by agent and model', async () => {
    const { costs } = await summaryOf(
      [
        turn({ at: local(8, 23, 59), sessionId: 'current' }),
        turn({ at: local(9, 0, 1), sessionId: 'other' }),
        turn({ at: local(10, 23, 59), sessionId: 'other' }),
        restart({ at: local(11, 0, 1), smallModelCalls: [smallCall()] }),
        turn({ at: local(11, 1), sessionId: 'current', agentUsage: [usage('new', 9, 0, 1)], reportedCostUsd: 0.5 }),
        turn({ at: local(11, 2), sessionId: 'current', agent: 'codex', agentUsage: [usage('mystery', 5, 0, 5)] }),
        turn({ at: local(411, 2), sessionId: 'from a wrong clock' }),
      ],
      { now },
    );
    const [today, week, session] = costStatements(costs);
    assert.deepEqual([today.headline, week.headline, session.headline], ['$0.5010', '$0.5770', '$0.5380']);
    assert.deepEqual(rowsOf(today), {
      'Claude Code · new': '$0.5000',
      'Small model · small': '$0.0010',
      'Codex · mystery': '–',
    });
    assert.equal(today.note, '2 turns · leaves out 1 unknown cost');
  });

  it('is given in tokens, and not as $0, where nothing has a price', async () => {
    const { costs } = await summaryOf([turn({ agentUsage: [usage('mystery', 5000, 0, 5)] })]);
    assert.equal(costStatements(costs)[0].headline, '5,005 tokens');
  });

  it('counts an amended turn once', async () => {
    const first = turn();
    const { costs } = await summaryOf([first, { ...first, agentUsage: [usage('large', 100_000, 0, 0)] }]);
    assert.deepEqual([costs.today.turns, costs.today.costUsd], [1, 1]);
  });

  it('shows each agent’s latest limits until they are reset', async () => {
    const window = (usedPercent, hours) => ({ usedPercent, resetsAt: now + hours * 3_600_000 });
    const { limits } = await summaryOf(
      [
        turn({ at: local(11, 1), quota: { fiveHour: window(10, 1), week: window(20, 50) } }),
        turn({ at: local(11, 2), quota: { fiveHour: window(90, -1), week: window(31.4, 50) } }),
        turn({ at: local(11, 3) }),
      ],
      { now },
    );
    assert.deepEqual(limitLines(limits), [
      {
        label: 'Claude Code, weekly limit',
        usedPercent: 31,
        detail: 'as of 2026-03-11 02:00 · resets 2026-03-13 14:00',
      },
    ]);
  });

  it('groups what constraints stopped', async () => {
    const constraint = 'Never edit package.json';
    const latest = turn({ refusals: ['rm package.json', 'package.json'].map((target) => ({ constraint, target })) });
    const { constraints } = await summaryOf([turn({ broken: [{ constraint, file: 'package.json' }] }), latest]);
    assert.deepEqual(constraints, [{ constraint, refused: 2, broken: 1, target: 'package.json', turnId: latest.id }]);
  });
});
