import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { currentId, openStore } from '../../../src/session/store';
import { appendSteps } from '../../../src/turn/steps/log';
import { latestTurns } from '../../../src/turn/turn-store';
import { stateFolder } from '../../../src/workspace/state-folder';
import { ALLOWED, OFFLINE, prpt, prptJson } from '../../support/prpt';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';

const FINDING = { path: 'sum.js', line: 2, text: 'It subtracts.' };
const toolUse = (name, input) => ({ type: 'tool_use', name, input });

describe('prpt review', () => {
  let box;
  let model;
  async function work(agent, agents) {
    box = createSandbox({ agents, files: { 'sum.js': '// sum\n', 'notes.txt': 'the neighbour\n' } });
    model = await startModel();
    box.useModel(model);
    await prpt(box, ['constraints', '--add', 'Never touch migrations.']);
    model.script({ shell: 'echo "a - b" >> sum.js' });
    const turn = await prptJson(box, [...OFFLINE, ...ALLOWED[agent], 'Add the sum to sum.js']);
    assert.equal(turn.exitCode, 0, turn.stderr);
    const state = stateFolder(box.project, box.env);
    const store = openStore(state, { warn: assert.fail });
    const plan = (text, isApproved) => ({
      kind: 'plan',
      id: text,
      at: Date.now(),
      endedAt: Date.now(),
      text,
      isApproved,
    });
    appendSteps({ store, stateFolder: state, folder: box.project }, latestTurns(store, currentId(store))[0], [
      plan('Use a plus', true),
      plan('Use a loop', false),
    ]);
  }
  afterEach(() => {
    model.close();
    box.remove();
  });
  const threadFiles = () =>
    ['.claude/projects', '.codex/sessions']
      .filter((folder) => existsSync(join(box.home, folder)))
      .flatMap((folder) => readdirSync(join(box.home, folder), { recursive: true }))
      .filter((name) => name.endsWith('.jsonl'));

  for (const [author, reviewer] of [
    ['claude', 'codex'],
    ['codex', 'claude'],
  ]) {
    it(`has ${reviewer} review the work of ${author}: it can read and cannot write, and leaves no thread`, async () => {
      await work(author, [author, reviewer]);
      await prpt(box, ['install-hook']);
      const [threads, turn] = [threadFiles(), (await prpt(box, ['show', '--json'])).stdout];
      const reply = { text: JSON.stringify({ findings: [FINDING, { ...FINDING, line: 9 }] }) };
      const tries = [
        toolUse('Read', { file_path: join(box.project, 'notes.txt') }),
        toolUse('Write', { file_path: join(box.project, 'written'), content: '' }),
      ];
      // A request without a shell tool counts as the small model's.
      if (reviewer === 'claude') model.scriptSmall({ blocks: tries, shell: 'touch written' }, reply);
      else model.script({ shell: 'cat notes.txt; touch written' }, reply);

      const result = await prptJson(box, ['review']);
      assert.deepEqual([result.agent, result.findings, result.exitCode], [reviewer, [FINDING], 0], result.error);
      assert.equal(result.text, 'sum.js:9 (no such place): It subtracts.');
      const requests = (reviewer === 'claude' ? model.smallRequests : model.requests).slice(-2);
      assert.match(
        requests[0].userText,
        /Add the sum to sum\.js.*Use a plus.*Never touch migrations.*not checked.*2\t\+a - b/s,
      );
      assert.match(requests[1].toolOutputs.join(), /the neighbour/);
      assert.equal(result.usage.model, requests[0].body.model);
      assert.equal(result.usage.inputTokens, requests[0].usage.input + requests[1].usage.input);
      const { models } = (await prptJson(box, ['stats'])).costs.session;
      assert.equal(models.find(({ agent }) => agent === reviewer).inputTokens, result.usage.inputTokens);
      assert.equal(box.git('status', '--porcelain'), ' M sum.js\n');
      assert.deepEqual([threadFiles(), (await prpt(box, ['show', '--json'])).stdout], [threads, turn]);
    });
  }

  for (const agent of ['claude', 'codex']) {
    it(`has ${agent} review its own work, without tools under a read ban, and prints prose or the failure`, async () => {
      await work(agent, [agent]);
      await prpt(box, ['constraints', '--add', 'Never read notes.txt.']);
      const [script, requests] =
        agent === 'claude' ? [model.scriptSmall, model.smallRequests] : [model.script, model.requests];
      const read =
        agent === 'claude' ? { blocks: [toolUse('Read', { file_path: 'notes.txt' })] } : { shell: 'cat notes.txt' };
      script(read, { text: 'It looks wrong to me.' });
      const { stdout, stderr } = await prpt(box, ['review']);
      assert.equal(stdout, 'It looks wrong to me.');
      assert.match(stderr, /could open no file/);
      assert.match(requests.at(-1).toolOutputs.join(), /No such tool|not a function/);

      // Claude Code tries again without each of its newer features.
      script(...Array(100).fill({ status: 400 }));
      const failed = await prptJson(box, ['review']);
      assert.match(failed.error, /failed as the reviewer/);
      assert.equal(failed.exitCode, 1);
      box.git('commit', '-qam', 'Add the sum');
      assert.deepEqual((await prptJson(box, ['review'])).notes, ['This session has no uncommitted changes.']);
    });
  }
});
