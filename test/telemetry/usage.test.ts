import assert from 'node:assert/strict';
import {
  appendFileSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import fc from 'fast-check';
import { readUsage } from '../../src/session/usage';
import { compactionsBetween } from '../../src/telemetry/usage/compactions';
import { reportUsage } from '../../src/telemetry/usage/report';
import { rolloverSentence } from '../../src/telemetry/usage/wording';
import { DAY_MS, HOUR_MS } from '../../src/text/time';
import { listEverywhere } from '../../src/turn/history/everywhere';
import { openPast } from '../../src/turn/history/open-thread';
import { DEFAULT_SHARED_SETTINGS } from '../../src/workspace/shared-settings';
import { createSandbox } from '../support/sandbox';
import { claudeThread, codexThread } from '../support/transcripts';
import { createProject } from '../turn/project';

describe('usage from the agents’ transcripts', () => {
  let box;
  beforeEach(() => {
    box = createSandbox({ git: false });
  });
  afterEach(() => box.remove());

  const index = () => join(box.home, '.promptpilot/usage');
  async function report({ settings, onProgress, ...query } = {}) {
    const usage = await readUsage(
      { env: box.env, settings: { ...DEFAULT_SHARED_SETTINGS, ...settings } },
      { onProgress },
    );
    return reportUsage(usage, { by: 'day', ...query });
  }
  const tokens = async () => {
    const { requests, inputTokens, outputTokens } = (await report()).totals;
    return [requests, inputTokens, outputTokens];
  };
  function turn(thread, ...replies) {
    thread.prompt('Fix the cart total');
    for (const reply of replies) thread.reply(reply);
    thread.save();
    return thread;
  }
  const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-9, `${actual} is not ${expected}`);

  it('counts a reply once across its rows, a fork, an archive and a compaction’s copy', async () => {
    const claude = turn(claudeThread(box.home), { command: 'ls', input: 100 }, { input: 200 });
    const rows = readFileSync(claude.path, 'utf8');
    writeFileSync(join(dirname(claude.path), 'fork.jsonl'), rows);
    appendFileSync(claude.path, rows.replace(/(_tokens":)\d+/g, '$10'));
    const codex = turn(codexThread(box.home), { input: 400 });
    assert.deepEqual(await tokens(), [3, 700, 30]);
    mkdirSync(join(box.home, '.codex/archived_sessions'));
    copyFileSync(codex.path, join(box.home, '.codex/archived_sessions', basename(codex.path)));
    assert.deepEqual(await tokens(), [3, 700, 30]);
    rmSync(codex.path);
    assert.deepEqual(await tokens(), [3, 700, 30]);
    assert.equal(readdirSync(index()).length, 3);
  });

  it('takes the rise of an older Codex’s totals, and not its fork’s copy of them', async () => {
    const old = turn(codexThread(box.home, { isOld: true }), { command: 'ls', input: 100 }, { input: 150 });
    const fork = codexThread(box.home, { isOld: true });
    fork.save();
    appendFileSync(fork.path, readFileSync(old.path));
    assert.deepEqual(await tokens(), [2, 250, 20]);
    assert.equal((await report({ by: 'session' })).rows[0].title, 'Fix the cart total');
  });

  it('gives the same figures wherever earlier scans stopped', async () => {
    const replies = [{ command: 'ls é', input: 900 }, { command: 'pwd', input: 2000, cached: 900 }, { input: 2500 }];
    const threads = [claudeThread(box.home), codexThread(box.home), codexThread(box.home, { isOld: true })];
    const files = threads.map((thread) => [thread.path, readFileSync(turn(thread, ...replies).path)]);
    const whole = await report();
    const cuts = fc.array(fc.nat(1000), { minLength: 1, maxLength: 3 });
    const resumes = async (points) => {
      for (const point of [...points.sort((a, b) => a - b), 1000]) {
        for (const [path, bytes] of files) writeFileSync(path, bytes.subarray(0, (bytes.length * point) / 1000));
        const figures = await report();
        if (point === 1000) assert.deepEqual(figures, whole);
      }
    };
    await fc.assert(fc.asyncProperty(cuts, resumes), { seed: 1, numRuns: 15 });
  });

  it('reads only what is new, and starts over in a file that was rewritten', async () => {
    const thread = turn(claudeThread(box.home), { input: 100 });
    await report();
    await report({ onProgress: () => assert.fail('It read a transcript again.') });
    const other = turn(claudeThread(box.home), { input: 300 }, { input: 400 });
    renameSync(other.path, thread.path);
    assert.deepEqual(await tokens(), [2, 700, 20]);
    for (const name of readdirSync(index())) writeFileSync(join(index(), name), '{"v":1');
    assert.deepEqual(await tokens(), [2, 700, 20]);
  });

  it('keeps no words in its index, and no index with telemetry off', async () => {
    turn(claudeThread(box.home), { command: 'cat cart.js' }, { text: 'The cart is fixed.' });
    turn(codexThread(box.home), { command: 'cat cart.js' }, { text: 'The cart is fixed.' });
    assert.equal((await report({ settings: { telemetry: false } })).totals.requests, 4);
    assert.ok(!existsSync(index()));
    await report();
    for (const name of readdirSync(index())) assert.doesNotMatch(readFileSync(join(index(), name), 'utf8'), /cart/);
  });

  it('skips and counts what it cannot read', async () => {
    const thread = turn(claudeThread(box.home), { input: 100 });
    appendFileSync(thread.path, '{"type":"assist\n');
    turn(thread, { input: 200 });
    const loop = join(dirname(thread.path), 'loop.jsonl');
    symlinkSync(loop, loop);
    const { totals, skipped, warnings } = await report();
    assert.deepEqual([totals.inputTokens, skipped, warnings.length], [300, { files: 1, lines: 1 }, 2]);
  });

  it('groups by local day, week, month, project, model and session, and keeps a known cost', async () => {
    const sunday = new Date(2026, 2, 1, 23, 30).getTime();
    const thread = turn(claudeThread(box.home, { start: sunday }), { input: 1e6, output: 0 });
    thread.pause(HOUR_MS);
    turn(thread, { input: 2e6, output: 0 });
    turn(claudeThread(box.home, { start: sunday, file: `${thread.id}/subagents/agent-a.jsonl` }), {
      input: 1e6,
      output: 0,
    });
    const codex = turn(codexThread(box.home, { cwd: '/code/blog', model: 'mystery', start: sunday - DAY_MS }), {});
    const rows = async (by, since) => (await report({ by, since })).rows.map(({ key, costUsd }) => `${key} ${costUsd}`);
    assert.deepEqual(await rows('day'), ['2026-03-02 8', '2026-03-01 8', '2026-02-28 null']);
    assert.deepEqual(await rows('week'), ['2026-03-02 8', '2026-02-23 8']);
    assert.deepEqual(await rows('month'), ['2026-03 16', '2026-02 null']);
    assert.deepEqual(await rows('project'), ['/code/shop 16', '/code/blog null']);
    assert.deepEqual(await rows('session'), [`${thread.id} 16`, `${codex.id} null`]);
    assert.deepEqual(await rows('model', '2026-03-02'), ['claude-opus-5-6 8']);
    const { totals, whereItWent } = await report();
    assert.deepEqual([totals.costUsd, totals.unpricedModels, whereItWent.subagents.usd], [16, ['mystery'], 4]);
  });

  it('finds a compaction between two of Codex’s turns, with its request alone', async () => {
    const thread = turn(codexThread(box.home), { input: 100 });
    const from = thread.pause(1);
    thread.compact(700);
    const to = thread.pause(1);
    turn(thread, { input: 200 });
    const { count, usage } = await compactionsBetween({ agent: 'codex', threadId: thread.id, from, to }, box.env);
    assert.deepEqual([count, usage.map(({ inputTokens }) => inputTokens)], [1, [700]]);
  });

  it('opens an older agent’s thread once, as its dialogue', async () => {
    const project = createProject();
    try {
      turn(
        codexThread(box.home, { isOld: true, cwd: project.project }),
        { command: 'ls' },
        { text: 'It adds up now.' },
      );
      const { threads } = await readUsage({ env: box.env, settings: DEFAULT_SHARED_SETTINGS });
      const [past] = await listEverywhere(project.checkout, threads);
      const [one, other] = await Promise.all([1, 2].map(() => openPast(project.checkout, past)));
      assert.equal(one.id, other.id);
      const cards = project.entries(one.id).map(({ phase, prompt, lastMessage }) => [phase, prompt, lastMessage]);
      assert.deepEqual(cards, [['finished', 'Fix the cart total', 'It adds up now.']]);
    } finally {
      project.remove();
    }
  });

  it('shows a plan’s limits until they are reset', async () => {
    const window = (minutes, resetsAt) => ({ used_percent: 42, window_minutes: minutes, resets_at: resetsAt / 1000 });
    const limits = {
      plan_type: 'plus',
      primary: window(300, Date.now() - 1),
      secondary: window(10_080, Date.now() + DAY_MS),
    };
    turn(codexThread(box.home), { limits });
    const [{ agent, fiveHour, week }] = (await report()).limits;
    assert.deepEqual([agent, fiveHour, week.usedPercent], ['codex', null, 42]);
  });

  // At $2.50 a million for input, $0.25 from the cache, and $15 for output.
  it('tells where the cost went, in parts that add up to it', async () => {
    const thread = turn(
      codexThread(box.home),
      { command: 'cat big.log', input: 20_000, output: 1000 },
      { input: 61_000, cached: 20_000, output: 1000 },
    );
    turn(thread, { input: 63_000, output: 1000 });
    const { whereItWent: parts, totals, dearestSteps } = await report();
    near(parts.start.usd, 0.05 + 2 * 0.005);
    near(parts.toolResults.usd, 0.1 + 0.01);
    near(parts.coldCache.usd, 0.061 * 2.25);
    near(parts.output.usd, 0.045);
    near(parts.other.usd, 0);
    near(
      Object.values(parts).reduce((sum, { usd }) => sum + usd, 0),
      totals.costUsd,
    );
    const [{ step, tokens: size, requests, usd }] = dearestSteps;
    assert.deepEqual([step, size, requests], ['Shell: cat big.log', 40_000, 2]);
    near(usd, 0.11);
  });

  // A fresh thread is 20,000 to start with, 8,000 carried and 15,000 read again.
  it('replays the rollover rule, which can save, lose or change nothing', async () => {
    const thread = turn(codexThread(box.home), { command: 'ls', input: 20_000 });
    assert.match(rolloverSentence(await report(), 'these'), /saved nothing/);
    thread.reply({ input: 143_000, cached: 20_000 });
    const warm = { command: 'ls', input: 143_000, cached: 143_000 };
    turn(thread, warm);
    const outlay = 0.043 * 2.5 - 0.143 * 0.25;
    near((await report()).rollover.savedUsd, -outlay);
    assert.match(rolloverSentence(await report(), 'these'), /cost about \$0\.07 more \(an estimate\)/);
    turn(thread, ...Array(10).fill(warm));
    const { count, savedUsd } = (await report()).rollover;
    assert.equal(count, 1);
    near(savedUsd, 10 * 0.1 * 0.25 - outlay);
  });
});
