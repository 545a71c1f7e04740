import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { dayFiles } from '../../src/telemetry/log/files';
import { readLedger } from '../../src/telemetry/log/ledger';
import { stateFolder } from '../../src/workspace/state-folder';
import { prpt as runPrpt } from '../support/prpt';
import { createSandbox, repositoryRoot } from '../support/sandbox';
import { startModel } from '../support/scripted-model';
import { specReply } from '../support/small-model';
import { startTerminal } from '../support/terminal';
import { waitFor } from '../support/wait';
import { leftAlone, minutesAgo, restart, settings, smallCall, turn, usage, writeLog } from '../telemetry/events';

const PRPT = join(repositoryRoot, 'dist', 'prpt.cjs');
const CONTROLS = 'a\x1b]0;title\x07b\x1b[2J\x9b31m\rc\x7f';

describe('prpt stats and prpt replay', () => {
  let sandbox;
  let state;
  let model;
  const prpt = (...args) =>
    execa(process.execPath, [PRPT, ...args], {
      cwd: sandbox.project,
      env: sandbox.env,
      extendEnv: false,
      reject: false,
      stdin: 'ignore',
    });

  beforeEach(async () => {
    sandbox = createSandbox();
    state = stateFolder(sandbox.project, sandbox.env);
    sandbox.write({ 'settings.json': JSON.stringify({ prices: settings.prices }) }, state);
    model = await startModel();
    sandbox.useModel(model);
  });
  afterEach(() => {
    model.close();
    sandbox.remove();
  });

  it('prints the last turns as a table and as JSON', async () => {
    writeLog(state, [
      turn({ at: minutesAgo(9), prompt: 'too old' }),
      turn({ at: minutesAgo(5), prompt: 'first', agentBilling: 'subscription' }),
      restart({ at: minutesAgo(3) }),
      leftAlone(),
      turn({ prompt: 'second\nline', route: 'act', status: 'failed', agentUsage: null, filesChanged: null }),
    ]);
    const { stdout } = await prpt('stats', '--last', '2');
    assert.match(
      stdout,
      /passthrough +10,000 +8,000 +200 +\$0\.04\* +1 +0 +first\n.*Restart: 12 turns.*\n.*act( +unknown){5} +0 +\(failed\) second line\n/,
    );
    assert.match(stdout, /Left alone because +it is short \(1\)/);
    assert.doesNotMatch(stdout, /too old|Today/);

    const { turns } = JSON.parse((await prpt('stats', '--last', '2', '--json')).stdout);
    assert.deepEqual(
      turns.map(({ route, filesChanged, agentUsage }) => ({ route, filesChanged, agentUsage })),
      [
        {
          route: 'passthrough',
          filesChanged: ['src/retry.ts'],
          agentUsage: { inputTokens: 10_000, cachedInputTokens: 8000, outputTokens: 200 },
        },
        { route: 'act', filesChanged: null, agentUsage: null },
      ],
    );
  });

  it('ends with the panel’s figures, and names a missing price once', async () => {
    const refusals = [{ constraint: 'Never edit .env', target: '.env' }];
    const unpriced = () => turn({ agent: 'codex', agentUsage: [usage('mystery', 5, 0, 5)] });
    writeLog(state, [turn({ refusals, smallModelCalls: [smallCall()] }), unpriced(), unpriced()]);
    const { stdout } = await prpt('stats');
    assert.match(
      stdout,
      /This session: \$0\.0390 · 3 turns · leaves out 2 unknown costs\n +\$0\.0380 +Claude Code · large/,
    );
    assert.match(stdout, /Saved and added: ~\$0\.0010 added.*\n +-\$0\.0010 +Small model/);
    assert.match(stdout, /“Never edit \.env” · 1 action refused/);
    assert.equal(stdout.match(/no price/gi).length, 1);
    const { costs } = JSON.parse((await prpt('stats', '--json')).stdout);
    assert.equal(costs.session.costUsd.toFixed(4), '0.0390');
  });

  it('warns of damage on stderr, and clears', async () => {
    writeLog(state, [turn()]);
    appendFileSync(dayFiles(state)[0].path, '{"torn\n');
    const { stdout, stderr } = await prpt('stats', '--json');
    assert.equal(JSON.parse(stdout).turns.length, 1);
    assert.match(stderr, /Skipped 1 damaged line/);
    await prpt('stats', '--clear');
    assert.match((await prpt('stats')).stdout, /^Nothing is recorded/);
  });

  it('lets no recorded text drive the terminal', async () => {
    const hostile = turn({
      prompt: CONTROLS,
      route: 'act',
      forward: `other ${CONTROLS}`,
      agentUsage: [usage(CONTROLS, 1, 0, 1)],
      refusals: [{ constraint: CONTROLS, target: CONTROLS }],
    });
    writeLog(state, [leftAlone({ reason: CONTROLS }), hostile]);
    for (const command of [['stats'], ['replay', '--normalizer', 'heuristic']]) {
      const [text, json] = await Promise.all([prpt(...command), prpt(...command, '--json')]);
      assert.deepEqual([text.exitCode, json.exitCode], [0, 0]);
      assert.doesNotMatch(text.stdout + text.stderr + json.stdout, /(?!\n)\p{Cc}/u);
      const { turns, comparisons } = JSON.parse(json.stdout);
      assert.equal(turns ? turns[0].prompt : comparisons[0].subject, CONTROLS);
    }
  });

  it('spends on a model only with --yes when it cannot ask', async () => {
    writeLog(state, [turn({ prompt: 'plz tidy the logger' })]);
    const refused = await prpt('replay');
    assert.deepEqual([refused.exitCode, model.smallRequests.length], [2, 0]);
    assert.match(refused.stderr, /--yes/);

    model.scriptSmall(specReply({ downstream_prompt: 'Keep its exports.' }));
    const { stdout, stderr } = await prpt('replay', '--yes');
    assert.match(stdout, /passthrough → act.*\n +\+ Keep its exports\./s);
    assert.match(stderr, /Replaying 1 of 1/);
  });

  it('counts what a replay, a dry run and `route` spend, and keeps none of their words', async () => {
    writeLog(state, [turn({ prompt: 'plz tidy the logger' })]);
    const prompt = 'Rename the zebra module';
    model.scriptSmall(specReply({}), specReply({}), specReply({}));
    await prpt('replay', '--yes');
    await prpt('--dry-run', prompt);
    await runPrpt(sandbox, ['route'], { input: JSON.stringify({ prompt }) });
    const { entries } = await readLedger(state, 30);
    assert.deepEqual(
      entries.map(({ purpose }) => purpose),
      ['route', 'dry-run', 'replay', undefined],
    );
    assert.doesNotMatch(JSON.stringify(entries), /zebra/);
    const { costs, turns } = JSON.parse((await prpt('stats', '--json')).stdout);
    const spent = model.smallRequests.reduce((sum, { usage }) => sum + usage.output, 0);
    assert.deepEqual(
      [costs.today.models.find(({ agent }) => agent === 'small model').outputTokens, turns.length],
      [spent, 1],
    );
  });

  it('asks in a terminal, and Ctrl+C cancels', async () => {
    writeLog(state, [turn(), turn()]);
    model.scriptSmall(specReply({ route: 'passthrough' }), { stall: true });
    const terminal = startTerminal(
      { shellPath: process.execPath, shellArgs: [PRPT, 'replay'], cwd: sandbox.project },
      sandbox.env,
    );
    try {
      await terminal.sees(/Send 2 recorded prompts to .*\[y\/N\]/);
      assert.equal(model.smallRequests.length, 0);
      terminal.press('y\r');
      await waitFor('the second call', () => model.smallRequests.length === 2);
      terminal.press('\x03');
      await terminal.sees(/Cancelled +after 1 of 2\nPrompts +1 same/);
      await terminal.closed;
    } finally {
      terminal.dispose();
    }
  });
});
