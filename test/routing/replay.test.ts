import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shorten } from '../../src/hook/shorten';
import { findKeys } from '../../src/models/keys';
import { chooseNormalizer } from '../../src/routing/normalizer';
import { planReplay, replay, spendingQuestion } from '../../src/routing/replay';
import { forTheLog } from '../../src/telemetry/log/clip';
import { savedOutputPaths } from '../../src/telemetry/log/saved-output';
import { createSandbox } from '../support/sandbox';
import { startModel } from '../support/scripted-model';
import { specReply } from '../support/small-model';
import { output, settings, turn, useStateFolder, writeLog } from '../telemetry/events';

describe('replay', () => {
  const state = useStateFolder();
  let sandbox;
  let model;
  before(() => {
    sandbox = createSandbox({ files: { 'src/retry.ts': '' } });
  });
  after(() => sandbox.remove());
  beforeEach(async () => {
    model = await startModel();
    sandbox.useModel(model);
  });
  afterEach(() => model.close());

  async function planWith(name) {
    const { env, project: folder } = sandbox;
    const normalizer = await chooseNormalizer({ name }, { keys: findKeys({ env }), env, agents: [] });
    return planReplay({ folder, stateFolder: state.folder, settings, env, normalizer });
  }
  const run = (plan, signal = new AbortController().signal) => replay(plan, { signal, onProgress() {} });
  const outcomes = (report) => report.comparisons.map(({ outcome }) => outcome);
  const storedFiles = () =>
    readdirSync(state.folder, { recursive: true }).map((name) => [name, statSync(join(state.folder, name)).mtimeMs]);

  it('gives the model the memory that the prompt had, says what differs, and writes only its cost', async () => {
    const memory = {
      ...turn().memory,
      history: ['Renamed the zebra helper.'],
      attachments: [{ path: 'a.ts', text: 'code' }],
    };
    const forward = `${turn().prompt}\n\ncode`;
    writeLog(state.folder, [
      turn({ memory, forward }),
      turn({ prompt: 'make it better' }),
      turn({ source: 'terminal' }),
    ]);
    model.scriptSmall(
      specReply({ route: 'passthrough' }),
      specReply({ route: 'clarify', downstream_prompt: 'Better how?' }),
    );
    const before = storedFiles();

    const plan = await planWith('slm-anthropic-v2');
    assert.match(spendingQuestion(plan), /^Send 2 recorded prompts to claude-/);
    assert.equal(model.smallRequests.length, 0);
    const report = await run(plan);

    assert.match(model.smallRequests[0].userText, /zebra helper/);
    assert.deepEqual(outcomes(report), ['same', 'different']);
    assert.match(report.comparisons[1].change, /^passthrough → clarify/);
    assert.equal(report.comparisons[1].after.text, 'Better how?');
    assert.equal(
      report.smallModel.usage.inputTokens,
      model.smallRequests[0].usage.input + model.smallRequests[1].usage.input,
    );
    const [log] = before.find(([name]) => name.endsWith('.jsonl'));
    const others = (files) => files.filter(([name]) => name !== log);
    assert.deepEqual(others(storedFiles()), others(before));
    const added = readFileSync(join(state.folder, log), 'utf8').trim().split('\n').slice(3);
    assert.deepEqual(
      added.map((line) => JSON.parse(line).purpose),
      ['replay', 'replay'],
    );
  });

  it('asks nothing of a free replay, and refuses a normalizer that cannot work', async () => {
    writeLog(state.folder, [turn()]);
    assert.equal(spendingQuestion(await planWith('heuristic')), null);
    await assert.rejects(planWith('slm-openai-v2'), /No OpenAI API key/);
  });

  it('does not report a clipped prompt or a failed call as a difference', async () => {
    writeLog(state.folder, [turn({ prompt: forTheLog('word '.repeat(10_000)) }), turn({ route: 'act' })]);
    model.scriptSmall({ status: 400 });
    assert.deepEqual(outcomes(await run(await planWith('slm-anthropic-v2'))), ['skipped', 'skipped']);
    assert.equal(model.smallRequests.length, 1);
  });

  it('stops in the middle of a call, and keeps what it has compared', async () => {
    const cancel = new AbortController();
    writeLog(state.folder, [turn(), turn(), turn()]);
    model.scriptSmall(specReply({ route: 'passthrough' }), () => {
      cancel.abort();
      return { stall: true };
    });
    const report = await run(await planWith('slm-anthropic-v2'), cancel.signal);
    assert.deepEqual([report.cancelled, outcomes(report), model.smallRequests.length], [true, ['same'], 2]);
  });

  it('finds no difference in what the hook has just sent, however it was framed or cut', async () => {
    const passing = Array.from({ length: 400 }, (_, n) => `tests/test_a.py::test_case_${n} PASSED`);
    const pytest = ['===== test session starts =====', ...passing, '===== 400 passed in 1.00s ====='].join('\n');
    const prose = Array.from({ length: 900 }, (_, n) =>
      (n * 7919 ** 3).toString(26).replace(/\d/g, 'z ').repeat(2),
    ).join('\n');
    const cases = [
      [pytest, { agentCuts: null, opening: ['Ran it. Output:'], closing: ['[A closing line]'] }],
      [prose, { agentCuts: 'ending', opening: [], closing: [] }],
    ];
    for (const [raw, frame] of cases) {
      const replacement = { read: () => raw, limit: 6000, deliver() {}, ...frame };
      shorten(
        'claude',
        { ...output({ command: 'pytest -v', rawBytes: raw.length }), cwd: sandbox.project, replacement },
        state.folder,
        settings,
      );
    }
    writeLog(state.folder, [output({ command: 'expired' }), output({ id: '../not an id' })]);
    const report = await run(await planWith('heuristic'));
    assert.deepEqual(
      report.comparisons.map(({ outcome, before }) => [outcome, before.reason]),
      [
        ['same', 'shortened'],
        ['same', 'both-ends'],
      ],
    );

    const { sent } = savedOutputPaths(state.folder, report.comparisons[0].id);
    writeFileSync(sent, readFileSync(sent, 'utf8').replace('400 passed', 'as an older compressor had it'));
    assert.deepEqual(outcomes(await run(await planWith('heuristic'))), ['different', 'same']);
  });
});
